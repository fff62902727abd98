"""Where a statement that a formatter has split starts and ends, as its indentation shows."""

import re
from collections.abc import Iterator, Sequence

_REACH = 40  # a statement that goes on for more lines than this was never one line
_WIDTH = 400  # no formatter leaves a longer line
_COMMENT = r"\s(?:#|//|/\*|--)\s.*"
# A brace opens a block unless it starts a value.
_UNFINISHED = (
    r"(?:[(\[,=+&|?\\]|=>|(?:^|[=(\[,:?&|]|\breturn)\s*\{|\w\{)$|^<[\w.-]+(?:\s[^>]*)?$"
    r"|^(?:if|for|while) \(.*\)$"
)
_CONTINUES = r"[.?:+|&]"
_CLOSES = r"[)\]}]|/?>"


def edges(lines: Sequence[str], first: int, last: int) -> tuple[list[int], list[int]]:
    """The first lines, and the last lines, of the statement around some lines and of its parts.

    A block that holds them adds only the line of its closing bracket. Lines are numbered from 0.
    """
    starts, ends, in_statement = [first], [last, *_end(lines, last)], True
    for parent in _parents(lines, first):
        in_statement = in_statement and _is_split(lines, parent, starts[-1])
        starts += [parent] if in_statement else []
        ends += (end for end in _end(lines, parent) if end >= last)
    return starts, ends


def start_of(lines: Sequence[str], at: int) -> int:
    """The first line of the statement that a line is part of."""
    for parent in _parents(lines, at):
        if not _is_split(lines, parent, at):
            break
        at = parent
    return at


def statement(lines: Sequence[str], start: int, last: int) -> str:
    """The statement that starts at a line, to its end or to `last`, whichever is later."""
    return "\n".join(lines[start : max([last, *_end(lines, start)]) + 1])


def continues(line: str) -> bool:
    """Whether a line starts with an operator, and so goes on with the one above."""
    return bool(re.match(_CONTINUES, _code(line)))


def opens_block(line: str) -> bool:
    return _code(line).endswith("{")


def _parents(lines: Sequence[str], at: int) -> Iterator[int]:
    """The lines above that hold this one, from the inside out."""
    child = at
    for above in range(at - 1, max(at - _REACH, 0) - 1, -1):
        # A closing bracket is level with the line that opened it.
        depth = _indent(lines[child]) + bool(re.match(_CLOSES, _code(lines[child])))
        if lines[above].strip() and _indent(lines[above]) < depth:
            yield (child := above)


def _end(lines: Sequence[str], start: int) -> Iterator[int]:
    """The last line of what starts at a line, and of each bracket that closes on the way."""
    depth, head = _indent(lines[start]), start
    for below in range(start + 1, min(start + _REACH, len(lines)) + 1):
        line = lines[below] if below < len(lines) else "."
        if not line.strip() or _indent(line) > depth:
            continue
        if _indent(line) < depth or not re.match(_CLOSES, _code(line)):
            end = max((at for at in range(head, below) if lines[at].strip()), default=head)
            if end > head and _is_split(lines, head, head + 1):
                yield end
            return
        yield (head := below)


def _is_split(lines: Sequence[str], parent: int, child: int) -> bool:
    """Whether an indented line goes on with its parent's statement, and is not in its block."""
    return bool(re.search(_UNFINISHED, _code(lines[parent]))) or continues(lines[child])


def _code(line: str) -> str:
    return re.sub(_COMMENT, "", line[:_WIDTH]).strip()


def _indent(line: str) -> int:
    start = line[:_WIDTH]
    return len(start) - len(start.lstrip())
