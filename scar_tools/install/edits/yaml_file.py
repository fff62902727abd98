"""Adding to and deleting from a YAML document, leaving every other character alone.

Deleting what was added gives back the same text. Each edit is checked by parsing the result.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

import yaml

from scar_tools.errors import ScarError
from scar_tools.install.edits.plan import insert_lines

Address = tuple[str | int, ...]
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_UNSUPPORTED = "is laid out in a way that Scar cannot edit safely; write it in plain block style"


class _Member(NamedTuple):
    """An item of a list, or a key and its value. `start` is that of the key, or of the item."""

    name: str | int
    start: int
    key_end: int
    value: "_Node"


class _Node(NamedTuple):
    start: int
    end: int  # of its last character, whatever comments follow
    flow: bool
    entries: list[_Member]
    text: str = ""


def load(text: str) -> dict[str, Any]:
    try:
        data = yaml.load(text, _LOADER)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise ScarError(f"is not valid YAML{place}", "mend it, and run this again") from None
    if not isinstance(data, dict | None):
        raise ScarError("must hold `key: value` lines", "mend it, and run this again")
    return data or {}


def add_key(text: str, path: tuple[str, ...], value: Any) -> str:
    """Set a key that is not there yet, with the mappings that lead to it."""
    expected = holder = load(text)
    depth = 0
    while isinstance(holder.get(path[depth]), dict):
        holder, depth = holder[path[depth]], depth + 1
    for key in reversed(path[depth + 1 :]):
        value = {key: value}
    if holder.get(path[depth]) is not None:
        _refuse()
    if path[depth] in holder:  # a key with no value
        text = delete(text, path[: depth + 1])
    holder[path[depth]] = value
    pair = {path[depth]: value}
    return _checked(_append(text, path[:depth], json.dumps(pair)[1:-1], _dump(pair)), expected)


def add_item(text: str, path: tuple[str, ...], value: Any, lines: str = "") -> str:
    """Append to a list that is there. In a block, the item is written as `lines` if given."""
    expected = load(text)
    items = _at(expected, path)
    if not isinstance(items, list):
        raise ScarError(f"must have a list under `{'.'.join(path)}`", "mend it")
    items.append(value)
    plain = isinstance(value, str) and not text.lstrip().startswith("{")
    flow = value if plain else json.dumps(value)
    return _checked(_append(text, path, flow, lines or f"- {flow}\n", bool(lines)), expected)


def set_value(text: str, path: Address, value: str) -> str:
    """Change the word or string at `path`."""
    expected = load(text)
    _at(expected, path[:-1])[path[-1]] = value
    node = _members_on_path(text, path)[-1].value
    quoted = json.dumps(value) if text[node.start] == '"' else inline(value)
    return _checked(text[: node.start] + quoted + text[node.end :], expected)


def delete(text: str, path: Address) -> str:
    expected = load(text)
    del _at(expected, path[:-1])[path[-1]]
    *_, holder, gone = _members_on_path(text, path)
    entries = holder.value.entries
    if holder.value.flow:
        return _checked(_cut_inline(text, entries, entries.index(gone)), expected)
    text = text[: _line_start(text, gone)] + text[_line_stop(text, gone.value.end) :]
    if len(entries) == 1 and len(path) > 1:
        colon = text.index(":", holder.key_end) + 1
        text = text[:colon] + (" []" if isinstance(path[-1], int) else " {}") + text[colon:]
    return _checked(text, expected)


def _append(text: str, path: Address, flow: str, lines: str, unfold: bool = False) -> str:
    trail = _members_on_path(text, path)
    holder, node = trail[-1], trail[-1].value
    if node.flow and unfold and not node.entries and not trail[-2].value.flow:
        indent = " " * (holder.start - _line_start(text, holder) + 2)
        text = insert_lines(text, _line_stop(text, node.end), textwrap.indent(lines, indent))
        return text[: text.index(":", holder.key_end) + 1] + text[node.end :]
    if node.flow:
        at = node.entries[-1].value.end if node.entries else node.end - 1
        return text[:at] + (", " if node.entries else "") + flow + text[at:]
    if not node.entries:  # a document of comments alone
        return insert_lines(text, len(text), lines)
    line = text[_line_start(text, node.entries[-1]) :]
    indent = " " * (len(line) - len(line.lstrip(" ")))
    return insert_lines(text, _line_stop(text, node.end), textwrap.indent(lines, indent))


def _cut_inline(text: str, entries: list[_Member], index: int) -> str:
    start, end = entries[index].start, entries[index].value.end
    if index:
        return text[: entries[index - 1].value.end] + text[end:]
    return text[:start] + re.sub(r"\A\s*, *", "", text[end:])


def _line_start(text: str, entry: _Member) -> int:
    if isinstance(entry.name, int):  # its dash may be on an earlier line
        return [found.start() for found in re.finditer(r"(?m)^ *-", text[: entry.start])][-1]
    return text.rfind("\n", 0, entry.start) + 1


def _line_stop(text: str, end: int) -> int:
    return text.find("\n", end - 1) + 1 or len(text)


def _members_on_path(text: str, path: Address) -> list[_Member]:
    """The entries from the document's own down to that at `path`."""
    if re.search("\r(?!\n)", text):
        raise ScarError("has lines that end in a bare CR", "save it with LF or CRLF line ends")
    events = (event for event in yaml.parse(text) if not isinstance(event, yaml.StreamStartEvent))
    is_empty = isinstance(next(events), yaml.StreamEndEvent)
    root = _Node(0, 0, False, []) if is_empty else _node(next(events), events)
    trail = [_Member("", 0, 0, root)]
    for name in path:
        entries = trail[-1].value.entries
        trail.append(next((entry for entry in entries if entry.name == name), None) or _refuse())
    return trail


def _node(event: Any, events: Iterator[Any]) -> _Node:
    start, end = event.start_mark.index, event.end_mark.index
    if not isinstance(event, yaml.CollectionStartEvent):
        return _Node(start, end, False, [], getattr(event, "value", ""))
    entries: list[_Member] = []
    while not isinstance(following := next(events), yaml.CollectionEndEvent):
        first = _node(following, events)
        if isinstance(event, yaml.MappingStartEvent):
            entries.append(_Member(first.text, first.start, first.end, _node(next(events), events)))
        else:
            entries.append(_Member(len(entries), first.start, first.start, first))
    closing: Any = following
    end = closing.end_mark.index if event.flow_style else entries[-1].value.end
    return _Node(start, end, bool(event.flow_style), entries)


def _at(data: Any, path: Address) -> Any:
    for name in path:
        data = data[name]
    return data


def _dump(pair: dict[str, Any]) -> str:
    """Mappings as blocks, and lists of words on one line."""
    lines = ""
    for key, value in pair.items():
        if isinstance(value, dict):
            lines += f"{key}:\n" + textwrap.indent(_dump(value), "  ")
        else:
            lines += f"{key}: {inline(value)}\n"
    return lines


def inline(value: Any) -> str:
    """A value as it is written on one line, with no more quotes than it needs."""
    return yaml.safe_dump([value], default_flow_style=True, width=2**30).strip()[1:-1]


def _checked(text: str, expected: dict[str, Any]) -> str:
    try:
        same = load(text) == expected
    except ScarError:
        same = False
    return text if same else _refuse()


def _refuse() -> NoReturn:
    raise ScarError(_UNSUPPORTED)
