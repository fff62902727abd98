"""Adding to and taking from someone's JSON file, leaving every other character as it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from scar_tools.text.decode import line_end

Path = Sequence[str | int]
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _members(text: str, opening: int) -> list[_Member]:
    """The members of the object or array that opens at `opening`, in text that is valid JSON."""
    members: list[_Member] = []
    at = _skip(_SPACE, text, opening + 1)
    while text[at] not in "]}":
        key, value = len(members), at
        if text[opening] == "{":
            key, after = _DECODER.raw_decode(text, at)
            value = _skip(_GAP, text, after)
        members.append(_Member(key, at, value, _DECODER.raw_decode(text, value)[1]))
        at = _skip(_GAP, text, members[-1].end)
    return members


def _walk(text: str, path: Path) -> tuple[int, int]:
    """Where the deepest value on `path` starts, and how many steps led to it."""
    at = _skip(_SPACE, text, 0)
    for depth, key in enumerate(path):
        if text[at] != ("{" if isinstance(key, str) else "["):
            raise ValueError(f"`{path[depth - 1] if depth else 'the file'}` has the wrong type")
        found = [member for member in _members(text, at) if member.key == key]
        if not found:
            return at, depth
        at = found[-1].value
    return at, len(path)


def added(text: str, path: Path, value: Any) -> str:
    """`text` with `value` at a path that it lacks. A last step of -1 appends to an array."""
    text = text if text.strip() else "{}\n"
    at, depth = _walk(text, path)
    for key in reversed(path[depth + 1 :]):
        value = {key: value} if isinstance(key, str) else [value]
    newline = line_end(text)
    indented = re.search(r"\n([ \t]+)", text)
    unit = indented[1] if indented else "  "
    name = f"{json.dumps(path[depth])}: " if isinstance(path[depth], str) else ""
    if members := _members(text, at):
        last = members[-1]
        gap = text[len(text[: last.start].rstrip()) : last.start]
        item = json.dumps(value, indent=unit if "\n" in gap else None).replace("\n", gap)
        return f"{text[: last.end]},{gap}{name}{item}{text[last.end :]}"
    outer = newline + unit * depth
    item = json.dumps(value, indent=unit).replace("\n", outer + unit)
    return f"{text[: at + 1]}{outer}{unit}{name}{item}{outer}{text[at + 1 :].lstrip()}"


def removed(text: str, path: Path) -> str:
    """`text` without the value at `path` and the containers that this empties, the root too."""
    if not path:
        return ""
    members = _members(text, _walk(text, path[:-1])[0])
    if len(members) == 1:
        return removed(text, path[:-1])
    place = max(n for n, member in enumerate(members) if member.key == path[-1])
    if place:
        return text[: members[place - 1].end] + text[members[place].end :]
    return text[: members[0].start] + text[members[1].start :]
