"""Turning an inbox item into a record, given its cause and fix."""

from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import RECORD_TRIGGERS
from scar_tools.brain.writing.records import Account, record_incident
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.capture.inbox.decisions import decide
from scar_tools.capture.inbox.harvested import change_of, words_of
from scar_tools.capture.inbox.items import ACCEPTED, Item
from scar_tools.errors import Refusal
from scar_tools.text.dates import now


class Acceptance(NamedTuple):
    """What the user gives on accepting. `title` and `happened` default to the item's own."""

    cause: str = ""
    fix: str = ""
    reproduced: str = ""
    title: str = ""
    happened: str = ""
    incident: str = ""
    private_terms: tuple[str, ...] = ()


def missing(item: Item, details: Acceptance) -> list[str]:
    """Return the names of the missing details. Refuses an item that cannot become a record."""
    if item.kind in ("refusal", "quarantine"):
        raise Refusal(
            f"{item.key} is a draft that the gate stopped, not a failure",
            f"fix it and run `scar distill --submit FILE`, then `scar inbox reject {item.key}`",
        )
    if item.state == ACCEPTED:
        raise Refusal(
            f"{item.key} was accepted already, as {', '.join(item.records) or 'a record'}"
        )
    needed = ("reproduced", "cause", "fix") if item.kind == "feedback" else ("cause", "fix")
    return [name for name in needed if not getattr(details, name).strip()]


def accept(writer: Writer, item: Item, details: Acceptance) -> Written:
    """Write the record, in the item's scope. A lesson that the item is about is left as it is."""
    if lacking := missing(item, details):
        flags = " and ".join(f"--{name}" for name in lacking)
        why = "; feedback counts only once it was reproduced" if "reproduced" in lacking else ""
        raise Refusal(f"{item.key} needs {flags} to become a record{why}")
    account = account_of(writer.brain, item).updated(
        title=details.title or item.title or f"Inbox item {item.key}",
        date=item.latest.value("date") or item.sightings[-1].at[:10],
        incident=details.incident,
        private_terms=details.private_terms,
        source=item.latest.value("source"),
        happened=_happened(item, details),
        cause=details.cause,
        fix=details.fix,
    )
    with writer.change():
        written = record_incident(writer, account)
        close(writer, item, written.id)
    return written


def account_of(brain: Brain, item: Item) -> Account:
    """What the item itself tells of its failure."""
    return Account(
        title=item.title,
        trigger=item.trigger if item.trigger in RECORD_TRIGGERS else "",
        incident=item.latest.value("incident"),
        scope=item.scope,
        happened=words_of(item.latest.text) or item.title,
        extract=change_of(brain, item),
    )


def close(writer: Writer, item: Item, record_id: str) -> None:
    """Mark the item as accepted, with the record that it became."""
    at = max(now(), item.sightings[-1].at)  # a teammate's clock may be ahead
    for part in item.parts:
        decide(writer, part, "accept", at=at, record=record_id)


def _happened(item: Item, details: Acceptance) -> str:
    command = item.latest.value("command")
    paragraphs = (
        f"Feedback on the lesson `{item.lesson}`."
        if item.lesson and item.kind == "feedback"
        else "",
        f"Command: {' '.join(command.split())}" if command and not details.happened else "",
        details.happened or words_of(item.latest.text) or item.title,
        f"Reproduced: {details.reproduced}" if details.reproduced else "",
    )
    return "\n\n".join(filter(None, paragraphs))
