"""Bringing the stored index up to date with the working copy, a changed file at a time."""

from array import array
from collections import defaultdict
from typing import Any, NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.formats.model import Lesson
from scar_tools.cores import spread
from scar_tools.progress import progress
from scar_tools.recall.answer import card
from scar_tools.recall.document import (
    NUMBER_SHIFT,
    LessonTerms,
    analyse,
    lesson_terms,
    names,
    passages,
)
from scar_tools.recall.index import IndexedLesson, unpack
from scar_tools.recall.query import Facets, facets
from scar_tools.recall.stale import named_files
from scar_tools.recall.store import Store


def update(store: Store, brain: Brain, stamp: int) -> None:
    with store.transaction(write=True):
        if store.get("stamp") == stamp:  # another process got here first
            return
        wanted = {facts.path: brain.layout.lessons[facts.path] for facts in brain.lessons.values()}
        change = _Change(store)
        for path in [path for path, (_, key) in change.files.items() if wanted.get(path) != key]:
            change.remove(path)
        new = [path for path in wanted if path not in change.files]
        read = brain.reader.with_lessons(brain.reader.lesson, new)
        lessons = [lesson for lesson, _ in read if lesson]
        for entry in progress(spread(_entry, lessons), "Indexing", len(lessons)):
            change.add(entry, wanted[entry.path])
        change.save()
        store.put([("problems", [finding[:] for finding in brain.unreadable()]), ("stamp", stamp)])


class _Entry(NamedTuple):
    """What the index keeps of one lesson, less its number."""

    path: str
    row: tuple[Any, ...]
    facets: Facets
    is_checked: bool
    card: tuple[Any, ...]
    terms: LessonTerms
    listed: list[tuple[str, tuple[Any, ...]]]  # an item for each list of names or phrases


def _entry(lesson: Lesson) -> _Entry:
    document = analyse(lesson)
    listed: list[tuple[str, tuple[Any, ...]]] = [(f"name:{name}", ()) for name in names(lesson)]
    return _Entry(
        lesson.path,
        IndexedLesson(lesson.id, document.length, lesson.status, digest(passages(lesson)))[:],
        facets(lesson),
        bool(lesson.signature),
        card(lesson)._replace(files=named_files(lesson))[:],
        lesson_terms(lesson, document),
        listed + [(f"phrase:{phrase.terms[0]}", phrase[:]) for phrase in document.phrases],
    )


class _Change:
    """Gathers additions and removals, so that each list is rewritten once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.files: dict[str, tuple[int, Any]] = store.get("files", {})
        self._roster: dict[int, Any] = store.get("roster", {})
        self._facets: dict[int, Any] = store.get("facets", {})
        self._checked: set[int] = store.get("checked", set())
        self._next = max(self._roster, default=0) + 1
        self._gone: set[int] = set()
        self._was_empty = not self.files
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._listed: defaultdict[str, list[Any]] = defaultdict(list)

    def remove(self, path: str) -> None:
        number = self.files.pop(path)[0]
        del self._roster[number], self._facets[number]
        self._gone.add(number)
        self._checked.discard(number)
        for term in self._store.need(f"terms:{number}")[0]:
            self._postings.setdefault(term, array("I"))
        for key in self._store.need(f"keys:{number}"):
            self._listed.setdefault(key, [])
        self._store.remove(f"{name}:{number}" for name in ("card", "terms", "keys"))

    def add(self, entry: _Entry, file_key: Any) -> None:
        number, self._next = self._next, self._next + 1
        base, postings = number << NUMBER_SHIFT, self._postings
        for term, counted in entry.terms.entries.items():
            postings[term].append(base | counted)
        for key, item in entry.listed:
            self._listed[key].append((number, *item))
        own = {"card": entry.card, "terms": entry.terms[:], "keys": [k for k, _ in entry.listed]}
        self._store.put((f"{name}:{number}", value) for name, value in own.items())
        self.files[entry.path] = number, file_key
        self._roster[number], self._facets[number] = entry.row, entry.facets
        if entry.is_checked:
            self._checked.add(number)

    def save(self) -> None:
        lists: dict[str, bytes | list[Any]] = {}
        for key, added in sorted(self._listed.items()):
            lists[key] = [item for item in self._stored(key) if item[0] not in self._gone] + added
        for term in sorted(self._postings):
            kept = b""
            if stored := self._stored(key := f"term:{term}"):
                left = [p for p in unpack(stored) if p >> NUMBER_SHIFT not in self._gone]
                kept = array("I", left).tobytes()
            lists[key] = kept + self._postings[term].tobytes()
        self._store.put((key, items) for key, items in lists.items() if items)
        self._store.remove(key for key, items in lists.items() if not items)
        paths = {number: globs for number, (_, _, globs, _) in self._facets.items() if globs}
        self._store.put([("files", self.files), ("roster", self._roster)])
        self._store.put([("facets", self._facets), ("paths", paths), ("checked", self._checked)])

    def _stored(self, key: str) -> Any:
        return () if self._was_empty else self._store.get(key, ())
