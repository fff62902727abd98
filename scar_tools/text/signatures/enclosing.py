"""Cutting a file down to what encloses some of its lines, so that it still parses as it did."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from scar_tools.text.signatures import structure
from scar_tools.text.signatures.sources import NOTEBOOK, extension_of, read_source

_FUNCTION = re.compile(r"(\w+_)?(function|method|constructor)(_(definition|declaration|item))?")
_LONGEST_FUNCTION = 200  # lines
_LONGEST_LINE = 2000  # ast-grep is slow to give positions in minified code


def enclosing_lines(
    path: str, text: str, lines: Iterable[int], context: int, *, functions: bool = True
) -> set[int] | None:
    """The lines to keep, counted from 0. None if the file has no grammar.

    They are the given ones, the functions that they are in, the opening and closing lines of all
    that is around those, and the short statements within `context` lines.
    """
    extension = extension_of(path)
    if extension == NOTEBOOK or max(map(len, text.split("\n"))) > _LONGEST_LINE:
        return None
    own = next((name for name, known in structure.EXTENSIONS.items() if extension in known), "")
    scripts = [script for script in read_source(path, text).scripts if script.language or own]
    if not scripts or structure.is_too_large(text):
        return None
    kept, wanted = set(lines), sorted(lines)
    for language, code, start in scripts:
        above = text.count("\n", 0, start)
        if language:  # the line that names it, and the tag that closes it
            kept |= {above, above + code.count("\n") * bool(start)}
        root = structure.parse(code, language or own)
        found = _kept(root, [line - above for line in wanted], context, functions)
        kept.update(line + above for line in found)
    return kept


def _kept(root: Any, wanted: list[int], context: int, functions: bool) -> Iterator[int]:
    def near(lines: range, margin: int) -> bool:
        return bisect_left(wanted, lines.start - margin) < bisect_left(wanted, lines.stop + margin)

    waiting = [root]
    while waiting:
        parent = waiting.pop()
        children = [(c, _lines(c)) for c in parent.children() if c.kind() not in (",", ";", "\n")]
        edges = Counter(line for _, lines in children for line in {lines[0], lines[-1]})
        for child, lines in children:
            alone = child.is_named() and edges[lines[0]] == edges[lines[-1]] == 1
            if near(lines, 0):
                whole = functions and len(lines) <= _LONGEST_FUNCTION and _is_function(child)
            elif not alone or _is_function(parent):
                whole = False
            elif not (whole := len(lines) <= context and near(lines, context)):
                continue
            if whole or len(lines) == 1 or child.is_leaf() or "string" in child.kind():
                yield from lines
            else:
                waiting.append(child)


def _is_function(node: Any) -> bool:
    return node.is_named() and bool(_FUNCTION.fullmatch(node.kind()))


def _lines(node: Any) -> range:
    place = node.range()
    first, last = place.start.line, place.end.line
    return range(first, max(first, last - (place.end.column == 0)) + 1)
