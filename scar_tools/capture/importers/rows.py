"""Reading JSON Lines, and taking any value of a row as text."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from scar_tools.capture.importers.entry import Found, Skip
from scar_tools.text.decode import encodable
from scar_tools.text.terminal import strip_ansi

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
    # JSON can spell half a surrogate pair, a NUL or a terminal's colour code.
    text = strip_ansi(encodable(text)).replace("\0", "")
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
