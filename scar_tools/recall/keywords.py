"""The keyword score: how much of a task a lesson covers, whatever the brain's size.

A raw BM25 score grows with the brain and with the task, so no threshold on it can decide when to
stay silent. Here a term's IDF is at most 1, and the sum is divided by that of the whole task:

    coverage = sum(idf * gain) / (sum(idf) + PADDING)
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from scar_tools.recall.document import MOST_COUNTED, NUMBER_SHIFT, Phrase
from scar_tools.recall.query import Query, parse
from scar_tools.text.vocabulary import everyday_terms, talk_terms

# BM25's k1 = max(LEAST_K1, K1 * sqrt(min(1, mean length / LONG_LESSON))), with lengths in terms.
K1 = 3.0
LEAST_K1 = 1.0  # short lessons have no room to repeat a word, so one use counts for more
LONG_LESSON = 600
B = 0.9
HEADLINE_SHARE = 0.15  # gain = (1 - this) * BM25's saturation + this, if in the headline
PRIOR_LESSONS = 10  # pseudo-counts that smooth a small brain; half have each everyday word
STOP_SHARE = 0.8  # a word in more of the lessons than this is one of the brain's stop words
PADDING = 4.0  # so that one chance word is not full coverage
# In the divisor, the IDF of a term that no lesson has is multiplied by
# LEAST_UNSEEN + (1 - LEAST_UNSEEN) * length / (length + HALF_GROWN), for a brain of `length` terms.
LEAST_UNSEEN = 0.4
HALF_GROWN = 2000
# A long task's coverage = max(coverage, WINDOW_DISCOUNT * that of its best WINDOW terms in a row).
WINDOW = 16
WINDOW_DISCOUNT = 0.85
WINDOW_LESSONS = 100  # only this many of the best lessons are scored by windows

TRIGGER_BONUS = 0.2
CONTEXT_BONUS = 0.04  # tools and task types add to a match, and never make one alone
HEADLINE_BONUS = 0.15
NAME_BONUS = 2.0
EVERYDAY_STRENGTH = 0.3
PHRASE_SLACK = 2  # other words that may stand among those of a phrase
FEW = 3
_SPECIFIC = 0.5  # the strength of a trigger that is more than one everyday word


class Index(Protocol):
    """Where postings are kept. It may hold lessons that a search must leave out."""

    def postings(self, term: str) -> Sequence[int]: ...

    def phrases(self, terms: Iterable[str]) -> Iterable[tuple[int, Phrase]]:
        """At least every phrase that is made only of `terms`, with its lesson's number."""

    def named(self, name: str) -> Iterable[int]: ...


class TermScores(NamedTuple):
    """One term of the task, across the lessons."""

    idf: float
    gains: dict[int, float]
    in_headline: set[int]


class KeywordScore(NamedTuple):
    """The parts of one lesson's keyword score."""

    coverage: float
    trigger: float
    context: float
    headline: float
    name: float

    @property
    def score(self) -> float:
        return self.coverage + self.trigger + self.context + self.headline + self.name


class Search:
    """One task against the lessons in `lengths`. No other lesson affects any figure."""

    def __init__(self, query: Query, index: Index, lengths: Mapping[int, int]) -> None:
        self.query = query
        self.lessons = len(lengths)
        self.length = sum(lengths.values())
        self._index, gain = index, gain_function(lengths)
        self.words = {t: _word(t, index.postings(t), lengths, gain) for t in query.spelling}
        self._coverage = _coverage(list(self.words.values()), self.length)
        self._trigger, self._context = _phrase_bonuses(query, index)
        self._headline = _headline_matches(query, self.words, self.lessons)
        self._named = {number for number in index.named(query.name) if number in lengths}

    def scores(self) -> dict[int, float]:
        """The score of every lesson that matches at all."""
        scores = dict(self._coverage)
        special = {*self._trigger, *self._context, *self._headline} & scores.keys()
        scores.update((number, self.match(number).score) for number in special | self._named)
        return scores

    def match(self, number: int) -> KeywordScore:
        return KeywordScore(
            self._coverage.get(number, 0.0),
            self._trigger.get(number, 0.0),
            self._context.get(number, 0.0),
            HEADLINE_BONUS if number in self._headline else 0.0,
            NAME_BONUS if number in self._named else 0.0,
        )

    def matched(self, number: int) -> list[str]:
        """The task's words that the lesson has, best first; stop words only if no others."""
        gains = {t: word.gains[number] for t, word in self.words.items() if number in word.gains}
        telling = [term for term in gains if gains[term]] or list(gains)
        return [self.query.spelling[t] for t in sorted(telling, key=lambda t: -round(gains[t], 6))]

    def triggered(self) -> set[int]:
        """The lessons that the task names, or of which it has a trigger that is not everyday."""
        return _in_full(self._trigger) | self._named

    def triggered_by(self, text: str) -> set[int]:
        """The lessons of which another text has such a trigger."""
        return _in_full(_phrase_bonuses(parse(text), self._index)[0])

    def informative(self) -> set[int]:
        """The lessons that share with the task a word that is not common."""
        telling = (w for t, w in self.words.items() if w.idf and t not in everyday_terms())
        return set().union(*(word.gains for word in telling))

    def unknown(self) -> list[str]:
        """The task's words that no lesson has."""
        return [self.query.spelling[term] for term, word in self.words.items() if not word.gains]


def idf(term: str, having: int, lessons: int) -> float:
    """Softened IDF: 1 for a word that no lesson has, 0 for a stop word."""
    total = lessons + PRIOR_LESSONS
    seen = having + (PRIOR_LESSONS / 2 if term in everyday_terms() else 0)
    if seen > STOP_SHARE * total:
        return 0.0
    return math.pow(math.log((total + 1) / (seen + 0.5)) / math.log((total + 1) / 0.5), 0.75)


def gain_function(lengths: Mapping[int, int]) -> Callable[[int, int], float]:
    """A term's gain, from 0 to 1, from its posting and the lesson's length."""
    mean = max(1.0, sum(lengths.values()) / max(1, len(lengths)))
    k1 = max(LEAST_K1, K1 * math.sqrt(min(1.0, mean / LONG_LESSON)))
    fixed, per_term = k1 * (1 - B), k1 * B / mean

    def gain(posting: int, length: int) -> float:
        count = posting >> 1 & MOST_COUNTED
        saturation = count / (count + fixed + per_term * length)
        return (1 - HEADLINE_SHARE) * saturation + HEADLINE_SHARE * (posting & 1)

    return gain


def unseen_weight(length: int) -> float:
    """What a word that no lesson has counts for. It is less in a small brain."""
    return LEAST_UNSEEN + (1 - LEAST_UNSEEN) * length / (length + HALF_GROWN)


def _word(
    term: str,
    postings: Sequence[int],
    lengths: Mapping[int, int],
    gain: Callable[[int, int], float],
) -> TermScores:
    seen = {number: p for p in postings if (number := p >> NUMBER_SHIFT) in lengths}
    value = idf(term, len(seen), len(lengths))
    gains = {number: value * gain(posting, lengths[number]) for number, posting in seen.items()}
    return TermScores(value, gains, {number for number, posting in seen.items() if posting & 1})


def _coverage(words: list[TermScores], length: int) -> dict[int, float]:
    """Each lesson's coverage of the task."""
    unseen = unseen_weight(length)

    def asked(some: list[TermScores]) -> float:
        return sum(word.idf * (1 if word.gains else unseen) for word in some) + PADDING

    sums: dict[int, float] = {}
    for word in words:
        for number, gain in word.gains.items():
            sums[number] = sums.get(number, 0.0) + gain
    whole = asked(words)
    coverage = {number: total / whole for number, total in sums.items()}
    if len(words) > WINDOW and coverage:
        least = sorted(coverage.values())[-WINDOW_LESSONS:][0]
        best = [number for number, value in coverage.items() if value >= least]
        for start in range(0, len(words) - WINDOW // 2, WINDOW // 2):
            window = words[start : start + WINDOW]
            scale = WINDOW_DISCOUNT / asked(window)
            for number in best:
                part = scale * sum(word.gains.get(number, 0.0) for word in window)
                coverage[number] = max(coverage[number], part)
    return coverage


def _phrase_bonuses(query: Query, index: Index) -> tuple[dict[int, float], dict[int, float]]:
    """The trigger and context bonuses by lesson. They ignore how common a phrase is here."""
    triggers: dict[int, float] = {}
    contexts: dict[int, float] = {}
    for number, phrase in index.phrases(query.places):
        if _are_near(phrase.terms, query.places):
            strength = sum(EVERYDAY_STRENGTH if t in everyday_terms() else 1 for t in phrase.terms)
            best, full = (
                (triggers, TRIGGER_BONUS) if phrase.is_trigger else (contexts, CONTEXT_BONUS)
            )
            best[number] = max(best.get(number, 0.0), full * min(1.0, strength))
    return triggers, contexts


def _in_full(triggers: Mapping[int, float]) -> set[int]:
    return {number for number, bonus in triggers.items() if bonus >= _SPECIFIC * TRIGGER_BONUS}


def _are_near(terms: Sequence[str], places: Mapping[str, list[int]]) -> bool:
    if not all(term in places for term in terms):
        return False
    span = len(terms) + PHRASE_SLACK
    starts = (place for term in terms for place in places[term])
    return any(
        all(any(start <= place < start + span for place in places[term]) for term in terms)
        for start in starts
    )


def _headline_matches(query: Query, words: Mapping[str, TermScores], lessons: int) -> set[int]:
    """Lessons whose headline has every term of a short task, which PADDING would hide."""
    subject = (
        query.subject if query.is_search else [t for t in query.subject if t not in talk_terms()]
    )
    if len(subject) < (1 if query.is_search else 2):
        return set()
    everyday = everyday_terms().issuperset(subject)
    found = set.intersection(*(words[term].in_headline for term in subject))
    if not query.is_search:
        return set() if everyday else found
    if found:
        most = FEW if everyday else lessons if len(subject) > 1 else max(FEW, lessons // 2)
    else:
        found = set.intersection(*(set(words[term].gains) for term in subject))
        most = 0 if everyday else FEW
    return found if len(found) <= most else set()
