"""Bringing the stored index up to date with the working copy, a changed file at a time."""

from collections import defaultdict
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.formats.model import Lesson
from scar_tools.progress import progress
from scar_tools.recall.answer import card
from scar_tools.recall.document import NUMBER_SHIFT, analyse, names, passages
from scar_tools.recall.index import IndexedLesson
from scar_tools.recall.query import facets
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
        self._next = max(self._roster, default=0) + 1
        self._gone: set[int] = set()
        self._added: defaultdict[str, list[Any]] = defaultdict(list)

    def remove(self, path: str) -> None:
        number = self.files.pop(path)[0]
        del self._roster[number], self._facets[number]
        self._gone.add(number)
        for key in self._store.need(f"keys:{number}").split("\0"):
            self._added.setdefault(key, [])
        self._store.remove([f"card:{number}", f"keys:{number}"])

    def add(self, lesson: Lesson, file_key: Any) -> None:
        number, self._next = self._next, self._next + 1
        document = analyse(lesson)
        base = number << NUMBER_SHIFT
        items: list[tuple[str, Any]] = [
            (f"term:{t}", base | e) for t, e in document.entries.items()
        ]
        items += [(f"phrase:{phrase.terms[0]}", (number, *phrase)) for phrase in document.phrases]
        items += [(f"name:{name}", (number,)) for name in names(lesson)]
        for key, item in items:
            self._added[key].append(item)
        keys = "\0".join([key for key, _ in items])
        text = card(lesson)[:]
        self._store.put([(f"card:{number}", text), (f"keys:{number}", keys)])
        self.files[lesson.path] = number, file_key
        entry = IndexedLesson(lesson.id, document.length, lesson.status, digest(passages(lesson)))
        self._roster[number] = entry[:]
        self._facets[number] = facets(lesson)

    def save(self) -> None:
        lists = {key: self._remaining(key) + items for key, items in sorted(self._added.items())}
        self._store.put((key, items) for key, items in lists.items() if items)
        self._store.remove(key for key, items in lists.items() if not items)
        self._store.put([("files", self.files), ("roster", self._roster), ("facets", self._facets)])

    def _remaining(self, key: str) -> list[Any]:
        items = self._store.get(key, [])
        if key.startswith("term:"):
            return [posting for posting in items if posting >> NUMBER_SHIFT not in self._gone]
        return [item for item in items if item[0] not in self._gone]
