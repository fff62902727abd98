"""The similarity of two texts, without corpus statistics."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set

from scar_tools.text.words import terms


def vocabulary(text: str) -> frozenset[str]:
    """Return the distinct terms without bare numbers, so that a changed date does not count."""
    return frozenset(term for term in terms(text) if not term.isdigit())


def similarity(one: Set[str], other: Set[str]) -> float:
    """The cosine of two vocabularies, from 0 to 1."""
    if not one or not other:
        return float(one == other)
    return len(one & other) / math.sqrt(len(one) * len(other))


def alike(sets: Sequence[Set[str]], threshold: float) -> Iterator[tuple[int, int]]:
    """The places of each two vocabularies whose similarity reaches the threshold.

    Two such share a part of each that is at least the threshold squared, so they share one of
    their rarest terms, and no others are compared.
    """
    counts = Counter(term for one in sets for term in one)
    holders: dict[str, list[int]] = {}
    for place, one in enumerate(sets):
        ordered = sorted(one, key=lambda term: (counts[term], term))
        rarest = ordered[: len(one) - int(threshold**2 * len(one)) + 1]
        rarest = rarest if rarest and threshold > 0 else [""]
        for other in {other for term in rarest for other in holders.get(term, ())}:
            if similarity(sets[other], one) >= threshold:
                yield other, place
        for term in rarest:
            holders.setdefault(term, []).append(place)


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
