"""Which hits a change brings in: those that the files have after it, and did not have before."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import chain

from scar_tools.text.signatures.files import FileHit, line_starts
from scar_tools.text.signatures.statements import continues, start_of, statement

_NEAR = 400  # characters above a hit: if those are untouched too, that is the quickest proof
_WORD = re.compile(r"\w+")
# Formatters also choose quotes, quote keys, add brackets and commas, and respell numbers.
_LAYOUT = (
    (r"""\bu(?=["'])|["'](?=\w+["']\s*:)|(?<=\w)["'](?=\s*:)""", ""),
    (r"""["'`]+""", '"'),
    (r"\b0(?=\.\d)|(?<=\d)\.0*(?!\w)|(?<=\.\d)0+\b|(?<=\de)\+", ""),
    (r"[\s,;()\\]+", ""),
)


def new_hits(before: Sequence[FileHit], after: Sequence[FileHit]) -> list[FileHit]:
    """The hits of `after` that `before` lacks. With the two swapped, those that a change ends."""
    old = pair_up(before, after)
    return [hit for index, hit in enumerate(after) if index not in old]


def pair_up(before: Sequence[FileHit], after: Sequence[FileHit]) -> dict[int, int]:
    """For the index of each hit in `after` that is not new, its index in `before`.

    Each hit pairs once, so a copy is new. So is a hit that gains or loses its waiver.
    """
    pairs: dict[int, int] = {}
    spare, waiting = dict(enumerate(before)), dict(enumerate(after))
    likenesses = _likenesses(before, after)
    while spare and waiting and (likeness := next(likenesses, None)):
        alike: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, hit in spare.items():
            alike[hit.name, hit.waived, likeness(hit)].append(index)
        for index, hit in list(waiting.items()):
            if found := alike.get((hit.name, hit.waived, likeness(hit))):
                pairs[index] = found.popleft()
                del waiting[index], spare[pairs[index]]
    return pairs


def without_layout(code: str) -> str:
    code = re.sub(r"\b0[xXoObB]\w+|(?<=\d)[EJ]", lambda number: number[0].lower(), code)
    for pattern, replacement in _LAYOUT:
        code = re.sub(pattern, replacement, code)
    return code


def _likenesses(*sides: Sequence[FileHit]) -> Iterator[Callable[[FileHit], Hashable]]:
    """What makes two hits the same one. Those that stayed put pair first, so a copy is blamed."""
    yield lambda hit: (
        hit.path,
        hit.code,
        hit.text,
        hit.source[max(hit.start - _NEAR, 0) : hit.start],
    )
    plain, files = cache(without_layout), _Files(*sides)

    def code(hit: FileHit) -> str:
        """A regex often matches a mere piece, such as `shell=True`, which tells no two apart."""
        return plain(hit.code if hit.kind == "ast" else files.statement(hit))

    yield lambda hit: (files.place(hit), code(hit))  # where it was
    yield code  # moved
    yield lambda hit: (hit.path, plain(hit.source))  # in a file where only the layout changed
    yield lambda hit: (files.place(hit), plain(_head(hit)))  # edited, but not in the mistake


def _head(hit: FileHit) -> str:
    """A block without its body, a piece such as `eval(` with its argument, or else the match."""
    lines, depth = hit.code.split("\n"), 0
    for count, line in enumerate(lines[:-1], 1):
        depth += sum(map(line.count, "([")) - sum(map(line.count, ")]"))
        if depth <= 0 and not continues(lines[count]):
            return "\n".join(lines[:count])
    word = hit.code.endswith("(") and _WORD.search(hit.source, hit.start + len(hit.code))
    return hit.code + (word[0] if word else "")


class _Files:
    """The files that have hits, on the two sides of a change."""

    def __init__(self, *sides: Sequence[FileHit]) -> None:
        self._texts: list[dict[str, set[str]]] = [defaultdict(set) for _ in sides]
        for texts, hits in zip(self._texts, sides, strict=True):
            for hit in hits:
                texts[hit.path].add(hit.source)
        self._lines = cache(lambda text: text.split("\n"))
        self._ends = cache(lambda text: line_starts(self._lines(text))[1:])
        self._statement = cache(lambda text, *span: statement(self._lines(text), *span))
        self._start = cache(lambda text, line: start_of(self._lines(text), line))
        self._kept = cache(self._kept_lines)
        self._above = cache(self._kept_above)

    def statement(self, hit: FileHit) -> str:
        first = self._line(hit)
        last = first + hit.code.removesuffix("\n").count("\n")
        return self._statement(hit.source, self._start(hit.source, first), last)

    def place(self, hit: FileHit) -> tuple[str, str]:
        """Its file, and the nearest line above its statement that each side has just once."""
        start = self._start(hit.source, self._line(hit))
        return hit.path, self._above(hit.path, hit.source)[start]

    def _line(self, hit: FileHit) -> int:
        return bisect_right(self._ends(hit.source), hit.start)

    def _kept_lines(self, path: str) -> set[str]:
        old, new = (
            Counter(map(str.strip, chain.from_iterable(map(self._lines, texts[path]))))
            for texts in self._texts
        )
        return {line for line, count in old.items() if line and count == new.get(line) == 1}

    def _kept_above(self, path: str, text: str) -> list[str]:
        kept, last = self._kept(path), ""
        lines = map(str.strip, self._lines(text))
        return ["", *(last := line if line in kept else last for line in lines)]
