"""One way to read files, from the working copy, the git index or a commit."""

import os
import stat
import time
from collections.abc import Collection, Mapping
from typing import Protocol

from scar_tools.brain.project import Project
from scar_tools.errors import Malformed, ScarError
from scar_tools.files import entries
from scar_tools.limits import SCANNED_BYTES

Key = int | str  # changes whenever the file's content does


class Tree(Protocol):
    kind: str  # "work", "index" or "commit"

    @property
    def filters(self) -> Mapping[str, str]:
        """What `read` depends on besides the files' keys."""

    def files(self, path: str, skip: Collection[str] = ()) -> dict[str, Key]:
        """Each file at or under `path`, less those in its sub-folders named `skip`."""

    def read(self, path: str, limit: int = SCANNED_BYTES) -> bytes:
        """Raises Malformed for a link, or a file of more than `limit` bytes."""


def not_a_file() -> Malformed:
    return Malformed("symlink", 1, "is a link or a special file", "put the file itself here")


def too_large(limit: int) -> Malformed:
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
        self.filters: Mapping[str, str] = {}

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
            for entry in entries(folder):
                name = f"{path}/{entry.name}"
                if not entry.is_dir(follow_symlinks=False):
                    try:
                        found[name] = stat_key(entry.stat(follow_symlinks=False), now)
                    except FileNotFoundError:  # another process has just moved it
                        continue
                elif entry.name not in skip:
                    self._walk(os.path.join(folder, entry.name), name, (), found, now)
        except FileNotFoundError:
            return
        except OSError as error:
            raise ScarError(f"could not read the folder {path}: {error.strerror}") from None

    def folders(self, path: str) -> dict[str, Key]:
        """A key for each entry of a folder, which changes when a file in it comes or goes."""
        now = time.time_ns()
        try:
            listing = entries(self.location(path))
            return {e.name: stat_key(e.stat(follow_symlinks=False), now) for e in listing}
        except OSError:
            return {}

    def read(self, path: str, limit: int = SCANNED_BYTES) -> bytes:
        try:
            status = os.lstat(location := self.location(path))
            if not stat.S_ISREG(status.st_mode):
                raise not_a_file()
            if status.st_size > limit:
                raise too_large(limit)
            with open(location, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise Malformed("unreadable", 1, f"could not be read: {error.strerror}") from None
