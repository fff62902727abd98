"""Inbox items as text and as JSON. The detector knows these shapes, and never captures them."""

import unicodedata
from typing import Any

from scar_tools.brain.formats.sighting import Sighting
from scar_tools.capture.inbox.harvested import printed_key
from scar_tools.capture.inbox.items import OPEN, Item
from scar_tools.cli.output import paint
from scar_tools.text.terminal import printable

_TITLE = 160
_LISTED = 20


def row(item: Item) -> str:
    commit = item.latest.value("commit")
    marks = [
        commit and f"commit {commit[:10]}",
        item.scope,
        item.lesson,
        "" if item.local else "shared",
        _state(item),
    ]
    notes = ", ".join(mark for mark in marks if mark and mark != OPEN)
    title = item.title if len(item.title) <= _TITLE else item.title[: _TITLE - 3] + "..."
    line = f"{item.seen:>3}x  {item.sightings[-1].at[:10]}  {_label(item):<10}  {title}"
    ending = paint(printable(f"  ({notes})", lines=False), "dim") if notes else ""
    return f"{paint(printed_key(item), 'bold')} {printable(line)}{ending}"


def page(item: Item) -> str:
    latest = item.latest
    facts = {
        "Key": printed_key(item),
        "Kind": ", ".join(filter(None, (item.kind, item.trigger))),
        "State": f"{_state(item)}, {'only on this machine' if item.local else 'shared'}",
        "Scope": item.scope,
        "Lesson": item.lesson,
        "Command": latest.value("command"),
        "Exit code": latest.value("exit_code"),
        "Merged": ", ".join(part.key for part in item.parts[1:]),
        "Records": ", ".join(item.records),
        "Sightings": f"{item.seen}, first on {item.sightings[0].at[:10]}",
    }
    lines = [f"{label:<12}{text}" for label, text in facts.items() if text]
    for number, seen in list(enumerate(item.sightings, 1))[-_LISTED:]:
        lines.append(f"{number:>10}  {_time(seen)}  {seen.via:<4}  {seen.title[:60]}")
    lines += [
        f"{'Decision':<12}{_time(d)}  {d.decision} {d.key}  {d.text}".rstrip()
        for d in item.decisions[-_LISTED:]
    ]
    rest = printable("\n".join(lines) + f"\n\n{_visible(latest.text)}")
    return f"{paint(printable(item.title), 'bold')}\n\n{rest}"


def item_json(item: Item) -> dict[str, Any]:
    return {
        "key": item.key,
        "kind": item.kind,
        "trigger": item.trigger,
        "title": item.title,
        "count": item.seen,
        "state": item.state,
        "aged": item.aged,
        "scope": item.scope,
        "lesson": item.lesson,
        "commit": item.latest.value("commit"),
        "local": item.local,
        "first_seen": item.sightings[0].at,
        "last_seen": item.sightings[-1].at,
        "merged": [part.key for part in item.parts[1:]],
        "records": item.records,
    }


def whole_json(item: Item) -> dict[str, Any]:
    return item_json(item) | {
        "sightings": [_file_json(sighting) for sighting in item.sightings],
        "decisions": [_file_json(decision) for decision in item.decisions],
    }


def _file_json(file: Sighting) -> dict[str, Any]:
    return file.fields | {"at": file.at, "via": file.via, "path": file.path, "text": file.text}


def _visible(text: str) -> str:
    """Escape invisible characters, so that the reviewer of a quarantined draft sees them."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cf" else c for c in text)


def _label(item: Item) -> str:
    if item.kind != "observation":
        return item.kind
    return "correction" if item.trigger == "user" else printable(item.trigger) or item.kind


def _state(item: Item) -> str:
    if item.aged:
        return "aged out"
    return "back after it was accepted" if item.state == OPEN and item.records else item.state


def _time(file: Sighting) -> str:
    return f"{file.at[:10]} {file.at[11:19]}Z"
