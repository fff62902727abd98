"""Printing records. Only a person at a terminal sees their private terms."""

from collections.abc import Callable
from typing import Any

from scar_tools.brain.access.quotes import is_private_record
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.formats.model import Record
from scar_tools.cli.options import at_terminal
from scar_tools.cli.output import Output, paint
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.terminal import printable


def record_rows(visible: VisibleRecords) -> list[dict[str, Any]]:
    """Each record's id, date, title and lessons, newest first."""
    records = sorted(map(visible.record, visible.records), key=lambda r: (r.date, r.id))
    citing = _citing(visible)
    return [_row(visible, record, citing) for record in reversed(records)]


def record_result(visible: VisibleRecords, record: Record) -> Output:
    row, mask = _row(visible, record, _citing(visible)), _mask(visible)
    keys = ("happened", "cause", "fix", "body")
    cited = f"cited by {', '.join(row['lessons'])}" if row["lessons"] else "no lesson cites it"
    kind = "private record" if is_private_record(visible.brain, record.path) else "public record"
    facts = ", ".join(filter(None, (kind, record.date, cited)))
    place = record.path if row["id"] == record.id else row["id"]
    heading = [
        paint(printable(row["title"] or row["id"]), "bold"),
        paint(printable(f"{place} ({facts})"), "dim"),
    ]
    return Output(
        lambda: (
            row | {key: mask(getattr(record, key)) for key in keys} | {"complete": record.complete}
        ),
        lambda: "\n".join([*heading, "", printable(mask(record.body))]),
    )


def _row(visible: VisibleRecords, record: Record, citing: dict[str, list[str]]) -> dict[str, Any]:
    return {
        "id": record.id if at_terminal() else visible.handle(record),
        "date": record.date,
        "title": _mask(visible)(record.title),
        "lessons": citing.get(record.id, []),
    }


def _citing(visible: VisibleRecords) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for facts in visible.audience.lessons.values():
        for name in visible.brain.cited(facts):
            found.setdefault(name, []).append(facts.id)
    return found


def _mask(visible: VisibleRecords) -> Callable[[str], str]:
    """Through a pipe an agent may be reading, so the text is masked as a brief's is."""
    return str if at_terminal() else lambda text: scrubbed(visible.leaks.mask(text))
