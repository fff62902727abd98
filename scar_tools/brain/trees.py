"""One way to read files, from the working copy, the git index or a commit."""

import bisect
import os
import stat
import time
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Protocol

from scar_tools.brain.project import Project
from scar_tools.errors import Malformed, ScarError
from scar_tools.git.repository import BLOBS_AT_ONCE, Git, TreeEntry
from scar_tools.git.worktree import filters_of, smudge_commands, smudged
from scar_tools.limits import SCANNED_BYTES

Key = int | str  # changes whenever the file's content does
_UNFILTERED = (b"---\n", b"---\r\n")  # how a lesson or record starts
_IN_A_ROW = 10  # after so many, the next files are likely to be read too


class Tree(Protocol):
    kind: str  # "work", "index" or "commit"

    def files(self, path: str, skip: Collection[str] = ()) -> dict[str, Key]:
        """Each file at or under `path`, less those in its sub-folders named `skip`."""

    def read(self, path: str, limit: int = SCANNED_BYTES) -> bytes:
        """Raises Malformed for a link, or a file of more than `limit` bytes."""


def _link() -> Malformed:
    return Malformed("symlink", 1, "is a link or a special file", "put the file itself here")


def _too_large(limit: int) -> Malformed:
    return Malformed("too-large", 1, f"is over {limit >> 20} MiB", "shorten it, or split it")


def stat_key(status: os.stat_result, now: int) -> int:
    # A file can change again within the clock tick that it was written in, so such a key
    # includes the time, and never matches. Some file systems tick in whole seconds.
    tick = 20_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_000_000_000
    fresh = now if 0 <= now - status.st_mtime_ns < tick else 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, fresh))


class WorkTree:
    kind = "work"

    def __init__(self, project: Project) -> None:
        self.location = project.location

    def files(self, path: str, skip: Collection[str] = ()) -> dict[str, Key]:
        parts = path.split("/")
        for depth in range(1, len(parts) + 1):  # a link on the way is listed, never followed
            step = "/".join(parts[:depth])
            try:
                status = os.lstat(self.location(step))
            except (FileNotFoundError, NotADirectoryError):
                if step != ".scar":  # a read-only checkout need not have one
                    return {}
            else:
                if stat.S_ISLNK(status.st_mode) or (step == path and stat.S_ISREG(status.st_mode)):
                    return {step: stat_key(status, time.time_ns())}
        found: dict[str, Key] = {}
        self._walk(self.location(path), path, skip, found, time.time_ns())
        return found

    def _walk(
        self, folder: str, path: str, skip: Collection[str], found: dict[str, Key], now: int
    ) -> None:
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except FileNotFoundError:
            return
        except OSError as error:
            raise ScarError(f"could not read the folder {path}: {error.strerror}") from None
        for entry in entries:
            name = f"{path}/{entry.name}"
            if not entry.is_dir(follow_symlinks=False):
                try:
                    found[name] = stat_key(entry.stat(follow_symlinks=False), now)
                except FileNotFoundError:  # another process has just moved it
                    continue
            elif entry.name not in skip:
                self._walk(entry.path, name, (), found, now)

    def folders(self, path: str) -> dict[str, Key]:
        """A key for each entry of a folder, which changes when a file in it comes or goes."""
        now = time.time_ns()
        try:
            with os.scandir(self.location(path)) as listing:
                return {e.name: stat_key(e.stat(follow_symlinks=False), now) for e in listing}
        except OSError:
            return {}

    def read(self, path: str, limit: int = SCANNED_BYTES) -> bytes:
        try:
            status = os.lstat(self.location(path))
            if not stat.S_ISREG(status.st_mode):
                raise _link()
            if status.st_size > limit:
                raise _too_large(limit)
            with open(self.location(path), "rb") as file:
                return file.read()
        except OSError as error:
            raise Malformed("unreadable", 1, f"could not be read: {error.strerror}") from None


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
        self._next, self._in_a_row = 0, 0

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
            raise _link()
        self._read_ahead(path)
        data = self.git.blob(entry.oid, limit)
        if data and not data.startswith(_UNFILTERED) and self._is_filtered(entry.path):
            data = smudged(self.git, entry.path, entry.oid)
        if data is None or len(data) > limit:
            raise _too_large(limit)
        return data

    def _read_ahead(self, path: str) -> None:
        """While files are read in their order, as with no cache, ask git for many at once."""
        place = bisect.bisect_left(self._paths, path)
        self._in_a_row = self._in_a_row + 1 if place == self._next else 0
        self._next = place + 1
        if self._in_a_row % BLOBS_AT_ONCE == _IN_A_ROW:
            entries = map(self._entries.__getitem__, self._paths[place : place + BLOBS_AT_ONCE])
            self.git.read_ahead([entry.oid for entry in entries if entry.mode.startswith("100")])

    @cached_property
    def filters(self) -> dict[str, str]:
        """What `read` depends on besides the blobs: a clone may be unlocked after a first read."""
        return smudge_commands(self.git)

    def _is_filtered(self, path: str) -> bool:
        if self.filters and path not in self._attributes:
            folder = path.rpartition("/")[0]
            paths = (entry.path for entry in self._entries.values())
            beside = (other for other in paths if other.rpartition("/")[0] == folder)
            self._attributes |= filters_of(self.git, beside)
        return self._attributes.get(path) in self.filters
