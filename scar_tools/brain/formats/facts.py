"""What the cache keeps of each lesson and record. A hook needs no more of most of them."""

from typing import NamedTuple

# A Finding as a plain tuple, which the cache can hold. Read it with `Finding(*problem)`.
Problem = tuple[str, int, str, str, str, str, str, tuple[str, ...]]


class LessonFacts(NamedTuple):
    """The part of a lesson that checks across files need, small enough to cache."""

    id: str
    path: str
    is_rule: bool = False
    readable: bool = False
    public: bool = False
    shared: bool = False
    kind: str = "lesson"
    origin: str = ""
    status: str = ""
    scope: str = ""
    declared: int | None = None
    has_signature: bool = False
    proven: bool = False
    overridden: bool = False
    records: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    lines: tuple[tuple[str, int], ...] = ()
    problems: tuple[Problem, ...] = ()
    counts: tuple[tuple[str, int], ...] = ()  # an included lesson's evidence at its source
    checksum: str = ""  # of an included lesson's file
    unpublished: tuple[int, ...] = ()  # where its text has the values that are never published

    @property
    def included(self) -> str:
        """The name of the included brain that it is from; empty for a brain's own."""
        return self.id.rpartition("/")[0]

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)


class RecordFacts(NamedTuple):
    """The part of a record that checks across files need, small enough to cache."""

    id: str
    path: str
    readable: bool = False
    complete: bool = False
    date: str = ""
    scope: str = ""
    private_terms: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    supports: tuple[str, ...] = ()
    lines: tuple[tuple[str, int], ...] = ()
    problems: tuple[Problem, ...] = ()

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)
