"""Which of many texts are alike: the cosine of their vocabularies, weighted by rarity (IDF).

A text is looked up by its rarest terms in an inverted index, and stops as soon as its remaining
terms weigh too little to matter. Each look-up reads a bounded number of postings, so the whole
takes linear time. Scores are always exact. A match can be missed only where even a text's rarest
terms are shared by hundreds of others.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import chain
from typing import NamedTuple

from scar_tools.text.similarity import vocabulary

Text = str | Set[str]  # as written, or its `vocabulary`
_Vector = dict[str, float]  # of unit length

# Smoothing for the IDF, since a few texts say little about which words are rare.
_PRIOR = 20
_POSTINGS = 1500
_SHORTLIST = 40
_SLACK = 1e-9
_FILLER = (
    "a an the and or but if so as of to in on at by for from with into is are was were be been "
    "it its this that these those we i you they our their there then than had has have did do does"
)


class Neighbour(NamedTuple):
    place: int
    score: float


def best_matches(
    texts: Sequence[Text], among: Sequence[Text], threshold: float, limit: int = 1
) -> list[list[Neighbour]]:
    """For each of `texts`, the closest of `among` at or above `threshold`, best first."""
    sought = _terms(texts)
    vectors = _vectors([*_terms(among), *sought], set(chain.from_iterable(sought)))
    index = _Index()
    for place in range(len(among)):
        index.add(place, vectors[place])
    return [index.near(vector, threshold)[:limit] for vector in vectors[len(among) :]]


def clusters(texts: Sequence[Text], threshold: float) -> list[list[int]]:
    """Group the texts' indexes so that each text is similar to the first of its group.

    Unlike single linkage, a chain of small differences cannot join two unrelated texts.
    """
    index = _Index()
    groups: dict[int, list[int]] = {}
    for place, vector in enumerate(_vectors(_terms(texts))):
        if near := index.near(vector, threshold):
            groups[near[0].place].append(place)
        else:
            groups[place] = [place]
            index.add(place, vector)
    return list(groups.values())


def _terms(texts: Iterable[Text]) -> list[Set[str]]:
    filler = vocabulary(_FILLER)
    return [(vocabulary(text) if isinstance(text, str) else text) - filler for text in texts]


def _vectors(sets: list[Set[str]], only: Set[str] | None = None) -> list[_Vector]:
    """With `only`, the other terms count towards a vector's length, and are then left out."""
    counts = Counter(chain.from_iterable(sets))
    weights = {t: 1 + math.log((len(sets) + _PRIOR) / (n + _PRIOR)) for t, n in counts.items()}
    squares = {term: weight * weight for term, weight in weights.items()}
    vectors = []
    for terms in sets:
        length = math.sqrt(math.fsum(map(squares.__getitem__, terms)))
        vectors.append({t: weights[t] / length for t in (terms if only is None else terms & only)})
    return vectors


class _Index:
    def __init__(self) -> None:
        self._vectors: dict[int, _Vector] = {}
        self._postings: dict[str, list[tuple[int, float]]] = {}

    def add(self, place: int, vector: _Vector) -> None:
        self._vectors[place] = vector
        for term, weight in vector.items():
            self._postings.setdefault(term, []).append((place, weight))

    def near(self, vector: _Vector, threshold: float) -> list[Neighbour]:
        found = []
        for place in self._candidates(vector, threshold):
            other = self._vectors[place]
            score = math.fsum([vector[t] * other[t] for t in vector.keys() & other.keys()])
            if score >= threshold - _SLACK:
                found.append(Neighbour(place, round(score, 6)))
        return sorted(found, key=lambda match: (-match.score, match.place))

    def _candidates(self, vector: _Vector, threshold: float) -> list[int]:
        """Return the texts that could reach the threshold, given the weight of the unread terms."""
        partial: dict[int, float] = {}
        unread, budget = 1.0, _POSTINGS
        for term, weight in sorted(vector.items(), key=lambda item: (-item[1], item[0])):
            if unread < (threshold * 0.7) ** 2:
                break
            postings = self._postings.get(term, ())
            for place, other in postings[:budget]:
                partial[place] = partial.get(place, 0.0) + weight * other
            budget -= len(postings)
            if budget < 0:
                return heapq.nlargest(_SHORTLIST, partial, key=partial.__getitem__)
            unread -= weight * weight
        needed = threshold - math.sqrt(max(unread, 0.0)) - _SLACK
        return [place for place, score in partial.items() if score >= needed]
