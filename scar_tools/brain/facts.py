"""What checks across files need to know of each one. Small enough to cache thousands."""

from typing import NamedTuple

Problem = tuple[str, int, str, str, str]  # a Finding as a plain tuple, which the cache can hold


class LessonFacts(NamedTuple):
    id: str
    path: str
    is_rule: bool = False
    readable: bool = False
    public: bool = False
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

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)


class RecordFacts(NamedTuple):
    id: str
    path: str
    readable: bool = False
    complete: bool = False
    date: str = ""
    scope: str = ""
    private_terms: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    lines: tuple[tuple[str, int], ...] = ()
    problems: tuple[Problem, ...] = ()

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)
