"""Narrowing a recall to some of the lessons."""

from typing import NamedTuple

from scar_tools.brain.model import Lesson
from scar_tools.text.ids import slug

# Tags, category, the lesson's globs and its signature's.
Facets = tuple[tuple[str, ...], str, tuple[str, ...], tuple[str, ...]]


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


def facets(lesson: Lesson) -> Facets:
    checked = lesson.signature.paths if lesson.signature else ()
    return tuple(map(_spelling, lesson.tags)), _spelling(lesson.category), lesson.paths, checked


def _spelling(name: str) -> str:
    """`Race_Condition` is `race-condition`, but `C++` and `C#` are not `C`."""
    return slug(name.lstrip("#").replace("+", "plus").replace("#", "sharp"))
