"""A key-value store in SQLite, for data that can be rebuilt.

SQLite makes an update all or nothing, between processes and across a kill. It does not notice a
damaged value, so each carries a checksum.
"""

import contextlib
import marshal
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_WAIT_SECONDS = 20
_SHORT_WAIT_SECONDS = 1
_MOST_PARAMETERS = 999  # in one statement, for an old SQLite
# The file is sound, but cannot be used now. Every other failure means that it is damaged.
_UNAVAILABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)


class Damaged(sqlite3.DatabaseError):
    """A value is not what was stored, or one that must exist does not."""


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._db.execute("PRAGMA synchronous = OFF")
        # Users' vectors.sqlite files have this table name.
        self._db.execute("CREATE TABLE IF NOT EXISTS shelf (key BLOB PRIMARY KEY, value BLOB)")

    def get(self, key: str, default: Any = None) -> Any:
        name = _encoded(key)
        row = self._db.execute("SELECT value FROM shelf WHERE key = ?", (name,)).fetchone()
        return default if row is None else _checked(name, row[0])

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values of those keys that exist."""
        names = {_encoded(key): key for key in keys}
        wanted, found = list(names), {}
        for start in range(0, len(wanted), _MOST_PARAMETERS):
            some = wanted[start : start + _MOST_PARAMETERS]
            query = f"SELECT key, value FROM shelf WHERE key IN ({','.join('?' * len(some))})"
            for name, value in self._db.execute(query, some):
                found[names.get(name, "")] = _checked(name, value)
        return found

    def need(self, key: str) -> Any:
        value = self.get(key)
        if value is None:
            raise Damaged(key)
        return value

    def put(self, items: Iterable[tuple[str, Any]]) -> None:
        packed = ((_encoded(key), marshal.dumps(value)) for key, value in items)
        rows = [(name, _checksum(name, data) + data) for name, data in packed]
        self._db.executemany("INSERT OR REPLACE INTO shelf VALUES (?, ?)", rows)

    def remove(self, keys: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM shelf WHERE key = ?", [(_encoded(k),) for k in keys])

    def stored_keys(self) -> list[str]:
        rows = self._db.execute("SELECT CAST(key AS BLOB) FROM shelf")
        return [(key or b"").decode("utf-8", "replace") for (key,) in rows]

    @contextlib.contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """A consistent read or, with `write`, an exclusive update."""
        # A read meets most pages once, and it is quicker to reuse a few than to keep them all.
        self._db.execute(f"PRAGMA cache_size = {2000 if write else 20}")
        self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self._db:
            yield


class StoreFile:
    """Opens a Store. It replaces a damaged file, and uses memory if the file is unavailable."""

    def __init__(self, short_wait: bool = False) -> None:
        """With `short_wait`, as in a hook, wait only briefly for another process's lock."""
        self._wait = _SHORT_WAIT_SECONDS if short_wait else _WAIT_SECONDS
        self._memory: Store | None = None

    def use(self, path: str | None, work: Callable[[Store], T]) -> T:
        """`work` may be run again on an empty store. No file stays open between calls."""
        for _ in range(2):
            if not path:
                break
            try:
                with contextlib.closing(_connect(path, self._wait)) as connection:
                    return work(Store(connection))
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNAVAILABLE:
                    break
                _discard(path)
        self._memory = self._memory or Store(_connect(":memory:", 0))
        return work(self._memory)


def _connect(path: str, wait: int) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=wait, isolation_level=None, check_same_thread=False)


def _discard(path: str) -> None:
    for name in (path, f"{path}-journal"):
        with contextlib.suppress(OSError):
            os.unlink(name)


def _encoded(key: str) -> bytes:
    return key.encode("utf-8", "replace")


def _checked(name: Any, value: Any) -> Any:
    sound = isinstance(name, bytes) and isinstance(value, bytes)
    if not sound or value[:4] != _checksum(name, value[4:]):
        raise Damaged(repr(name))
    return marshal.loads(value[4:])


def _checksum(name: bytes, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name)).to_bytes(4)
