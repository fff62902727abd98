"""Reading a brain's files from the git index or a commit."""

import bisect
from collections.abc import Collection, Iterable
from functools import cached_property

from scar_tools.brain.trees import Key, not_a_file, too_large
from scar_tools.git.repository import BLOBS_AT_ONCE, Git, TreeEntry
from scar_tools.git.worktree import filters_of, smudge_commands, smudged
from scar_tools.limits import SCANNED_BYTES

_UNFILTERED = (b"---\n", b"---\r\n")  # how a lesson or record starts
_IN_A_ROW = 4  # after so many, the next files are likely to be read too


class GitTree:
    """The files under `paths` in the index or, given one, in a commit."""

    def __init__(self, git: Git, paths: Iterable[str], commit: str = "") -> None:
        self.kind = "commit" if commit else "index"
        self.git = git
        self.commit = commit
        full = [git.prefix + path for path in paths]
        entries = git.committed(commit, full) if commit else git.staged(full)
        cut = len(git.prefix)
        self._entries: dict[str, TreeEntry] = {entry.path[cut:]: entry for entry in entries}
        self._paths = sorted(self._entries)
        self._attributes: dict[str, str] = {}
        self._next, self._in_a_row, self._ahead = 0, 0, range(0)

    def files(self, path: str, skip: Collection[str] = ()) -> dict[str, Key]:
        # "0" sorts right after "/", so "x/" and "x0" bound the sorted paths under x.
        inner = [f"{path}/{name}{end}" for name in skip for end in "/0"]
        edges = [bisect.bisect_left(self._paths, edge) for edge in (f"{path}/", f"{path}0", *inner)]
        edges.sort()
        names = [path] if path in self._entries else []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            names += self._paths[start:end]
        return {name: (entry := self._entries[name]).mode + entry.oid for name in names}

    def read(self, path: str, limit: int = SCANNED_BYTES) -> bytes:
        entry = self._entries[path]
        if not entry.mode.startswith("100"):
            raise not_a_file()
        self._read_ahead(path)
        data = self.git.blob(entry.oid, limit)
        if data and not data.startswith(_UNFILTERED) and self._is_filtered(entry.path):
            data = smudged(self.git, entry.path, entry.oid)
        if data is None or len(data) > limit:
            raise too_large(limit)
        return data

    def _read_ahead(self, path: str) -> None:
        """While files are read in their order, as with no cache, ask git for many at once."""
        place = bisect.bisect_left(self._paths, path)
        self._in_a_row = self._in_a_row + 1 if place == self._next else 0
        self._next = place + 1
        if self._in_a_row >= _IN_A_ROW and place not in self._ahead:
            self._ahead = range(place, place + min(2 * self._in_a_row, BLOBS_AT_ONCE))
            entries = map(self._entries.__getitem__, self._paths[place : self._ahead.stop])
            self.git.read_ahead([entry.oid for entry in entries if entry.mode.startswith("100")])

    @cached_property
    def filters(self) -> dict[str, str]:
        """A clone may be unlocked after a first read, which changes what `read` gives."""
        return smudge_commands(self.git)

    def _is_filtered(self, path: str) -> bool:
        if self.filters and path not in self._attributes:
            folder = path.rpartition("/")[0]
            paths = (entry.path for entry in self._entries.values())
            beside = (other for other in paths if other.rpartition("/")[0] == folder)
            self._attributes |= filters_of(self.git, beside)
        return self._attributes.get(path) in self.filters
