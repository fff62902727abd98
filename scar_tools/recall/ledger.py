"""Every token that Scar puts into a context. It stays on this machine, in the log "ledger"."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scar_tools.brain import logs
from scar_tools.brain.project import Project
from scar_tools.recall.answer import Answer, Result
from scar_tools.recall.query import LONGEST_QUERY

_LOG = "ledger"


class Served(NamedTuple):
    """One lesson's part of an entry."""

    id: str
    tokens: int
    features: dict[str, float]  # those of a recall's result; empty for other kinds

    @classmethod
    def of(cls, result: Result) -> "Served":
        return cls(result.card.id, result.tokens, result.features)


class LedgerEntry(NamedTuple):
    at: str
    kind: str  # recall, kernel (the opening briefing), note, denial and so on
    via: str  # cli, mcp or hook
    session: str
    scope: str
    task: str
    tokens: int  # of the whole text, so at least the sum of its lessons'
    lessons: list[Served]
    muted: list[Served]  # bore on the task but were held back; they cost nothing


def record(
    project: Project,
    kind: str,
    via: str,
    tokens: int,
    lessons: Iterable[Served] = (),
    *,
    session: str = "",
    task: str = "",
    muted: Iterable[Served] = (),
) -> None:
    """Log one entry, with credentials in the task redacted. A failure to write is ignored."""
    if task:
        from scar_tools.privacy.credentials import redact

        task = redact(task[:LONGEST_QUERY])
    event = {"kind": kind, "via": via, "session": session, "scope": project.scope, "task": task}
    parts = {
        "lessons": [served._asdict() for served in lessons],
        "muted": [served._asdict() for served in muted],
    }
    logs.append(project, _LOG, {**event, "tokens": tokens, **parts}, summary=_summary)


def _summary(event: logs.Event) -> list[logs.Event]:
    """An old entry without its task: one for each lesson's tokens, and one for the rest."""
    try:
        rest, served = int(event["tokens"]), _parts(event["lessons"])
        kept = {key: event[key] for key in ("kind", "via", "scope")}
    except (KeyError, TypeError, ValueError):
        return []
    kept |= {"at": logs.day_of(event), "session": "", "task": "", "muted": []}
    lessons = [part._replace(features={})._asdict() for part in served]
    if not (rest and all(part.tokens for part in served)):  # reports skip an entry with none
        return [kept | {"tokens": rest, "lessons": lessons}]
    entries = [kept | {"tokens": part["tokens"], "lessons": [part]} for part in lessons]
    return [*entries, kept | {"tokens": rest - sum(p.tokens for p in served), "lessons": []}]


def record_answer(project: Project, answer: Answer, via: str, session: str = "") -> None:
    """Log a recall, unless it found nothing: such a prompt is not stored."""
    if answer.results or answer.muted:
        shown, muted = map(Served.of, answer.results), map(Served.of, answer.muted)
        task = answer.task
        record(
            project, "recall", via, answer.tokens, shown, session=session, task=task, muted=muted
        )


def read(project: Project, since: str = "") -> Iterator[LedgerEntry]:
    """The entries from a date or time, oldest first. Damaged ones are skipped."""
    for event in logs.read(project, _LOG, since):
        try:
            texts = [str(event[key]) for key in LedgerEntry._fields[:6]]
            lessons, muted = _parts(event["lessons"]), _parts(event["muted"])
            yield LedgerEntry._make([*texts, int(event["tokens"]), lessons, muted])
        except (KeyError, TypeError, ValueError):
            continue


def _parts(stored: list[dict[str, Any]]) -> list[Served]:
    return [Served(str(part["id"]), int(part["tokens"]), dict(part["features"])) for part in stored]
