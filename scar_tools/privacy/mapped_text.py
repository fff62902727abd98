"""A rewritten copy of a text, whose spans can be mapped back to the original."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

Span = tuple[int, int]


class Piece(NamedTuple):
    """A stretch of a view, and the stretch of its parent that it replaced."""

    start: int
    end: int
    old_start: int
    old_end: int


class View:
    """Text derived from a parent view. The map back is worked out only if a hit needs it."""

    def __init__(
        self, text: str, parent: "View | None" = None, pieces: Callable[[], Iterable[Piece]] = list
    ) -> None:
        self.text = text
        self._parent = parent
        self._find_pieces = pieces
        self._pieces: list[Piece] | None = None

    def rewrite(self, pattern: str, replacement: str | Callable[[str], str]) -> "View":
        """The view with each match replaced, or this same view if that changes nothing."""
        regex = re.compile(pattern)
        if isinstance(replacement, str):
            text = regex.sub(replacement, self.text)
        else:
            text = regex.sub(lambda match: replacement(match[0]), self.text)
        if text == self.text:
            return self
        return View(text, self, lambda: _replaced(regex, self.text, replacement))

    def origin(self, start: int, end: int) -> Span:
        """The span of the original text that a non-empty span of this view was made from."""
        if self._parent is None:
            return start, end
        return self._parent.origin(self._before(start)[0], self._before(end - 1)[1])

    def _before(self, index: int) -> Span:
        if self._pieces is None:
            self._pieces = [Piece(0, 0, 0, 0), *self._find_pieces()]
        piece = self._pieces[bisect_right(self._pieces, index, key=lambda p: p.start) - 1]
        if index < piece.end:
            return piece.old_start, piece.old_end
        old = piece.old_end + index - piece.end
        return old, old + 1


def _replaced(
    regex: re.Pattern[str], text: str, replacement: str | Callable[[str], str]
) -> Iterable[Piece]:
    shift = 0
    for match in regex.finditer(text):
        new = replacement if isinstance(replacement, str) else replacement(match[0])
        if new != match[0]:
            yield from _narrowed(match[0], new, match.start(), match.start() + shift)
            shift += len(new) - len(match[0])


def _narrowed(old: str, new: str, old_start: int, start: int) -> Iterable[Piece]:
    """Map a run of similar escapes one character at a time, so that a hit's span is exact."""
    sizes = [len(char.encode("utf-8", "replace")) for char in new]
    width, rest = divmod(len(old), sum(sizes) or 1)
    if rest or old[0] not in "%=\\" or old[::width] != old[0] * sum(sizes):
        yield Piece(start, start + len(new), old_start, old_start + len(old))
        return
    for index, size in enumerate(sizes, start):
        yield Piece(index, index + 1, old_start, old_start + size * width)
        old_start += size * width


def replace_spans(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """Put each string in place of its span. Spans that overlap become the first, widest one."""
    parts: list[str] = []
    done = 0
    for start, end, new in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            parts += text[done:start], new
        done = max(done, end)
    return "".join(parts) + text[done:]
