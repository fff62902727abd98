"""Scar Registry's `scars/`: scars (a record and a lesson each), meta-scars and strengths."""

import re

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.settings.tables import CATEGORIES
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.markdown import prose
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.frontmatter import commas
from scar_tools.capture.importers.markdown.incident import joined, lesson_of, record_of, trigger_in
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.text.outline import Outline

_HEADING = re.compile(r"(scar|meta[- ]?scar|strength) ?[:：] *(.*)", re.IGNORECASE)
_OWN_PARTS = re.compile(
    r"behaviou?ral change|cognitive category|why it happened|\*\*(members|implication)",
    re.IGNORECASE,
)


def detect(file: Document) -> bool:
    if not _OWN_PARTS.search(file.text):
        return False
    return any(_HEADING.match(prose.plain(heading.text)) for heading in file.outline.headings)


def read(file: Document) -> list[Found]:
    outline = file.outline
    found: list[Found] = []
    for heading, end in outline.spans():
        if match := _HEADING.match(prose.plain(heading.text)):
            kind, name = match[1].lower(), match[2]
            parts = Parts(outline.cut(heading.end, end))
            if prose.is_placeholder(name) or "YYYY" in parts.value("date"):
                found.append(Skip(name, "a template"))
            elif kind == "scar":
                found.append(_scar(name, parts, file.stem))
            else:
                found.append(Entry(name, (_strength if kind == "strength" else _meta)(name, parts)))
    return found


def _scar(name: str, parts: Parts, stem: str) -> Entry:
    title, date = prose.unslug(name), date_in(parts.value("date"), stem)
    record = record_of(title, date, parts)._replace(trigger=trigger_in(parts.value("trigger")))
    conditions = parts.named("trigger conditions")
    listed = Parts(conditions)
    tools, task_types, keywords = (
        _items(listed.named(*names))
        for names in (["tools"], ["task type", "task types"], ["keywords"])
    )
    category = re.sub(r"[\W_]+", "-", parts.value("cognitive category", "category").lower())
    body = joined(parts.outermost("rule"))
    lesson = lesson_of(title, date, parts, body)._replace(
        id=name,
        triggers=keywords or (() if tools or task_types else unique(prose.phrases(conditions))),
        tags=(),
        topic="",
        tools=tools,
        task_types=task_types,
        category=next((known for known in CATEGORIES if known in category), ""),
        related=_names(parts.named("related scars")),
        body=with_details(body, {"confidence in Scar Registry": [parts.value("confidence")]}),
    )
    return Entry(name, lesson, record)


def _meta(name: str, parts: Parts) -> Lesson:
    return lesson_of(prose.unslug(name), "", parts, parts.outline.nested(1))._replace(
        kind="meta",
        members=_names(parts.named("members")),
        mechanism=prose.gist(parts.named("pattern")),
    )


def _strength(name: str, parts: Parts) -> Lesson:
    return lesson_of(prose.unslug(name), "", parts, parts.outline.nested(1))._replace(
        kind="strength", action=prose.gist(parts.named("implication")), summary=""
    )


def _items(listing: Outline) -> tuple[str, ...]:
    """Return the items of `[a, b]`, or of one item a line."""
    return unique(
        item for line in listing.lines for item in commas(prose.plain(line.lstrip("-* ")))
    )


def _names(listing: Outline) -> tuple[str, ...]:
    """Scars named by slug or by file name, with or without a remark after each."""
    names = (
        re.sub(r"^\W*(\d{4}-\d\d-\d\d-)?|(\.md)?([\]`:]| [-—–(]).*|\.md$", "", item)
        for item in _items(listing)
    )
    return unique(name for name in names if not prose.is_placeholder(name))
