"""Local logs under `.scar/local/`: JSON lines, in one file for each month."""

import json
import os
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.project import Project, make_state_folder
from scar_tools.errors import ScarError
from scar_tools.text.dates import now


def append(project: Project, name: str, *events: dict[str, Any]) -> bool:
    """Add events, each with its time as `at`. Returns False, not an error, on failure."""
    at = now()
    # Each write starts a line, so what a killed writer left cannot spoil the next event.
    lines = "".join("\n" + json.dumps({"at": at, **event}) for event in events)
    try:
        folder = os.path.join(make_state_folder(project.local), "logs")
        os.makedirs(folder, exist_ok=True)
        with open(os.path.join(folder, f"{name}-{at[:7]}.jsonl"), "ab", buffering=0) as file:
            file.write(lines.encode())
    except (OSError, ScarError):
        return False
    return True


def read(project: Project, name: str, since: str = "") -> Iterator[dict[str, Any]]:
    """The events from the date or time `since`, oldest first. A line cut short is skipped."""
    folder = os.path.join(project.local, "logs")
    for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        if entry[:-14] == name and entry.endswith(".jsonl") and entry[-13:-6] >= since[:7]:
            with open(os.path.join(folder, entry), "rb") as file:
                yield from (e for e in map(_event, file) if e and str(e.get("at")) >= since)


def _event(line: bytes) -> dict[str, Any] | None:
    try:
        event = json.loads(line)
    except ValueError:
        return None
    return event if isinstance(event, dict) else None
