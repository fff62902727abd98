"""Reading the rows of a SQLite file, which stores a row's values with nothing between them."""

import contextlib
import sqlite3
from collections.abc import Iterator

_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"


def values(data: bytes) -> Iterator[object]:
    """Each value of each table, as far as the file can be read."""
    with contextlib.closing(sqlite3.connect(":memory:")) as db, contextlib.suppress(sqlite3.Error):
        db.text_factory = lambda text: text.decode("utf-8", "replace")
        db.deserialize(data[:18] + b"\1\1" + data[20:])  # memory cannot have a write-ahead log
        for (table,) in db.execute(_TABLES).fetchall():
            with contextlib.suppress(sqlite3.Error):
                # A generated column would run the file's own expression.
                stored = db.execute("SELECT name FROM pragma_table_info(?)", (table,))
                columns = ", ".join(_quoted(name) for (name,) in stored)
                for row in db.execute(f"SELECT {columns} FROM {_quoted(table)}"):
                    yield from row


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
