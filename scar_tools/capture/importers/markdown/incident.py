"""Making a record and a lesson from the parts of a text."""

import re

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import RECORD_TRIGGERS, Lesson, Record
from scar_tools.brain.formats.record import record_body
from scar_tools.capture.importers.entry import unique
from scar_tools.capture.importers.markdown.actions import action_of
from scar_tools.capture.importers.markdown.causes import mechanism_of, summary_of
from scar_tools.capture.importers.markdown.frontmatter import commas
from scar_tools.capture.importers.markdown.parts import Part, Parts
from scar_tools.capture.importers.markdown.prose import is_placeholder, phrases, plain
from scar_tools.capture.importers.tags import topic_in
from scar_tools.text.outline import Outline

_HAPPENED = ("summary", "problem", "symptom", "context", "timeline")


def record_of(title: str, date: str, parts: Parts) -> Record:
    """A record with all of the text: its parts under Scar's headings, then what is left."""
    happened = parts.outermost(*_HAPPENED)
    cause = parts.outermost("cause")
    fix = parts.outermost("fix") or parts.outermost("rule", "follow-up", "prevention")
    rest = without(parts.outline, [*happened, *cause, *fix, *parts.title])
    return record_from(
        title,
        date,
        happened=joined(happened) or rest,
        cause=joined(cause or list(parts.having("cause"))[:1]),
        fix=joined(fix or list(parts.having("fix"))[:1]),
        rest=rest if happened else "",
    )


def record_from(
    title: str, date: str, *, happened: str, cause: str = "", fix: str = "", rest: str = ""
) -> Record:
    """Return a record. A section that the source lacks stays empty, so it is not yet evidence."""
    body = record_body(happened, cause, fix) + (f"\n\n## Other notes\n\n{rest}" if rest else "")
    return Record(title, "", title, date, happened=happened, cause=cause, fix=fix, body=body)


def trigger_in(text: str) -> str:
    """The kind of trigger that words such as `User correction` name, if Scar has it."""
    return next((word for word in re.split(r"[\W_]+", text.lower()) if word in RECORD_TRIGGERS), "")


def lesson_of(title: str, date: str, parts: Parts, body: str, action: str | None = None) -> Lesson:
    """A lesson with whichever fields the parts state. A given `action` replaces their advice."""
    tags = (tag for part in parts.having("tags") for tag in commas(part.content.lines[0]))
    cues = (phrase for part in parts.having("when", "symptom") for phrase in phrases(part.content))
    action = action_of(title, parts) if action is None else action
    category = commas(plain(parts.text("topic").partition("\n")[0]))
    return Lesson(
        id=title,
        path="",
        title=title,
        mechanism=mechanism_of(parts),
        action=action,
        summary="" if action else summary_of(parts),
        triggers=unique(cues)[:8],
        topic=topic_in("".join(category[:1])),
        tags=unique(tag for tag in (*tags, *category[1:]) if not is_placeholder(tag)),
        created=date,
        origin="imported",
        body=with_details(body, {"category": category}),
    )


def joined(parts: list[Part]) -> str:
    """The parts' text, under their own names if there are several."""
    if len(parts) == 1:
        return parts[0].content.nested(2)
    return "\n\n".join(f"### {part.label}\n\n{part.content.nested(3)}" for part in parts)


def without(outline: Outline, parts: list[Part]) -> str:
    taken = {number for part in parts for number in range(part.start, part.end)}
    lines = [line for n, line in enumerate(outline.lines) if n not in taken]
    return Outline("\n".join(lines)).nested(2)
