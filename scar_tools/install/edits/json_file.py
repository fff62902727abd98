"""Adding to and taking from someone's JSON file, leaving every other character as it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from scar_tools.text.decode import line_end

Path = Sequence[str | int]
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n,:]*")
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


def without_comments(text: str) -> str:
    """`text` with spaces for its comments and trailing commas, so that no position changes."""
    return _blanked(_blanked(text, _COMMENT), r",(?=\s*+[]}])")


def _blanked(text: str, pattern: str) -> str:
    return re.sub(
        rf'(?s)("(?>[^"\\]|\\.)*+")|{pattern}',
        lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]),
        text,
    )


def _comma_after(text: str, end: int) -> int:
    """Where the comma is that follows the value that ends at `end`, or 0."""
    found = re.compile(rf"(?s)(?>\s|{_COMMENT})*+,").match(text, end)
    return found.end() - 1 if found else 0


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
    text = text if without_comments(text).strip() else f"{text.strip()}\n{{}}\n".lstrip()
    bare = without_comments(text)
    at, depth = _walk(bare, path)
    for key in reversed(path[depth + 1 :]):
        value = {key: value} if isinstance(key, str) else [value]
    newline = line_end(text)
    indented = re.search(r"\n([ \t]+)\S", bare)
    unit = indented[1] if indented else "  "
    name = f"{json.dumps(path[depth])}: " if isinstance(path[depth], str) else ""
    members = _members(bare, at)
    end = members[-1].end if members else at + 1
    closing = _skip(_SPACE, bare, end)
    comments = text[end:closing].rstrip()
    outer = newline + unit * depth
    if members:
        gap = text[len(text[: members[-1].start].rstrip()) : members[-1].start]
        gap = outer + unit if comments and "\n" not in gap else gap
        item = json.dumps(value, indent=unit if "\n" in gap else None).replace("\n", gap)
        rest = text[end + len(comments) :]
        if _comma_after(text, end):
            return f"{text[:end]}{comments}{gap}{name}{item},{rest}"
        return f"{text[:end]},{comments}{gap}{name}{item}{rest}"
    item = json.dumps(value, indent=unit).replace("\n", outer + unit)
    return f"{text[:end]}{comments}{outer}{unit}{name}{item}{outer}{text[closing:]}"


def removed(text: str, path: Path) -> str:
    """`text` without the value at `path` and the containers that this empties, the root too.

    A container that holds a comment stays.
    """
    bare = without_comments(text)
    opening = _walk(bare, path[:-1])[0]
    members = _members(bare, opening)
    place = max(n for n, member in enumerate(members) if member.key == path[-1])
    _, start, _, end = members[place]
    if place == len(members) - 1 and (comma := _comma_after(text, end)):
        rest = text[end:comma] + text[comma + 1 :]
        if not place:
            return removed(text[:end] + rest, path)
        return (text[:start].rstrip() if rest[0] in "\r\n" else text[:start]) + rest
    if members[1:] and not place:
        comma = _comma_after(text, end)
        return text[:start] + (text[end:comma] + text[comma + 1 :]).lstrip()
    if place:
        comma = bare.rindex(",", 0, start)
        between = text[comma + 1 : start]
        ends_line = re.match(r"\r?\n", text[end:])  # or else a line comment would take in the rest
        kept = between.rstrip() if ends_line or not between.strip() else between
        return text[:comma] + kept + text[end:]
    around = slice(opening, _skip(_SPACE, bare, end)) if path[1:] else slice(None)
    if text[around] != bare[around]:
        return text[:start] + text[end:]
    return removed(text, path[:-1]) if path[1:] else ""
