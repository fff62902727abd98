"""A lock between threads and processes, which ends with its holder, even one that is killed.

It is SQLite's write lock on an empty file. Importing filelock would cost each write a whole floor.
"""

import contextlib
import errno
import sqlite3
import time
from collections.abc import Iterator

# Only a write shows that the file is not read-only. It is never committed.
_TAKE = "PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE; PRAGMA user_version = 1"
_STEP_SECONDS = 0.05  # Ctrl-C has no effect while SQLite waits


@contextlib.contextmanager
def locked(path: str, seconds: float) -> Iterator[None]:
    """Raises TimeoutError if another holds it for so long, and OSError if it cannot be had."""
    end = time.monotonic() + seconds
    with contextlib.ExitStack() as stack:
        while True:
            try:
                file = sqlite3.connect(path, timeout=min(seconds, _STEP_SECONDS))
                stack.enter_context(contextlib.closing(file)).executescript(_TAKE)
                break
            except sqlite3.Error as error:
                stack.close()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(errno.EIO, f"could not lock it ({error})", path) from None
                if time.monotonic() >= end:
                    raise TimeoutError(errno.ETIMEDOUT, "it is locked", path) from None
        yield
