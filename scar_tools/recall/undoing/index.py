"""Which records a change may undo, found without reading any of them.

The index is a sorted array. Each entry has a line's checksum above the number of its record.
"""

import os
import time
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.trees import stat_key
from scar_tools.recall.undoing.lines import bare, distinctive
from scar_tools.recall.work import ChangedFile

_NUMBER_BITS = 32


class FixIndex:
    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        self._records, entries = self._load()
        self._entries = memoryview(entries).cast("Q")

    def records_for(self, file: ChangedFile) -> list[str]:
        """The paths of the records whose fix has a line that this change removes or brings back."""
        if not self._entries:
            return []
        removed = set(map(bare, file.removed))
        keys = [_key("", line) for line in removed]
        if any(self._records_with([_key(file.path, "")])):
            lines = removed.union(map(bare, file.added.values())) - {""}
            keys += (_key(file.path, line) for line in lines)
        return sorted(set(self._records_with(keys)))

    def _records_with(self, keys: Iterable[int]) -> Iterator[str]:
        entries = self._entries
        for key in keys:
            at = bisect_left(entries, key << _NUMBER_BITS)
            while at < len(entries) and entries[at] >> _NUMBER_BITS == key:
                yield self._records[entries[at] - (key << _NUMBER_BITS)]
                at += 1

    def _load(self) -> tuple[list[str], bytes]:
        brain = self._brain
        name = f"fix-index-{brain.tree.kind}"
        if brain.tree.kind != "work":
            return brain.cache.value(name, brain.layout.records, self._build)
        # An agent's every edit comes here, so the times of the records' folders stand for their
        # files. Scar, git and most editors replace a file, which changes its folder's time.
        top = brain.project.location(f"{brain.layout.brain}/records")
        stored: Any = brain.cache.load(name, top)
        if not (stored and stored[0] == _times(stored[0])):
            stored = _times([top, *(folder for folder, _, _ in os.walk(top))]), *self._build()
            brain.cache.store(name, top, stored)
        return stored[1], stored[2]

    def _build(self) -> tuple[list[str], bytes]:
        from array import array

        brain = self._brain
        keys = brain.each("keys", None, brain.layout.records, self._keys_of)
        records = [path for path in keys if keys[path]]
        entries = (key << _NUMBER_BITS | n for n, path in enumerate(records) for key in keys[path])
        return records, array("Q", sorted(entries)).tobytes()

    def _keys_of(self, record: str) -> list[int]:
        """A distinctive line that a fix put in is known in any file, so that it may move."""
        from scar_tools.recall.undoing.fixes import fixes_in

        keys = set()
        for edit in (edit for fix in fixes_in(self._brain, record) for edit in fix.edits):
            keys.add(_key(edit.path, ""))
            keys.update(_key("", line.key) for line in edit.put if distinctive(line.text))
            lines = [*edit.put, *edit.took]
            lines = [line for line in lines if line.key.strip("()[]}")] or lines
            keys.update(_key(edit.path, line.key) for line in lines)
        return list(keys)


def _key(path: str, line: str) -> int:
    return zlib.crc32(f"{path}\n{line}".encode("utf-8", "replace"))


def _times(folders: Iterable[str]) -> dict[str, int]:
    now = time.time_ns()
    return {each: os.path.isdir(each) and stat_key(os.stat(each), now) for each in folders}
