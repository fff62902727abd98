"""Parsing a task into terms, and the filters on a recall."""

from typing import TYPE_CHECKING, NamedTuple

from scar_tools.recall.document import as_name
from scar_tools.text.ids import slug
from scar_tools.text.terminal import strip_ansi
from scar_tools.text.vocabulary import content, keys, talk_terms
from scar_tools.text.words import words

if TYPE_CHECKING:
    from scar_tools.brain.formats.model import Lesson

LONGEST_QUERY = 2000
# Tags, category, the lesson's globs and its signature's.
Facets = tuple[tuple[str, ...], str, tuple[str, ...], tuple[str, ...]]


class Query(NamedTuple):
    text: str
    name: str  # the text as an id
    spelling: dict[str, str]  # each distinct term in order, with the word that first gave it
    places: dict[str, list[int]]  # each term's positions, not counting stop words
    subject: list[str]  # the task's main terms; empty if it is only conversation
    is_search: bool  # one or two words: someone is looking a lesson up


def parse(task: str) -> Query:
    text = strip_ansi(task[:LONGEST_QUERY])  # colour codes would stick to a pasted error's words
    spelling: dict[str, str] = {}
    places: dict[str, list[int]] = {}
    for place, pieces in enumerate(filter(None, map(content, words(text)))):
        for piece, term in pieces:
            spelling.setdefault(term, piece)
            places.setdefault(term, []).append(place)
    subject = keys(text)
    if talk_terms().issuperset(subject):
        subject = []
    return Query(text, as_name(text), spelling, places, subject, len(text.split()) <= 2)


class Filters(NamedTuple):
    tags: tuple[str, ...] = ()  # a lesson must have them all
    category: str = ""
    path: str = ""  # POSIX, relative to the code's root
    status: str = "active"  # or retired, or all

    @property
    def by_facet(self) -> bool:
        return bool(self.tags or self.category or self.path)

    def admits(self, lesson: Facets) -> bool:
        from scar_tools.text.globs import matches

        tags, category, *globs = lesson
        return (
            all(_spelling(tag) in tags for tag in self.tags)
            and (not self.category or _spelling(self.category) == category)
            and (not self.path or any(matches(self.path, each) for each in globs))
        )


NO_FILTERS = Filters()


def facets(lesson: "Lesson") -> Facets:
    checked = lesson.signature.paths if lesson.signature else ()
    return tuple(map(_spelling, lesson.tags)), _spelling(lesson.category), lesson.paths, checked


def _spelling(name: str) -> str:
    """`Race_Condition` is `race-condition`, but `C++` and `C#` are not `C`."""
    return slug(name.lstrip("#").replace("+", "plus").replace("#", "sharp"))
