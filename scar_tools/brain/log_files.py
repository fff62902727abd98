"""A log's files, which stay short by replacing its oldest events with counts of their summaries."""

import contextlib
import json
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scar_tools.files import write_atomically

Event = dict[str, Any]
# What is kept of an old event. Equal results are counted. One without `at` keeps the first time
# that it was seen, and is read back once.
Summary = Callable[[Event], Iterable[Event]]

PART_BYTES = 1024 * 1024
_PARTS_KEPT = 4


def parts(folder: str, name: str) -> list[str]:
    """The files that hold a log's events in full, oldest first."""
    pattern = rf"{re.escape(name)}-\d{{4}}-\d\d(\.\d+)?\.jsonl"
    listed = os.listdir(folder) if os.path.isdir(folder) else ()
    return sorted(entry for entry in listed if re.fullmatch(pattern, entry))


def totals_file(folder: str, name: str) -> str:
    return os.path.join(folder, f"{name}-totals.jsonl")


def totals(folder: str, name: str) -> tuple[list[str], list[Event]]:
    """The parts that have been counted, in case one is still there, and the rows of counts."""
    rows = list(events(totals_file(folder, name)))
    counted = [part for row in rows for part in row.get("counted", ())]
    whole = (
        r for r in rows if isinstance(r.get("event"), dict) and isinstance(r.get("count"), int)
    )
    return counted, list(whole)


def events(path: str) -> Iterator[Event]:
    with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
        yield from filter(None, map(_event, file))


def _event(line: bytes) -> Event | None:
    try:
        event = json.loads(line)
    except ValueError:
        return None
    return event if isinstance(event, dict) else None


def shorten(name: str, current: str, summary: Summary) -> None:
    """Close the `current` file if it is full, and count the parts that are over the limit."""
    from scar_tools.locks import locked

    folder = os.path.dirname(current)
    # Whoever holds the lock does the work. Writers take none: they only append to `current`.
    with locked(os.path.join(folder, f"{name}.lock"), 0):
        if os.path.getsize(current) > PART_BYTES:
            _close(current)
        paths = [os.path.join(folder, part) for part in parts(folder, name)]
        closed = [path for path in paths if path != current]
        # A writer may still have the newest open, so that one always stays.
        size, old = sum(map(os.path.getsize, closed)), []
        for path in closed[:-1]:
            if size > _PARTS_KEPT * PART_BYTES:
                size -= os.path.getsize(path)
                old.append(_close(path))
        if old:
            _count(folder, name, old, summary)


def _close(path: str) -> str:
    """Give a month's file a name that will never be written to, and return that."""
    stem = path.removesuffix(".jsonl")
    if stem.rpartition(".")[2].isdecimal():
        return path
    os.rename(path, closed := f"{stem}.{time.time_ns()}.jsonl")
    return closed


def _count(folder: str, name: str, paths: list[str], summary: Summary) -> None:
    """The totals name the parts that they include, so a kill cannot count one twice."""
    counted, stored = totals(folder, name)
    rows = {_key(row["event"], bool(row.get("once"))): row for row in stored}
    for path in (path for path in paths if os.path.basename(path) not in counted):
        for event in events(path):
            for kept in summary(event):
                once = "at" not in kept
                new = {"event": {"at": event.get("at"), **kept}, "count": 0, "once": once}
                rows.setdefault(_key(kept, once), new)["count"] += 1
    left = {*map(os.path.basename, paths), *set(counted).intersection(parts(folder, name))}
    lines = map(json.dumps, [{"counted": sorted(left)}, *rows.values()])
    write_atomically(totals_file(folder, name), "\n".join(lines).encode())
    for path in paths:
        os.unlink(path)


def _key(event: Event, once: bool) -> str:
    return json.dumps(event | {"at": ""} if once else event, sort_keys=True)
