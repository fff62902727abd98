"""Lines of code in a form that a formatter does not change."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.recall.routine import without_comment

_LAYOUT = str.maketrans("", "", " \t\r\f\"'`,;{")
_IMPORT = r"(?:import|using|use|require)\s+[\w{*\"'(]|from\s+\S+\s+import\s|\} from\s|#\s*include\b"
_SHORTEST = 8
_LONGEST = 300  # a record's extract cuts longer lines
_KEYWORDS = """
and async await break case catch const continue def default defer do elif else end err error except
false finally fn for func function if in is let new nil none not null ok or pass private public pub
raise return self static this throw true try undefined var void while
"""
_STOCK = frozenset(_KEYWORDS.split())


class Line(NamedTuple):
    number: int  # 0 if it does not matter
    key: str  # its bare form
    text: str


def code_lines(numbered: Iterable[tuple[int, str]]) -> list[Line]:
    """The lines that have code, imports aside."""
    lines = (Line(number, bare(text), text) for number, text in numbered)
    return [line for line in lines if line.key and not _is_import(line.text)]


def without(lines: Iterable[Line], others: Iterable[Line]) -> list[Line]:
    """The lines that `others` lack. A further copy of a line is one of them."""
    spare = Counter(line.key for line in others)
    left = []
    for line in lines:
        spare[line.key] -= 1
        if spare[line.key] < 0:
            left.append(line)
    return left


def bare(line: str) -> str:
    """A line without spaces, quotes, separators or its comment. Empty if it has no code."""
    return without_comment(line[:_LONGEST]).translate(_LAYOUT)


def _is_import(line: str) -> bool:
    return bool(re.match(_IMPORT, line.lstrip()))


def distinctive(line: str) -> str:
    """The `bare` line, if it is unlikely to be written twice by chance; otherwise empty."""
    if len(text := bare(line)) < _SHORTEST or _is_import(line):
        return ""
    words = re.findall(r"\w+", line[:_LONGEST].lower())
    return text if len(words) > 1 and not _STOCK.issuperset(words) else ""


def without_keywords(words: Iterable[str]) -> set[str]:
    return {word for word in words if word.lower() not in _STOCK}
