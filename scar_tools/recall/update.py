"""Bringing the stored index up to date with the working copy, a changed file at a time."""

from array import array
from collections import defaultdict
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.formats.model import Lesson
from scar_tools.progress import progress
from scar_tools.recall.answer import card
from scar_tools.recall.document import NUMBER_SHIFT, analyse, names, passages
from scar_tools.recall.index import IndexedLesson, unpack
from scar_tools.recall.query import facets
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
        for path in progress([path for path in wanted if path not in change.files], "Indexing"):
            if lesson := brain.reader.lesson(path)[0]:
                change.add(lesson, wanted[path])
        change.save()
        store.put([("problems", [finding[:] for finding in brain.unreadable()]), ("stamp", stamp)])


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
        self._added: defaultdict[str, list[Any]] = defaultdict(list)

    def remove(self, path: str) -> None:
        number = self.files.pop(path)[0]
        del self._roster[number], self._facets[number]
        self._gone.add(number)
        self._checked.discard(number)
        terms = [f"term:{term}" for term in self._store.need(f"terms:{number}")[0]]
        for key in (*terms, *self._store.need(f"keys:{number}")):
            self._added.setdefault(key, [])
        self._store.remove(f"{name}:{number}" for name in ("card", "terms", "keys"))

    def add(self, lesson: Lesson, file_key: Any) -> None:
        number, self._next = self._next, self._next + 1
        document = analyse(lesson)
        base = number << NUMBER_SHIFT
        for term, entry in document.entries.items():
            self._added[f"term:{term}"].append(base | entry)
        items: list[tuple[str, Any]] = [(f"name:{name}", (number,)) for name in names(lesson)]
        items += [(f"phrase:{phrase.terms[0]}", (number, *phrase)) for phrase in document.phrases]
        for key, item in items:
            self._added[key].append(item)
        own = {
            "card": card(lesson)._replace(files=named_files(lesson))[:],
            "terms": (document.entries, document.subject, document.pairs),
            "keys": [key for key, _ in items],
        }
        self._store.put((f"{name}:{number}", value) for name, value in own.items())
        self.files[lesson.path] = number, file_key
        row = IndexedLesson(lesson.id, document.length, lesson.status, digest(passages(lesson)))
        self._roster[number] = row[:]
        self._facets[number] = facets(lesson)
        if lesson.signature:
            self._checked.add(number)

    def save(self) -> None:
        lists = {key: self._updated(key, items) for key, items in sorted(self._added.items())}
        self._store.put((key, items) for key, items in lists.items() if items)
        self._store.remove(key for key, items in lists.items() if not items)
        paths = {number: globs for number, (_, _, globs, _) in self._facets.items() if globs}
        self._store.put([("files", self.files), ("roster", self._roster)])
        self._store.put([("facets", self._facets), ("paths", paths), ("checked", self._checked)])

    def _updated(self, key: str, added: list[Any]) -> bytes | list[Any]:
        if not key.startswith("term:"):
            return [item for item in self._store.get(key, []) if item[0] not in self._gone] + added
        postings = unpack(self._store.get(key, b""))
        kept = [posting for posting in postings if posting >> NUMBER_SHIFT not in self._gone]
        return array("I", kept + added).tobytes()
