"""Keeping a log short, by replacing its oldest events with counts of their summaries."""

import json
import os
import time

from filelock import FileLock

from scar_tools.brain import logs
from scar_tools.files import write_atomically

_PARTS_KEPT = 4


def shorten(name: str, current: str, summary: logs.Summary) -> None:
    """Close the `current` file if it is full, and count the parts that are over the limit."""
    folder = os.path.dirname(current)
    # Whoever holds the lock does the work. Writers take none: they only append to `current`.
    with FileLock(os.path.join(folder, f"{name}.lock"), timeout=0):
        if os.path.getsize(current) > logs.PART_BYTES:
            _close(current)
        paths = [os.path.join(folder, part) for part in logs.parts(folder, name)]
        closed = [path for path in paths if path != current]
        # A writer may still have the newest open, so that one always stays.
        size, old = sum(map(os.path.getsize, closed)), []
        for path in closed[:-1]:
            if size > _PARTS_KEPT * logs.PART_BYTES:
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


def _count(folder: str, name: str, paths: list[str], summary: logs.Summary) -> None:
    """The totals name the parts that they include, so a kill cannot count one twice."""
    counted, stored = logs.totals(folder, name)
    rows = {_key(row["event"], bool(row.get("once"))): row for row in stored}
    for path in (path for path in paths if os.path.basename(path) not in counted):
        for event in logs.events(path):
            for kept in summary(event):
                once = "at" not in kept
                new = {"event": {"at": event.get("at"), **kept}, "count": 0, "once": once}
                rows.setdefault(_key(kept, once), new)["count"] += 1
    left = {*map(os.path.basename, paths), *set(counted).intersection(logs.parts(folder, name))}
    lines = map(json.dumps, [{"counted": sorted(left)}, *rows.values()])
    write_atomically(logs.totals_file(folder, name), "\n".join(lines).encode())
    for path in paths:
        os.unlink(path)


def _key(event: logs.Event, once: bool) -> str:
    return json.dumps(event | {"at": ""} if once else event, sort_keys=True)
