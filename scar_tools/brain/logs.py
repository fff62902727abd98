"""Local logs in the private state: JSON lines, in one file for each month.

A log keeps its newest few megabytes in full. `log_files` reduces older events to counts.
"""

import contextlib
import itertools
import json
import os
from collections.abc import Iterator

from scar_tools.brain import log_files
from scar_tools.brain.log_files import Event as Event
from scar_tools.brain.log_files import Summary, events, parts, shorten, totals
from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.text.dates import now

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
    if size > log_files.PART_BYTES or (size == len(lines) and len(parts(folder, name)) > 1):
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
