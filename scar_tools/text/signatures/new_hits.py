"""Which hits a change brings in: those that the files have after it, and did not have before."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache

from scar_tools.text.signatures.files import FileHit

_NEAR = 400  # characters on each side of a hit, in which to look for its neighbours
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
    for likeness in _likenesses():
        if not (spare and waiting):
            break
        alike: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, hit in spare.items():
            if key := likeness(hit):
                alike[hit.name, hit.waived, key].append(index)
        for index, hit in list(waiting.items()) if alike else ():
            if found := alike.get((hit.name, hit.waived, likeness(hit))):
                pairs[index] = found.popleft()
                del waiting[index], spare[pairs[index]]
    return pairs


def without_layout(code: str) -> str:
    code = re.sub(r"\b0[xXoObB]\w+|(?<=\d)[EJ]", lambda number: number[0].lower(), code)
    for pattern, replacement in _LAYOUT:
        code = re.sub(pattern, replacement, code)
    return code


def _likenesses() -> Iterator[Callable[[FileHit], Hashable]]:
    """What two hits may share to be the same one. The closest come first, so a copy is blamed."""
    plain = cache(without_layout)
    yield lambda hit: (hit.path, hit.code, _left(hit), _right(hit))
    yield lambda hit: (hit.path, hit.code, hit.text, _left(hit))
    yield lambda hit: (plain(hit.code), plain(hit.text), _word_before(hit), _word_after(hit))
    yield lambda hit: (plain(hit.code), plain(hit.text))
    yield lambda hit: (plain(hit.code), _word_before(hit), _word_after(hit))
    # A regex often matches only a piece of the code, so a word near it must agree too.
    # For a piece such as `eval(`, that is the argument.
    yield lambda hit: (plain(hit.code), _word_after(hit))
    yield lambda hit: not hit.code.endswith("(") and (plain(hit.code), _word_before(hit))
    yield lambda hit: not hit.code.endswith("(") and (plain(hit.code), _first_word(hit.text))
    yield lambda hit: hit.kind == "ast" and (plain(hit.code),)
    # An edit in the body of a matched function or block leaves its header where it was.
    yield lambda hit: (top := _header(hit.code)) and (hit.path, plain(top), _word_before(hit))
    yield lambda hit: (top := _header(hit.code)) and (hit.path, plain(top), _word_after(hit))
    # How far `.*` reaches depends on the layout.
    yield lambda hit: (hit.path, plain(hit.source))


def _header(code: str) -> str:
    """The code before its body. Empty if it has none, though its arguments may be wrapped."""
    lines, depth = code.split("\n"), 0
    for count, line in enumerate(lines[:-1], 1):
        depth += sum(map(line.count, "([")) - sum(map(line.count, ")]"))
        if depth <= 0 or line.rstrip().endswith("{"):
            return "\n".join(lines[:count])
    return ""


def _left(hit: FileHit) -> str:
    return hit.source[max(hit.start - _NEAR, 0) : hit.start]


def _right(hit: FileHit) -> str:
    end = hit.start + len(hit.code)
    return hit.source[end : end + _NEAR]


def _word_before(hit: FileHit) -> str:
    return _first_word(_left(hit)[::-1])


def _word_after(hit: FileHit) -> str:
    return _first_word(_right(hit))


def _first_word(text: str) -> str:
    word = re.search(r"\w+", text)
    return word[0] if word else ""
