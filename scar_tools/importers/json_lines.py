"""Reading a file with a JSON object on each line, where one bad line costs only itself."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from scar_tools.importers.entry import Found, Skip

Row = dict[str, Any]


def read_rows(text: str, convert: Callable[[Row], Found]) -> list[Found]:
    return [
        convert(row) if row is not None else Skip(f"line {number}", "not a JSON object")
        for number, row in _rows(text)
    ]


def opening_rows(text: str) -> list[Row]:
    return [row for _, row in islice(_rows(text), 10) if row is not None]


def words(value: Any) -> str:
    """Any value as text."""
    if value is None or value in ([], {}):
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell what no text file holds: half a surrogate pair, or a NUL.
    text = text.encode("utf-8", "replace").decode().replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").strip("\n").rstrip()


def items(value: Any) -> list[str]:
    """Any value as a list of text."""
    if isinstance(value, dict):
        return [f"{words(key)}: {words(item)}" for key, item in value.items()]
    return [
        text for item in (value if isinstance(value, list) else [value]) if (text := words(item))
    ]


def _rows(text: str) -> Iterator[tuple[int, Row | None]]:
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        is_object = isinstance(row, dict)
        yield number, {words(k).strip().lower(): v for k, v in row.items()} if is_object else None
