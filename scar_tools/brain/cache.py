"""The cache. Every value in it can be computed again.

Each value is one file, replaced whole and checksummed, so readers never wait on a lock and a
kill or a bad disk cannot give a wrong answer. Where the folder cannot be written, nothing is kept.
"""

import contextlib
import functools
import marshal
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import scar_tools
from scar_tools.brain.private_state import make_state_folder, worktree_folder
from scar_tools.errors import ScarError
from scar_tools.files import entries, write_atomically

T = TypeVar("T")
Run = Callable[[Callable[[str], T], list[str]], Iterable[T]]  # `map`, or what does its job faster
_INSTALLS_KEPT = 3  # pre-commit's copy of Scar and the one on PATH share the folder


def digest(value: Any) -> int:
    """A checksum of plain data that is the same in every process."""
    data = marshal.dumps(value, 2)  # later versions depend on reference counts
    return zlib.crc32(data) << 32 | zlib.adler32(data)


@functools.cache
def _code_stamp() -> int:
    """Changes with the installed code, even between two revisions of one version."""
    folder = scar_tools.__path__[0]
    try:  # an installer lists each file's hash, which is quicker to read than their times
        with open(f"{folder}-{scar_tools.__version__}.dist-info/RECORD", "rb") as file:
            return digest((sys.version, file.read()))
    except OSError:  # a checkout
        return digest((scar_tools.__version__, sys.version, sorted(_sources(folder))))


def _sources(folder: str) -> Iterator[tuple[str, int, int]]:
    """The name, size and time of each module below `folder`."""
    for entry in entries(folder):
        if entry.name.endswith(".py"):
            status = entry.stat()
            yield entry.name, status.st_size, status.st_mtime_ns
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _sources(f"{folder}/{entry.name}")


class Cache:
    def __init__(self, root: str) -> None:
        self.folder = worktree_folder(root, "cache")
        self._memos: dict[tuple[str, int, bool], dict[str, tuple[Any, Any]]] = {}

    @functools.cached_property
    def _prefix(self) -> str:
        try:
            # The inode ties the files to this folder: a cache that came with a clone is not read.
            inode = os.stat(make_state_folder(self.folder)).st_ino
        except (OSError, ScarError):
            return ""
        return os.path.join(self.folder, f"{digest((_code_stamp(), inode)):016x}-")

    def file(self, name: str) -> str | None:
        """A path for a cache file of the caller's own, which another version will not see."""
        return self._prefix + name if self._prefix else None

    def load(self, name: str, context: Any) -> Any:
        """What was stored under `name` with an equal `context`, or None."""
        try:
            with open(self.file(name) or "", "rb") as file:
                header = file.read(12)
                if header[:8] != digest(context).to_bytes(8):
                    return None
                data = file.read()
            return marshal.loads(data) if header[8:] == zlib.crc32(data).to_bytes(4) else None
        except (OSError, ValueError, EOFError, TypeError):
            return None

    def store(self, name: str, context: Any, value: Any) -> None:
        """Keep plain data: None, numbers, text, bytes, and built-in collections of them."""
        if path := self.file(name):
            data = marshal.dumps(value)
            header = digest(context).to_bytes(8) + zlib.crc32(data).to_bytes(4)
            with contextlib.suppress(OSError, ScarError):
                if not os.path.exists(path):
                    self._prune()
                write_atomically(path, header + data, durable=False)

    def value(self, name: str, context: Any, compute: Callable[[], T]) -> T:
        """`compute()`, run again only when `context` has changed."""
        stored: tuple[T] | None = self.load(name, context)
        if stored is None:
            stored = (compute(),)
            self.store(name, context, stored)
        return stored[0]

    def each(
        self,
        name: str,
        context: Any,
        keys: Mapping[str, Any],
        compute: Callable[[str], T],
        run: Run[T] = map,
        *,
        save: bool = True,
    ) -> dict[str, T]:
        """`compute(item)` for each of `keys`, run again only for an item whose key has changed."""
        slot = name, digest(context), save  # what is not saved still serves the next such call
        known = earlier = self._memos.get(slot) or self.load(name, context) or {}
        stale = [item for item, key in keys.items() if item not in known or known[item][0] != key]
        if stale or len(known) != len(keys):
            values = zip(stale, run(compute, stale) if stale else (), strict=True)
            fresh = {item: (keys[item], value) for item, value in values}
            known = {item: fresh.get(item) or known[item] for item in keys}
            if save:
                self.store(name, context, known)
        self._memos[slot] = known if save else earlier | known
        return {item: entry[1] for item, entry in known.items()}

    def _prune(self) -> None:
        with os.scandir(self.folder) as listing:
            files = sorted(((e.stat().st_mtime, e.name) for e in listing), reverse=True)
        stamps = [os.path.basename(self._prefix), *(n[:17] for _, n in files if n[16:17] == "-")]
        kept = list(dict.fromkeys(stamps))[:_INSTALLS_KEPT]
        for modified, name in files:
            if name[:17] not in kept and (name[16:17] == "-" or modified < files[0][0] - 60):
                os.unlink(os.path.join(self.folder, name))
