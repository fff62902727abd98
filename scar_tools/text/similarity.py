"""The similarity of two texts, without corpus statistics."""

import math
from collections.abc import Iterable, Set

from scar_tools.text.words import terms


def vocabulary(text: str) -> frozenset[str]:
    """Return the distinct terms without bare numbers, so that a changed date does not count."""
    return frozenset(term for term in terms(text) if not term.isdigit())


def similarity(one: Set[str], other: Set[str]) -> float:
    """The cosine of two vocabularies, from 0 to 1."""
    if not one or not other:
        return float(one == other)
    return len(one & other) / math.sqrt(len(one) * len(other))


def groups(size: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Return the connected components of the numbers below `size`, in order."""
    leader = list(range(size))

    def find(item: int) -> int:
        while leader[item] != item:
            leader[item] = leader[leader[item]]
            item = leader[item]
        return item

    for one, other in links:
        leader[find(one)] = find(other)
    members: dict[int, list[int]] = {}
    for item in range(size):
        members.setdefault(find(item), []).append(item)
    return list(members.values())
