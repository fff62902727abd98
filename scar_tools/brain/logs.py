"""Local logs under `.scar/local/logs/`: JSON lines, in one file for each month.

A log keeps its newest few megabytes in full. `log_totals` reduces older events to counts.
"""

import contextlib
import itertools
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scar_tools.brain.project import Project, make_state_folder
from scar_tools.errors import ScarError
from scar_tools.text.dates import now

Event = dict[str, Any]
# What is kept of an old event. Equal results are counted. One without `at` keeps the first time
# that it was seen, and is read back once.
Summary = Callable[[Event], Iterable[Event]]

PART_BYTES = 1024 * 1024
_COUNTED_KEYS = ("scope", "lesson", "outcome", "via", "event")


def day_of(event: Event) -> str:
    return f"{str(event.get('at'))[:10]}T00:00:00Z"


def _by_day(event: Event) -> list[Event]:
    return [{"at": day_of(event), **{key: event[key] for key in _COUNTED_KEYS if key in event}}]


def append(project: Project, name: str, *events: Event, summary: Summary = _by_day) -> bool:
    """Add events, each with its time as `at`. Returns False, not an error, on failure."""
    at = now()
    # Each write starts a line, so what a killed writer left cannot spoil the next event.
    lines = "".join("\n" + json.dumps({"at": at, **event}) for event in events).encode()
    try:
        folder = os.path.join(make_state_folder(project.local), "logs")
        os.makedirs(folder, exist_ok=True)
        with open(current := os.path.join(folder, f"{name}-{at[:7]}.jsonl"), "ab", 0) as file:
            file.write(lines)
            size = file.tell()
    except (OSError, ScarError):
        return False
    if size > PART_BYTES or (size == len(lines) and len(parts(folder, name)) > 1):
        from scar_tools.brain.log_totals import shorten

        with contextlib.suppress(OSError, ScarError):  # the next write tries again
            shorten(name, current, summary)
    return True


def read(project: Project, name: str, since: str = "") -> Iterator[Event]:
    """The events from the date or time `since`, oldest first. A line cut short is skipped."""
    folder = os.path.join(project.local, "logs")
    counted, rows = totals(folder, name)
    for row in rows:
        if str(row["event"].get("at")) >= since:
            yield from itertools.repeat(row["event"], 1 if row.get("once") else row["count"])
    for part in parts(folder, name):
        if part not in counted and part[len(name) + 1 :][:7] >= since[:7]:
            yield from (e for e in events(os.path.join(folder, part)) if str(e.get("at")) >= since)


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
