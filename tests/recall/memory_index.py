"""A keyword index with no store, for scoring many small brains."""

from collections.abc import Iterable, Sequence

from scar_tools.brain.formats.model import Lesson
from scar_tools.recall.document import NUMBER_SHIFT, Phrase, analyse, names


class MemoryIndex:
    """An index in memory. Lessons are numbered by their position in the list."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.lengths: dict[int, int] = {}
        self.terms: dict[str, list[int]] = {}
        self.all_phrases: list[tuple[int, Phrase]] = []
        self.names: dict[str, list[int]] = {}
        for number, lesson in enumerate(lessons):
            document = analyse(lesson)
            self.lengths[number] = document.length
            for term, entry in document.entries.items():
                self.terms.setdefault(term, []).append(number << NUMBER_SHIFT | entry)
            self.all_phrases += [(number, phrase) for phrase in document.phrases]
            for name in names(lesson):
                self.names.setdefault(name, []).append(number)

    def postings(self, term: str) -> Sequence[int]:
        return self.terms.get(term, ())

    def phrases(self, terms: Iterable[str]) -> Iterable[tuple[int, Phrase]]:
        wanted = set(terms)
        return [
            (number, phrase) for number, phrase in self.all_phrases if phrase.terms[0] in wanted
        ]

    def named(self, name: str) -> Iterable[int]:
        return self.names.get(name, ())
