"""How well changed code matches each lesson, on a scale that the brain's size does not move.

The code is read a passage at a time, so that the one place that matters is not lost in a long
change. Rare terms pick a shortlist, and only those lessons are scored in full.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from scar_tools.recall import keywords
from scar_tools.recall.document import NUMBER_SHIFT
from scar_tools.recall.index import LessonIndex
from scar_tools.recall.work import Passage
from scar_tools.text.vocabulary import content
from scar_tools.text.words import words

SHORTLIST = 16
# passage = sum(idf^2 * gain) / (sum(idf^2) + PASSAGE_PADDING)^PASSAGE_POWER, over its terms
PASSAGE_PADDING = 3.0  # so that one chance word is no match
PASSAGE_POWER = 0.75
# subject = sum(idf of the subject's terms that the code has) / (sum(idf of all) + SUBJECT_PADDING)
SUBJECT_PADDING = 1.0
_MOST_POSTINGS = 5000  # that are read to pick the shortlist


class CodeMatch(NamedTuple):
    """The parts of one lesson's match with a change."""

    passage: float = 0.0  # how much of its best passage the lesson covers
    change: float = 0.0  # the mean of that over all the passages
    subject: float = 0.0  # the most of the lesson's title and tags that one passage has
    whole_subject: float = 0.0  # the share of them that the task and the whole change have
    quoted: float = 0.0  # from 0 to 1, by how many of its word pairs one passage has verbatim


class CodeSearch:
    """Passages against the lessons in `lengths`. No withheld lesson affects any figure.

    The lessons in `wanted` are scored even if they miss the shortlist.
    """

    def __init__(
        self,
        passages: list[Passage],
        task_terms: Collection[str],
        index: LessonIndex,
        lengths: Mapping[int, int],
        wanted: Iterable[int],
    ) -> None:
        self._passages, self._lengths = passages, lengths
        self._gain = keywords.gain_function(lengths)
        self._spelling: dict[str, str] = {}
        self._word_terms: dict[str, Collection[str]] = {}
        texts = [words("\n".join(line for _, line in passage.lines)) for passage in passages]
        in_lines = list(map(self._read, texts))
        in_paths = [self._read(words(" ".join(p.path.split("/")[-2:]))) for p in passages]
        self._terms = list(map(set.union, in_lines, in_paths))
        self._only_in_paths = set().union(*in_paths).difference(*in_lines)
        self._texts = [f" {' '.join(text)} ".lower() for text in texts]
        self._whole_text = "\n".join(self._texts)
        postings = index.served_postings(self._spelling)
        numbers = {*self._shortlist(postings), *wanted}
        self._lessons = {number: index.terms(number) for number in numbers}
        self._everything = {*self._spelling, *task_terms}
        subjects = {term for number in numbers for term in self._subject(number)}
        postings |= index.served_postings(subjects - postings.keys())
        self._idf = {t: keywords.idf(t, len(p), len(lengths)) for t, p in postings.items()}
        self._scales = [
            (sum(self._idf[term] ** 2 for term in terms) + PASSAGE_PADDING) ** -PASSAGE_POWER
            for terms in self._terms
        ]
        self.matches = {number: self._match(number) for number in numbers}

    def _read(self, text: list[str]) -> set[str]:
        """The terms of a text. Each word is split and stemmed once, however often it comes."""
        found = dict.fromkeys(text)
        for word in [word for word in found if word not in self._word_terms]:
            pieces = {term: piece for piece, term in content(word) if not term.isdigit()}
            self._word_terms[word] = pieces
            self._spelling.update(pieces)
        return set().union(*map(self._word_terms.__getitem__, found))

    def _shortlist(self, postings: Mapping[str, Collection[int]]) -> list[int]:
        lengths = self._lengths
        if len(lengths) <= SHORTLIST:
            return list(lengths)
        uses = Counter(term for terms in self._terms for term in terms)
        sums: dict[int, float] = defaultdict(float)
        room = _MOST_POSTINGS
        for term in sorted(postings, key=lambda term: (len(postings[term]), term)):
            if (room := room - len(postings[term])) < 0 and sums:
                break
            value = keywords.idf(term, len(postings[term]), len(lengths)) ** 2 * uses[term] ** 0.5
            by_headline = value, 2 * value
            for posting in postings[term]:
                sums[posting >> NUMBER_SHIFT] += by_headline[posting & 1]
        mean = sum(lengths.values()) / len(lengths)
        ranks = {n: total / (lengths[n] + mean) ** 0.5 for n, total in sums.items() if n in lengths}
        return heapq.nlargest(SHORTLIST, ranks, key=ranks.__getitem__)

    def _gains(self, number: int) -> dict[str, float]:
        """What each term of the change adds for one lesson. Squaring favours rare terms."""
        entries, length = self._lessons[number].entries, self._lengths[number]
        shared = entries.keys() & self._spelling.keys()
        return {t: self._idf[t] ** 2 * self._gain(entries[t], length) for t in shared}

    def _coverage(self, gains: dict[str, float]) -> list[float]:
        shared = set(gains)
        return [
            scale * sum(map(gains.__getitem__, terms & shared))
            for terms, scale in zip(self._terms, self._scales, strict=True)
        ]

    def _subject(self, number: int) -> set[str]:
        """A lesson's subject; empty if the work has none of it, which spares looking it up."""
        subject = self._lessons[number].subject
        return set() if self._everything.isdisjoint(subject) else set(subject)

    def _match(self, number: int) -> CodeMatch:
        gains, subject = self._gains(number), self._subject(number)
        coverage, share = self._coverage(gains), self._path_discount(gains)
        pairs = [f" {pair} " for pair in self._lessons[number].pairs]
        pairs = [pair for pair in pairs if pair in self._whole_text]
        quoted = max(sum(pair in text for pair in pairs) for text in self._texts) if pairs else 0
        idf = self._idf.__getitem__
        whole = sum(map(idf, subject)) + SUBJECT_PADDING
        return CodeMatch(
            share * max(coverage),
            share * sum(coverage) / len(coverage),
            share * max(sum(map(idf, subject & terms)) for terms in self._terms) / whole,
            share * sum(map(idf, subject & self._everything)) / whole,
            quoted / (quoted + 1),
        )

    def _path_discount(self, gains: dict[str, float]) -> float:
        """Paths add at most what the lines give, so a file that a lesson mentions is no match."""
        by_paths = sum(gain for term, gain in gains.items() if term in self._only_in_paths)
        by_lines = sum(gain for term, gain in gains.items() if term not in self._only_in_paths)
        return 2 * by_lines / (by_lines + by_paths) if by_paths > by_lines else 1.0

    def explain(self, number: int) -> tuple[list[str], str, int]:
        """The words that the best passage shares with a lesson, and its best line's place.

        The path is empty and the line 0 if no added line has any of those words.
        """
        gains = self._gains(number) if number in self._lessons else {}
        coverage = self._coverage(gains)
        best = coverage.index(max(coverage))
        shared = sorted(self._terms[best] & gains.keys(), key=lambda t: (-round(gains[t], 6), t))
        path, lines = self._passages[best]
        scored = [
            (round(sum(gains.get(term, 0.0) for term in self._read(words(text))), 6), -line)
            for line, text in lines
            if line
        ]
        value, line = max(scored, default=(0.0, 0))
        matched = [self._spelling[term] for term in shared if gains[term]]
        return (matched, path, -line) if value else (matched, "", 0)
