"""What a format's reader returns. Readers are pure: text in, entries out."""

from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.text.wording import squeezed


class Entry(NamedTuple):
    """A lesson, a record, or both. Their ids are suggestions and their paths are empty.

    `key` identifies the entry within its file, and is empty if the file is one entry.
    """

    key: str
    lesson: Lesson | None = None
    record: Record | None = None
    remarks: tuple[str, ...] = ()  # what was changed or left out


class Skip(NamedTuple):
    """Something that was read and is not worth importing."""

    key: str
    reason: str


Found = Entry | Skip


def unique(values: Iterable[str]) -> tuple[str, ...]:
    """The non-empty values in order, without repeats in any letter case."""
    seen: dict[str, str] = {}
    for value in values:
        if value := squeezed(value):
            seen.setdefault(value.casefold(), value)
    return tuple(seen.values())
