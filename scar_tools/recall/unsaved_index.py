"""A keyword index for one recall, as in a review with no cache. It takes half as long to make."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from scar_tools.brain.formats.model import Lesson
from scar_tools.recall.answer import Card, card
from scar_tools.recall.document import (
    NUMBER_SHIFT,
    LessonTerms,
    Phrase,
    analyse,
    lesson_terms,
    names,
)
from scar_tools.recall.index import IndexedLesson
from scar_tools.recall.query import Facets, facets
from scar_tools.recall.stale import named_files


class UnsavedIndex:
    """Only the terms that are asked for get postings, and only the lessons that match a card."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._lessons = dict(enumerate(lessons, 1))
        self._counts = {number: analyse(lesson) for number, lesson in self._lessons.items()}
        self.roster = {
            number: IndexedLesson(lesson.id, self._counts[number].length, lesson.status, 0)
            for number, lesson in self._lessons.items()
        }

    def postings(self, term: str) -> Sequence[int]:
        found = ((number, counts.entries.get(term)) for number, counts in self._counts.items())
        return [number << NUMBER_SHIFT | entry for number, entry in found if entry]

    def served_postings(self, terms: Iterable[str]) -> dict[str, Sequence[int]]:
        wanted, found = dict.fromkeys(terms).keys(), defaultdict(list)
        for number, counts in self._counts.items():
            for term in counts.entries.keys() & wanted:
                found[term].append(number << NUMBER_SHIFT | counts.entries[term])
        return {term: found[term] for term in wanted}

    def terms(self, number: int) -> LessonTerms:
        return lesson_terms(self._lessons[number], self._counts[number])

    def checked(self) -> set[int]:
        return {number for number, lesson in self._lessons.items() if lesson.signature}

    def paths(self) -> dict[int, tuple[str, ...]]:
        return {number: lesson.paths for number, lesson in self._lessons.items() if lesson.paths}

    def facets(self) -> dict[int, Facets]:
        return {number: facets(lesson) for number, lesson in self._lessons.items()}

    def phrases(self, terms: Iterable[str]) -> Iterator[tuple[int, Phrase]]:
        present = set(terms)
        for number, counts in self._counts.items():
            yield from ((number, one) for one in counts.phrases if present.issuperset(one.terms))

    def named(self, name: str) -> list[int]:
        return [number for number, lesson in self._lessons.items() if name in names(lesson)]

    def card(self, number: int) -> Card:
        return card(lesson := self._lessons[number])._replace(files=named_files(lesson))
