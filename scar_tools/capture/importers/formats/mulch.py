"""mulch's `.mulch/expertise/DOMAIN.jsonl`. Each row is a lesson, and a failure a record too."""

import re

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.markdown import prose
from scar_tools.capture.importers.markdown.actions import advice_in
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.frontmatter import commas
from scar_tools.capture.importers.markdown.incident import record_from
from scar_tools.capture.importers.rows import Row, items, opening_rows, read_rows, words
from scar_tools.capture.importers.tags import topic_in
from scar_tools.text.advice import is_english
from scar_tools.text.outline import Outline
from scar_tools.text.wording import squeezed

_TEXT_KEYS = ("content", "description", "rationale")
_MAPPED = {*_TEXT_KEYS, "resolution", "title", "tags"}
# Log lines that an orchestrator writes into mulch. They were read off the public repositories that
# the importer is measured on, such as jayminwest/overstory, so other tools' lines are not caught.
_NOISE = re.compile(
    r"Agent: .*\nCapability: |Merge conflict (resolved|failed) at tier "
    r"|File \S+ (\w+ ){1,2}\d+ (times|edits)|Session tool profile: "
    r"|Agent \S+ encountered \d+ error"
)


def detect(file: Document) -> bool:
    return any(
        {"type", "classification", "recorded_at"} <= row.keys() for row in opening_rows(file.text)
    )


def read(file: Document) -> list[Found]:
    return read_rows(file.text, lambda row: _entry(row, file.stem))


def _entry(row: Row, domain: str) -> Found:
    text = "\n\n".join(filter(None, (words(row.get(key)) for key in _TEXT_KEYS)))
    resolution, name = words(row.get("resolution")), words(row.get("name"))
    # A name is often a slug, which reads worse than the description's first sentence.
    title = prose.plain(words(row.get("title"))) or prose.plain(name if " " in name else "")
    title = title or prose.title_from(text or resolution) or prose.unslug(name)
    key, kind = words(row.get("id")) or title, words(row.get("type")).lower()
    tags = unique(tag for item in items(row.get("tags")) for tag in commas(item))
    if not title:
        return Skip(key, "no text")
    from_watchdog = "watchdog" in (*tags, domain) or "process terminated" in text.lower()
    if _NOISE.match(text) or (from_watchdog and kind == "failure" and not resolution):
        return Skip(key, "noise logged by a watchdog or an orchestrator")
    date = date_in(words(row.get("recorded_at")))
    note = {field: items(row[field]) for field in sorted(row) if field not in _MAPPED}
    body = "\n\n".join(Outline(part).nested(2) for part in (text, resolution) if part)
    action = _action(row, text, resolution)
    lesson = Lesson(
        id=name or title,
        path="",
        title=title,
        mechanism=_line(words(row.get("rationale"))),
        action=action,
        summary="" if action else _line(resolution or text),
        topic=topic_in(domain),
        tags=tags,
        paths=_paths(row),
        created=date,
        status="retired" if words(row.get("status")).lower() == "archived" else "active",
        origin="imported",
        body=with_details(body, {**note, "category": [domain]}),
    )
    if kind != "failure":
        return Entry(key, lesson)
    fix = Outline(resolution).nested(2)
    record = record_from(title, date, happened=Outline(text).nested(2), fix=fix)
    record = record._replace(body=with_details(record.body, {**note, "tags": tags}))
    lesson = lesson._replace(body=with_details(fix, {"category": [domain]}))
    return Entry(key, lesson if resolution else None, record)


def _action(row: Row, text: str, resolution: str) -> str:
    """Return the advice in a resolution, in a decision's title or in the text."""
    rest = (Outline(squeezed(part)) for part in (words(row.get("title")), text) if part)
    stated = advice_in(Outline(squeezed(resolution)), labelled=True)
    return stated or advice_in(*rest, labelled=not is_english(text))


def _line(text: str) -> str:
    return prose.shorten(squeezed(text), prose.GIST_LENGTH)


def _paths(row: Row) -> tuple[str, ...]:
    folders = [f"{folder.rstrip('/')}/**" for folder in items(row.get("dir_anchors"))]
    paths = [*items(row.get("files")), *folders]
    return unique(path for path in paths if not re.match(r"[/~\\]|\w:|\.\.", path))
