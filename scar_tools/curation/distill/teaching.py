"""Writing a record and the lesson that cites it in one step, through the gate."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.fix_code import hunks_of
from scar_tools.brain.formats.change import Hunk, incidents
from scar_tools.brain.formats.editing import edited
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.formats.record import filled
from scar_tools.brain.verification import verify
from scar_tools.brain.writing.fix_records import Fix, known_record, read_fix
from scar_tools.brain.writing.records import Account, complete_record, record_incident
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.acceptance import account_of, close
from scar_tools.capture.inbox.harvested import incidents_of
from scar_tools.capture.inbox.items import OPEN, Item
from scar_tools.capture.inbox.store import read_inbox
from scar_tools.curation.distill.drafts import read_draft
from scar_tools.curation.distill.gate import ACCEPTED, DraftVerdict, conclude, judge
from scar_tools.curation.distill.given_checks import stated_check, with_check
from scar_tools.curation.distill.languages import grammar_of
from scar_tools.curation.distill.new_lesson import NewLesson
from scar_tools.curation.distill.plan import Cited, cite
from scar_tools.curation.distill.subjects import Subject
from scar_tools.errors import Malformed, Refusal
from scar_tools.privacy.overlap import shared_runs
from scar_tools.text.dates import local_today
from scar_tools.text.ids import slug


class Incident(NamedTuple):
    """What is known of a failure besides its cause. A commit or an inbox item fills the gaps."""

    commit: str = ""
    item: Item | None = None
    happened: str = ""
    fix: str = ""
    scope: str = ""
    private_terms: tuple[str, ...] = ()
    told_by: str = ""


class Taught(NamedTuple):
    verdict: DraftVerdict
    record: Record | None  # None unless the lesson was accepted


class _NotAccepted(Exception):
    """Takes back the record of a draft that the gate turned away."""


def teach(
    brain: Brain, text: str, incident: Incident, name: str = "", given: Mapping[str, Any] = {}
) -> Taught:
    """Write the record and the lesson of the draft `text`, or neither.

    The draft's mechanism is the cause. `given` has keys that a person may set, and a draft may not.
    """
    lesson = drafted(brain, text)
    name = slug(name) or Writer(brain).free_id(lesson.title)
    with contextlib.suppress(_NotAccepted), _recorded(brain, lesson, incident, name) as record:
        draft = edited(text, {"records": list(dict.fromkeys([record.id, *lesson.records]))})
        target = NewLesson(brain, name=name, given=given)
        if (verdict := judge(draft, target)).result != ACCEPTED:
            raise _NotAccepted
    verdict = conclude(draft, target, verdict, file_refusals=False)
    return Taught(verdict, record if verdict.result == ACCEPTED else None)


def record_only(brain: Brain, lesson: Lesson, incident: Incident) -> Record:
    """Record the incident, with the draft's mechanism as its cause, and write no lesson."""
    with _recorded(brain, lesson, incident, "") as record:
        return record


def cite_for(
    brain: Brain, reference: str, draft: Lesson, incident: Incident
) -> tuple[Cited, Record]:
    """Record the incident, and add its record to an existing lesson; or do neither."""
    name = Audience(brain).lesson(reference).id
    check = brain.lesson(name).signature
    with _recorded(brain, draft._replace(signature=check), incident, name) as record:
        return cite(VisibleRecords(Audience(brain)), name, Subject(record.scope, (record,))), record


def with_language(text: str, fix: Fix) -> str:
    """The draft, in which an `ast` check that names no language has that of the fix."""
    check = stated_check(text)
    is_ast = check.get("kind") == "ast" or "rule" in check
    if is_ast and not check.get("language") and (language := grammar_of(fix.files)):
        return with_check(text, {"language": language})
    return text


def drafted(brain: Brain, text: str) -> Lesson:
    try:
        return read_draft(brain, text).lesson
    except Malformed as error:
        raise Rejected([as_finding("", error)]) from None


@contextlib.contextmanager
def _recorded(brain: Brain, lesson: Lesson, incident: Incident, name: str) -> Iterator[Record]:
    """Write or complete the record, as one change with what the block writes."""
    writer, commit = Writer(brain), incident.commit
    fix = read_fix(brain.project, commit, signature=lesson.signature) if commit else None
    known = _known(brain, lesson, incident, fix)
    if not (lesson.mechanism.strip() or (known and known.cause)):
        raise Refusal("the record needs a cause", "give the `mechanism`: why the failure happens")
    with writer.change():
        if known:
            path = _complete(writer, known, lesson, incident, fix, name)
        else:
            path = _add(writer, lesson, incident, fix, name)
        yield (record := brain.record(path))
        _close_items(writer, incident, record)


def _known(brain: Brain, lesson: Lesson, incident: Incident, fix: Fix | None) -> Record | None:
    """The record of this same incident: its fix's, its inbox item's, or an earlier call's."""
    if fix:
        return known_record(brain, fix, incident.scope)
    visible, item = VisibleRecords(Audience(brain)), incident.item
    if item:
        names = [name for name in item.records if name in visible.records]
        return visible.record(names[-1]) if names and item.state != OPEN else None
    words = incident.happened.strip(), lesson.mechanism
    today = (visible.record(f.id) for f in visible.records.values() if f.date == local_today())
    return next((record for record in today if (record.happened, record.cause) == words), None)


def _add(writer: Writer, lesson: Lesson, incident: Incident, fix: Fix | None, name: str) -> str:
    account = account_of(writer.brain, incident.item) if incident.item else Account()
    if fix:
        account = fix.account(trigger=account.trigger, scope=account.scope)
    else:
        title = account.title or lesson.title
        account = account._replace(title=title, date=local_today(), fix=lesson.action)
    account = account.updated(
        happened=incident.happened,
        cause=lesson.mechanism,
        fix=incident.fix,
        scope=incident.scope,
        told_by="" if fix else incident.told_by,
        private_terms=incident.private_terms,
    )
    if not account.happened.strip():
        raise Refusal("the record needs what happened", "give that, a commit or an inbox item")
    quotes = _quotes(lesson, name, account.body, f"{account.happened}\n\n{incident.fix}")
    return record_incident(writer, account._replace(quotes=quotes)).path


def _complete(
    writer: Writer, record: Record, lesson: Lesson, incident: Incident, fix: Fix | None, name: str
) -> str:
    """Give a known record what it lacks: a cause, or the lines that this signature is about."""
    body = filled(record.body, cause=lesson.mechanism)
    own = (lesson.title, lesson.mechanism, lesson.action)
    parts = record.title, record.happened, record.cause, record.fix
    quotes = _quotes(lesson, name, body, "\n\n".join(part for part in parts if part not in own))
    more = Account(cause=lesson.mechanism, quotes=quotes, private_terms=incident.private_terms)
    stored = hunks_of(record)
    if fix and (not stored or _verifies(lesson, fix.change.hunks) > _verifies(lesson, stored)):
        more = more._replace(extract=fix.change)
    return complete_record(writer, record, more).path


def _verifies(lesson: Lesson, hunks: Sequence[Hunk]) -> bool:
    return bool(lesson.signature and verify(lesson.signature, hunks).verified)


def _quotes(lesson: Lesson, name: str, body: str, private: str) -> list[str]:
    """The lesson's id, if the only words that it shares with the record are those that it gave."""
    words = "\n\n".join([lesson.title, lesson.mechanism, lesson.action, *lesson.triggers])
    words += f"\n\n{lesson.summary}\n\n{lesson.body}"
    own = shared_runs(words, [f"{lesson.title}\n\n{body}"]) and not shared_runs(words, [private])
    return [name] if name and own else []


def _close_items(writer: Writer, incident: Incident, record: Record) -> None:
    """Close the incident's inbox item, and any that harvest filed for the same fix."""
    names = incidents(record)
    harvested = [
        item
        for item in (read_inbox(writer.brain).waiting if incident.commit else ())
        if item.scope == record.scope and incidents_of(item) & names
    ]
    for item in {item.key: item for item in (incident.item, *harvested) if item}.values():
        if item.state == OPEN:
            close(writer, item, record.id)
