"""What a format's reader returns. Readers are pure: text in, entries out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scar_tools.brain.model import Lesson, Record


class Entry(NamedTuple):
    """A claim, an incident, or both. Their ids are suggestions and their paths are empty.

    `key` names the entry within its file, and is empty where the file is the entry.
    """

    key: str
    lesson: Lesson | None = None
    record: Record | None = None


class Skip(NamedTuple):
    """Something that was read and is not worth importing."""

    key: str
    reason: str


Found = Entry | Skip


def unique(values: Iterable[str]) -> tuple[str, ...]:
    """The non-empty values in order, without repeats in any letter case."""
    seen: dict[str, str] = {}
    for value in values:
        if value := " ".join(value.split()):
            seen.setdefault(value.casefold(), value)
    return tuple(seen.values())


def with_note(body: str, values: Mapping[str, Sequence[str]]) -> str:
    """Keep the source's other fields as plain text, where counters and confidence earn nothing."""
    lines = []
    for name, given in values.items():
        items = [" ".join(item.split()) for item in given if item.strip()]
        if len(items) == 1:
            lines.append(f"- {name}: {items[0]}")
        elif items:
            lines += [f"- {name}:", *(f"  - {item}" for item in items)]
    note = "## Imported details\n\n" + "\n".join(lines) if lines else ""
    return "\n\n".join(filter(None, [body.strip("\n").rstrip(), note]))
