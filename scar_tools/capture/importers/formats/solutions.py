"""compound-engineering's `docs/solutions`: one solved problem a file, which becomes one lesson."""

import re

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.formats import decisions, lessons_md
from scar_tools.capture.importers.markdown import frontmatter as headers
from scar_tools.capture.importers.markdown.actions import (
    action_of,
    advice_in,
    mechanism_of,
    summary_of,
    titled_advice,
)
from scar_tools.capture.importers.markdown.entries import repeat_their_parts
from scar_tools.capture.importers.markdown.frontmatter import Header, first, listed
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.capture.importers.markdown.prose import (
    GIST_LENGTH,
    date_in,
    phrases,
    plain,
    shorten,
    stem,
    unslug,
)
from scar_tools.capture.importers.tags import topic_in
from scar_tools.text.outline import Outline

_OWN_KEYS = {"problem_type", "root_cause", "symptoms", "symptom", "applies_when", "resolution_type"}
_TRIGGER_KEYS = ("symptoms", "symptom", "applies_when")
_DATE_KEYS = ("date", "created", "created_date", "date_encountered", "date_decided", "date_solved")
_RETIRED = {"stale", "superseded", "deprecated", "obsolete", "archived", "retired"}


def detect(text: str, path: str) -> bool:
    keys = headers.split(text)[0].keys()
    if "solutions/" in path.lower() and keys & {*_OWN_KEYS, "module", "component"}:
        return True
    if "docs/solutions/" in path.lower() and {"tags", "category"} <= keys:
        return True
    return "problem_type" in keys or len(keys & _OWN_KEYS) > 1


def read(text: str, path: str) -> list[Found]:
    header, body = headers.split(text)
    outline = Outline(body)
    parts = Parts(outline, titled=True)
    if reason := _why_skip(header, outline, parts):
        return [Skip("", reason)]
    sections = outline.split()[1]
    shaped = repeat_their_parts(sections[0].content.split()[1] if len(sections) == 1 else sections)
    is_list = not header.keys() & _OWN_KEYS and stem(path).lower().endswith("patterns")
    if is_list and sum(shaped) * 2 > len(shaped):
        return lessons_md.read(text, path)
    mapped = {"title", "tags", *_TRIGGER_KEYS}
    title = first(header, "title") or plain(outline.title) or unslug(stem(path))
    action = _action(header, parts, title)
    summary = shorten(first(header, "solution_summary", "summary"), GIST_LENGTH)
    lesson = Lesson(
        id=stem(path),
        path="",
        title=title,
        mechanism=_mechanism(header, parts),
        action=action,
        summary="" if action else summary or summary_of(parts),
        triggers=_triggers(header, parts),
        topic=topic_in(first(header, "category", "problem_type")),
        tags=unique(listed(header, "tags")),
        created=date_in(
            *(first(header, key) for key in _DATE_KEYS), parts.value("date"), stem(path)
        ),
        status="retired" if first(header, "status").lower() in _RETIRED else "active",
        origin="imported",
        source=path,
        body=with_details(body, {key: value for key, value in header.items() if key not in mapped}),
    )
    if decisions.is_rejected(header, parts):
        lesson = decisions.against(lesson, header, parts)
    return [Entry("", lesson)]


def _why_skip(header: Header, outline: Outline, parts: Parts) -> str:
    described = header.keys() & {*_OWN_KEYS, "module", "component", "tags", "category"}
    if re.search(r"YYYY-MM-DD", first(header, *_DATE_KEYS), re.IGNORECASE):
        return "a template"
    if not any(block.kind != "heading" for block in outline.blocks) and not described:
        return "no text"
    if not header and not outline.headings:
        return "neither frontmatter nor a heading, so not a solution"
    if not described and re.search(r"^[*_( ]*No \w+ (documented )?yet", outline.text, re.I | re.M):
        return "a placeholder with no entries yet"
    if not described and header and re.search(r"^import .* from [\"']", outline.text, re.M):
        return "an MDX page, not a solution"
    return ""


def _mechanism(header: Header, parts: Parts) -> str:
    """Return the cause in words. A `root_cause` of one word from a fixed list is passed over."""
    for key in ("root_cause_detail", "root_cause", "reason"):
        if len(stated := first(header, key)) > 12 and not re.fullmatch(r"[\w,/-]+", stated, re.A):
            return shorten(stated, GIST_LENGTH)
    return mechanism_of(parts)


def _action(header: Header, parts: Parts, title: str) -> str:
    stated = Outline(
        first(header, "prevention", "solution_summary", "solution", "decision", "key_insight")
    )
    return (
        action_of(parts, ("rule", "prevention"), anywhere=False)
        or advice_in([stated], labelled=True)
        or action_of(parts)
        or titled_advice(title, Outline(""))
    )


def _triggers(header: Header, parts: Parts) -> tuple[str, ...]:
    stated = unique(item for key in _TRIGGER_KEYS for item in header.get(key, ()))
    if len(stated) > 1:
        return stated
    listed_below = [
        item for part in parts.having("when", "symptom") for item in phrases(part.content)
    ]
    return unique([*stated, *listed_below[:8]])
