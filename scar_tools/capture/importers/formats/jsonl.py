"""Scar's own lessons as data, one JSON object a line: `export` writes it and `import` reads it."""

import json
from typing import Any

from scar_tools.brain.formats.model import LESSON_KEYS, UNPUBLISHED_KEYS, Key, Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.rows import Row, items, opening_rows, read_rows, words
from scar_tools.text.signatures.model import RULE_KEYS, Signature

VERSION = 1
# A declared confidence rests on records, which are not exported.
_LEFT_OUT = {*UNPUBLISHED_KEYS, "path", "is_rule", "confidence", "signature"}
_NOT_IMPORTED = {*UNPUBLISHED_KEYS, "confidence", "visibility", "origin"}


def dump(lesson: Lesson) -> str:
    """One line, without its line end, and without the keys that are never published."""
    row: Row = {"scar": VERSION, "layer": "rule" if lesson.is_rule else "lesson"}
    row |= {key: value for key, value in lesson._asdict().items() if key not in _LEFT_OUT}
    row["signature"] = lesson.signature._asdict() if lesson.signature else None
    line = json.dumps(row, ensure_ascii=False)
    # Some readers also end a line at these.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def detect(file: Document) -> bool:
    return any({"scar", "id", "title"} <= row.keys() for row in opening_rows(file.text))


def read(file: Document) -> list[Found]:
    return read_rows(file.text, _entry)


def _entry(row: Row) -> Found:
    """Evidence is not exported, so a rule is imported as a lesson, to be promoted again."""
    key = words(row.get("id"))
    if row.get("scar", VERSION) not in (VERSION, str(VERSION)):
        return Skip(key, "written by a newer Scar; upgrade to read it")
    if not words(row.get("title")):
        return Skip(key, "no title")
    fields = {
        name: value
        for name, declared in LESSON_KEYS.items()
        if name not in _NOT_IMPORTED and (value := _value(declared, row.get(name)))
    }
    body = words(row.get("body"))
    lesson = Lesson(key or fields["title"], "", origin="imported", body=body, **fields)
    kept = {*fields, *_NOT_IMPORTED, "scar", "layer", "id", "body"}
    lost = (name for name, given in row.items() if given and name not in kept)
    remarks = (f"`{name}` was left out, as its key or value is not understood" for name in lost)
    return Entry(lesson.id, lesson, remarks=tuple(remarks))


def _value(key: Key, given: Any) -> Any:
    if key.is_list:
        return tuple(items(given))
    if key.type == "signature":
        return _signature(given)
    text = words(given)
    if key.type == "date":
        return date_in(text)
    if key.type == "flag":
        return text.lower() == "true"
    return text.lower() if key.choices else text


def _signature(given: Any) -> Signature | None:
    given = {"pattern": given} if isinstance(given, str) else given
    if not isinstance(given, dict):
        return None
    pattern = given["pattern"] if isinstance(given.get("pattern"), str) else ""
    # They stay as they are given, so that lint reports what is wrong with them.
    keys = {key: given.get(key) for key in (*RULE_KEYS, "fix")}
    if not (pattern or keys["rule"]):
        return None
    return Signature(
        kind=words(given.get("kind")) or "regex",
        pattern=pattern,
        language=words(given.get("language")),
        paths=tuple(items(given.get("paths"))),
        fires_on=tuple(items(given.get("fires_on"))),
        passes_on=tuple(items(given.get("passes_on"))),
        **keys,
    )
