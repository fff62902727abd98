"""The format of an included brain's copy: lessons with their evidence as counts, and checksums."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from scar_tools.brain.formats.fields import open_document, text_of
from scar_tools.brain.formats.keys import read_keys
from scar_tools.brain.formats.lesson import ReadLesson, check_signature
from scar_tools.brain.formats.model import LESSON_KEYS, UNPUBLISHED_KEYS, Lesson
from scar_tools.findings import errors
from scar_tools.text.ids import path_id, qualified, slug

EVIDENCE = "evidence"  # the key of the counts, which only a copy has


class ReadCopy(NamedTuple):
    read: ReadLesson
    counts: dict[str, int]


def read_copy(
    path: str, data: bytes, is_rule: bool, brain: str, skip: Mapping[str, str]
) -> ReadCopy:
    """Parse a lesson of the included `brain`. One that is skipped is retired. Raises Malformed.

    Warnings are left out, since only its source could mend them.
    """
    document, fields = open_document(path, data)
    values = read_keys(fields, LESSON_KEYS, [slug(fields.raw("category"))])
    if not skip.keys().isdisjoint((path_id(path), *values.get("aliases", ()))):
        values["status"] = "retired"
    for key in ("aliases", "private_aliases", "related", "members"):
        values[key] = tuple(qualified(brain, name) for name in values.get(key, ()))
    name = qualified(brain, path_id(path))
    lesson = Lesson(name, path, is_rule, body=document.body.strip("\n"), **values)
    proven = check_signature(lesson, fields)
    stored = document.native().get(EVIDENCE)
    pairs = stored.items() if isinstance(stored, dict) else ()
    counts = {key: int(count) for key, count in pairs if re.fullmatch("[0-9]{1,9}", str(count))}
    lines = {key: value.line for key, value in document.fields.items()}
    spans = document.spans(UNPUBLISHED_KEYS)
    return ReadCopy(ReadLesson(lesson, proven, lines, errors(fields.findings), spans), counts)


def checksum(data: bytes) -> str:
    """Copies store this, so it must never change. Git and editors may change the lines' ends."""
    import hashlib

    lines = (line.rstrip() for line in text_of(data).rstrip().split("\n"))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def checksums_text(commit: str, files: Mapping[str, bytes]) -> str:
    rows = (f"{checksum(files[path])} {path}\n" for path in sorted(files))
    return f"commit {commit}\n{''.join(rows)}"
