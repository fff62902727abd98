"""The stored keyword index.

It holds counts and no weights, so one lesson's edit touches only that lesson's terms.

    stamp        a checksum of the listing that the rest was made from
    roster       for each lesson's number, its IndexedLesson
    files        for each indexed path, its number and the file's key
    facets       for each number, what the filters read
    problems     the files that could not be read
    paths        for each number whose lesson has `paths`, those globs
    checked      the numbers of the lessons that have a signature
    card:N       a lesson's text
    terms:N      its LessonTerms
    keys:N       the other keys that mention it
    term:T       postings, as an array of unsigned 32-bit numbers
    phrase:T     (number, terms, is_trigger) for the phrases that start with T
    name:NAME    (number,) for the lessons that have the exact name NAME
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from scar_tools.recall.answer import Card
from scar_tools.recall.document import NUMBER_SHIFT, LessonTerms, Phrase
from scar_tools.recall.keywords import Index
from scar_tools.recall.query import Facets
from scar_tools.recall.store import Store


class IndexedLesson(NamedTuple):
    """What each search needs of every lesson. The stored roster has these as plain tuples."""

    id: str
    length: int
    status: str
    text_digest: int  # of what the encoder reads


class LessonIndex(Index, Protocol):
    """All that a recall asks of an index. Lessons are known by their numbers."""

    def served_postings(self, terms: Iterable[str]) -> dict[str, Sequence[int]]:
        """Each term's postings, without those of withheld lessons."""

    def terms(self, number: int) -> LessonTerms: ...

    def checked(self) -> set[int]: ...

    def paths(self) -> dict[int, tuple[str, ...]]: ...

    def facets(self) -> dict[int, Facets]: ...

    def card(self, number: int) -> Card:
        """The lesson's card, with no evidence."""


def unpack(postings: bytes) -> Sequence[int]:
    return memoryview(postings).cast("I")


class StoredIndex:
    """The index in SQLite. Use it inside one transaction of the store."""

    def __init__(self, store: Store, served: Container[int] | None = None) -> None:
        """`served` has the numbers of the lessons that may be seen here, unless all may."""
        self._store = store
        self._served = served

    def postings(self, term: str) -> Sequence[int]:
        return unpack(self._store.get(f"term:{term}", b""))

    def served_postings(self, terms: Iterable[str]) -> dict[str, Sequence[int]]:
        keys = {term: f"term:{term}" for term in terms}
        stored = self._store.get_many(keys.values())
        found = {term: unpack(stored.get(key, b"")) for term, key in keys.items()}
        if (served := self._served) is None:
            return found
        return {t: [p for p in each if p >> NUMBER_SHIFT in served] for t, each in found.items()}

    def terms(self, number: int) -> LessonTerms:
        return LessonTerms._make(self._store.need(f"terms:{number}"))

    def checked(self) -> set[int]:
        found: set[int] = self._store.need("checked")
        return found

    def paths(self) -> dict[int, tuple[str, ...]]:
        found: dict[int, tuple[str, ...]] = self._store.need("paths")
        return found

    def facets(self) -> dict[int, Facets]:
        found: dict[int, Facets] = self._store.need("facets")
        return found

    def phrases(self, terms: Iterable[str]) -> Iterator[tuple[int, Phrase]]:
        present = set(terms)
        for term in present:
            for number, words, is_trigger in self._store.get(f"phrase:{term}", ()):
                if present.issuperset(words):
                    yield number, Phrase(words, is_trigger)

    def named(self, name: str) -> list[int]:
        return [number for (number,) in self._store.get(f"name:{name}", ())]

    def card(self, number: int) -> Card:
        return Card._make(self._store.need(f"card:{number}"))
