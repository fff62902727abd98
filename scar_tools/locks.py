"""A lock between threads and processes, which ends with its holder, even one that is killed.

It is SQLite's write lock on an empty file. Importing filelock would cost each write a whole floor.
"""

import contextlib
import errno
import os
import sqlite3
from collections.abc import Iterator


@contextlib.contextmanager
def locked(path: str, seconds: float) -> Iterator[None]:
    """Raises TimeoutError if another holds it for so long, and OSError if it cannot be had."""
    with contextlib.suppress(OSError):  # SQLite refuses a file with other content
        os.truncate(path, 0)
    with contextlib.ExitStack() as stack:
        try:
            file = stack.enter_context(contextlib.closing(sqlite3.connect(path, timeout=seconds)))
            file.executescript("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            is_held = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            raise OSError(errno.ETIMEDOUT if is_held else errno.EIO, str(error), path) from None
        yield
