"""`.learnings/` of self-improving-agent and failure-memory: errors, learnings and observations."""

import re
from collections.abc import Iterable, Iterator

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.formats import lessons_md
from scar_tools.capture.importers.markdown.actions import advice_in
from scar_tools.capture.importers.markdown.causes import summary_of
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.entries import is_story
from scar_tools.capture.importers.markdown.headings import is_field_name
from scar_tools.capture.importers.markdown.incident import joined, lesson_of, record_of, trigger_in
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.capture.importers.markdown.prose import gist, is_placeholder, plain, title_from
from scar_tools.text.outline import Outline

_ID = r"(ERR|LRN|FEAT|OBS)[-_](?:\d|YYYY)[\w-]*"
_HEADING = re.compile(rf" {{0,3}}(#{{1,4}}) +\**\[?({_ID})\]?\**[ :：—–-]*(.*)", re.IGNORECASE)
_FIELD = re.compile(r"^[- ]*\*\*(logged|r/c/d|date)", re.IGNORECASE | re.MULTILINE)
_STARTER = re.compile(r"(ERR|LRN|FEAT)-(YYYY|XXX)|\*\*(Categories|Statuses)\*\*")
_COUNTER = re.compile(r"[\W_]*(r/c/d|[rcd](_count)?|id|date|created)[*_ ]*[:=]", re.IGNORECASE)
_OBSERVATION = re.compile(r"OBS[-_]\d", re.IGNORECASE)


def detect(file: Document) -> bool:
    if _OBSERVATION.match(file.stem) and "observations/" in file.path.lower():
        return True
    if file.stem.upper() in ("LEARNINGS", "ERRORS") and _STARTER.search(file.text):
        return True
    if not any(map(_HEADING.match, file.text.split("\n"))):
        return False
    if "learnings/" in file.path.lower():
        return True
    # Elsewhere such headings are as often the examples in a tool's manual.
    headings = Outline(file.text).headings
    return bool(_FIELD.search(file.text)) and any(_HEADING.match(f"## {h.text}") for h in headings)


def read(file: Document) -> list[Found]:
    if _OBSERVATION.match(file.stem):
        return [_observation(file)]
    if "feature" in file.stem.lower() and not any(map(_HEADING.match, file.text.split("\n"))):
        return []
    outline = Outline(file.text)
    starts = list(_entry_lines(outline))
    if not starts:
        found = lessons_md.read(file)
        return _added_by_hand(found) if _STARTER.search(file.text) else found
    found = _added_by_hand(lessons_md.listed(outline.cut(0, starts[0])))
    for start, end in zip(starts, [*starts[1:], len(outline.lines)], strict=True):
        found += _entry(outline.lines[start], Outline("\n".join(outline.lines[start + 1 : end])))
    return found


def _entry_lines(outline: Outline) -> Iterator[int]:
    """Yield each entry's first line, skipping code fences unless they are never closed."""
    for block in outline.blocks:
        if block.kind == "heading" and _HEADING.match(outline.lines[block.start]):
            yield block.start
        elif block.kind == "code" and not re.search("markdown|md", outline.lines[block.start]):
            for number in range(block.start + 2, block.end):
                match = _HEADING.match(outline.lines[number])
                if match and "YYYY" not in match[2].upper():
                    yield number


def _added_by_hand(found: Iterable[Found]) -> list[Found]:
    """Return the dated or labelled entries that someone added to the tool's starter text."""
    entries = (one for one in found if isinstance(one, Entry))
    return [one for one in entries if one.record or (one.lesson and _is_own(one.lesson))]


def _is_own(lesson: Lesson) -> bool:
    is_legend = lesson.body.startswith("|")  # its rows name categories, such as `correction`
    return bool(lesson.created) or (is_story(Outline(lesson.body)) and not is_legend)


def _entry(heading: str, content: Outline) -> Iterator[Found]:
    match = _HEADING.match(heading)
    assert match is not None
    marks, key, kind, name = match[1], match[2].upper(), match[3].upper(), plain(match[4])
    after = [h for h in content.headings if h.level <= len(marks) and not is_field_name(h.text)]
    own = content.cut(0, after[0].start) if after else content
    if "YYYY" in key:
        yield Skip(key, "a template")
    elif kind == "FEAT":
        yield Skip(key, "a feature request, not a lesson")
    else:
        yield _filled(key, name, Parts(own), incident=kind != "LRN")
    if after:
        yield from lessons_md.listed(content.cut(after[0].start, len(content.lines)))


def _filled(key: str, name: str, parts: Parts, *, incident: bool) -> Found:
    if is_placeholder(parts.outline.text):
        return Skip(key, "no text")
    # The heading is usually a category or a slug, and the summary is the real title.
    summary = title_from(gist(parts.named("summary")))
    title = summary or (name if " " in name else title_from(summary_of(parts))) or key
    date = date_in(parts.value("logged", "date"), key)
    note = {"entry": [f"{key} {name}"]}
    if not incident:
        lesson = lesson_of(title, date, parts, with_details(parts.outline.nested(1), note))
        category = [name] if name and " " not in name else []
        return Entry(key, lesson._replace(tags=unique([*lesson.tags, *category])))
    record = record_of(title, date, parts)
    trigger = trigger_in(parts.value("type"))
    record = record._replace(trigger=trigger, body=with_details(record.body, note))
    # A resolution says what was done that once; a suggestion says what to do next time.
    advice = [
        part
        for part in parts.outermost("rule", "lesson", "prevention", "fix")
        if part.role != "fix" or part.label.lower().startswith("suggested")
    ]
    if not advice:
        return Entry(key, record=record)
    action = advice_in(*(part.content for part in advice), labelled=True)
    lesson = lesson_of(title, date, parts, joined(advice), action)
    cues = unique([*lesson.triggers, *_error_line(parts)])
    return Entry(key, lesson._replace(triggers=cues), record)


def _error_line(parts: Parts) -> list[str]:
    """Return the error message to use as a trigger, if there is one."""
    lines = [line.strip() for line in parts.named("error").lines]
    lines = [line for line in lines if not line.startswith(("```", "~~~", "Traceback"))]
    said = [line for line in lines if 10 < len(line) < 200]
    return ([line for line in said if re.search("error|fail|fatal", line, re.I)] or said)[:1]


def _observation(file: Document) -> Found:
    """Read one observation: a free-form failure with counters."""
    outline, parts = file.outline, file.parts
    name = file.first("title", "summary") or plain(outline.title)
    name = re.sub(rf"^\W*(observation\W*)?({_ID})?\W*", "", name, flags=re.IGNORECASE)
    told = Outline("\n".join(line for line in outline.lines if not _COUNTER.match(line)))
    title = name or title_from(summary_of(Parts(told)) or file.first("description", "pattern"))
    if not title:
        return Skip("", "no text")
    date = file.date()
    record = record_of(title, date, parts)
    record = record._replace(body=file.with_header(record.body))
    advice = parts.outermost("rule", "lesson", "prevention")
    return Entry("", lesson_of(title, date, parts, joined(advice)) if advice else None, record)
