"""Writing a record and the lesson that cites it in one step, through the gate."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from scar_tools.curation.distill.new_lesson import NewLesson
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import Hunk, change_section, commit_incident, incidents
from scar_tools.brain.formats.editing import edited
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.formats.model import RECORD_TRIGGERS, Lesson, Record
from scar_tools.brain.formats.record import filled, record_body
from scar_tools.brain.verification import hunks_of, verify
from scar_tools.brain.writing.fix_records import Fix, read_fix, recorded_fixes
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.decisions import decide
from scar_tools.capture.inbox.harvested import change_of, incidents_of, words_of
from scar_tools.capture.inbox.items import OPEN, Item
from scar_tools.capture.inbox.store import read_inbox
from scar_tools.curation.distill.drafts import read_draft
from scar_tools.curation.distill.gate import ACCEPTED, DraftVerdict, submit
from scar_tools.curation.distill.plan import Cited, cite
from scar_tools.curation.distill.subjects import Subject
from scar_tools.errors import Malformed, Refusal
from scar_tools.privacy.overlap import shared_runs
from scar_tools.text.dates import local_today, now
from scar_tools.text.file_roles import CODE, role
from scar_tools.text.ids import scope_name, slug


class Incident(NamedTuple):
    """What is known of a failure besides its cause. A commit or an inbox item fills the gaps."""

    commit: str = ""
    item: Item | None = None
    happened: str = ""
    fix: str = ""
    scope: str = ""
    private_terms: tuple[str, ...] = ()


class Taught(NamedTuple):
    verdict: DraftVerdict
    record: Record | None  # None unless the lesson was accepted


def teach(
    brain: Brain, text: str, incident: Incident, name: str = "", given: Mapping[str, Any] = {}
) -> Taught:
    """Write the record and the lesson of the draft `text`, or neither.

    The draft's mechanism is the cause. `given` has keys that a person may set, and a draft may not.
    """
    lesson = drafted(brain, text)
    name = slug(name) or Writer(brain).free_id(lesson.title)
    with _recorded(brain, lesson, incident, name) as pending:
        record = pending.record
        draft = edited(text, {"records": list(dict.fromkeys([record.id, *lesson.records]))})
        verdict = submit(draft, NewLesson(brain, name=name, given=given), file_refusals=False)
        pending.keep = verdict.result == ACCEPTED
    return Taught(verdict, record if pending.keep else None)


def record_only(brain: Brain, lesson: Lesson, incident: Incident) -> Record:
    """Record the incident, with the draft's mechanism as its cause, and write no lesson."""
    with _recorded(brain, lesson, incident, "") as pending:
        pending.keep = True
    return pending.record


def cite_for(brain: Brain, reference: str, draft: Lesson, incident: Incident) -> Cited:
    """Record the incident, and add its record to an existing lesson; or do neither."""
    name = Audience(brain).lesson(reference).id
    with _recorded(brain, draft, incident, name) as pending:
        subject = Subject(pending.record.scope, (pending.record,))
        cited = cite(VisibleRecords(Audience(brain)), name, subject)
        pending.keep = True
    return cited


def drafted(brain: Brain, text: str) -> Lesson:
    try:
        return read_draft(brain, text).lesson
    except Malformed as error:
        raise Rejected([as_finding("", error)]) from None


def record_notice(brain: Brain) -> str:
    """What to tell someone who has just written a record beside a lesson that is private."""
    if not brain.settings.public_repository:
        return ""
    return (
        "this repository is public, and so is the record, which has the cause and what happened; "
        "read it before you commit it"
    )


def known_record(brain: Brain, fix: Fix, scope: str = "") -> Record | None:
    """The visible record that holds this fix already, if there is one."""
    visible, recorded = VisibleRecords(Audience(brain)), recorded_fixes(brain)
    identities = (*fix.change.identities, commit_incident(fix.change.commit))
    names = (name for identity in identities for name in recorded.get(identity, ()))
    records = [visible.record(name) for name in names if name in visible.records]
    same = [record for record in records if not scope or record.scope == scope_name(scope)]
    return max(same, key=lambda record: record.complete, default=None)


class _Pending:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.keep = False


@contextlib.contextmanager
def _recorded(brain: Brain, lesson: Lesson, incident: Incident, name: str) -> Iterator[_Pending]:
    """Write or complete the record. Unless it is kept, the files are put back as they were."""
    writer, fix = Writer(brain), _read_fix(brain, lesson, incident)
    known = _known(brain, lesson, incident, fix)
    if not (lesson.mechanism.strip() or (known and known.cause)):
        raise Refusal("the record needs a cause", "give the `mechanism`: why the failure happens")
    saved = {known.path: brain.tree.read(known.path)} if known else {}
    if known:
        path = _complete(writer, known, lesson, incident, fix, name)
    else:
        path = _add(writer, lesson, incident, fix, name)
    pending = _Pending(brain.record(path))
    try:
        yield pending
    finally:
        if pending.keep:
            _close_items(writer, incident, pending.record)
        elif saved:
            writer.restore(saved)
        else:
            writer.remove(path)


def _read_fix(brain: Brain, lesson: Lesson, incident: Incident) -> Fix | None:
    """The fix, whose extract favours the hunks that the signature fires on."""

    def wanted(hunk: Hunk) -> int:
        """A hunk that it gets wrong comes first, so that no limit can hide a failure."""
        if not lesson.signature:
            return 0
        result = verify(lesson.signature, [hunk])
        # A regression test may well hold the mistake, so only the code's added lines count.
        return 2 if result.wrong and role(hunk.path) == CODE else int(bool(result.caught))

    return read_fix(brain.project, incident.commit, wanted) if incident.commit else None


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
    item = incident.item
    if fix:
        fields = fix.fields()
        happened = incident.happened or fix.description or fix.title
        body = fix.body(lesson.mechanism, happened, incident.fix)
    else:
        happened = incident.happened or (words_of(item.latest.text) or item.title if item else "")
        if not happened.strip():
            raise Refusal("the record needs what happened", "give that, a commit or an inbox item")
        fields = {"title": item.title if item and item.title else lesson.title}
        fields |= {"date": local_today(), "incident": item and item.latest.value("incident")}
        body = record_body(happened, lesson.mechanism, incident.fix or lesson.action)
        if item and (change := change_of(writer.brain, item)):
            body += f"\n\n{change_section(change)}"
    fields |= {
        "trigger": item.trigger if item and item.trigger in RECORD_TRIGGERS else "",
        "scope": incident.scope or (item.scope if item else ""),
        "private_terms": incident.private_terms,
        "quotes": _quotes(lesson, name, body, f"{happened}\n\n{incident.fix}"),
    }
    return writer.add_record(fields, body).path


def _complete(
    writer: Writer, record: Record, lesson: Lesson, incident: Incident, fix: Fix | None, name: str
) -> str:
    """Give a known record what it lacks: a cause, or the lines that this signature is about."""
    body = filled(record.body, cause=lesson.mechanism)
    own = (lesson.title, lesson.mechanism, lesson.action)
    parts = record.title, record.happened, record.cause, record.fix
    quotes = _quotes(lesson, name, body, "\n\n".join(part for part in parts if part not in own))
    stored = hunks_of(record)
    if fix and (not stored or _verifies(lesson, fix.change.hunks) > _verifies(lesson, stored)):
        body += f"\n\n{change_section(fix.change)}"
    lists = {"quotes": quotes, "private_terms": incident.private_terms}
    extend = {key: values for key, values in lists.items() if values}
    return writer.edit(record.path, extend=extend, body=None if body == record.body else body).path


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
        at = max(now(), item.sightings[-1].at)  # a teammate's clock may be ahead
        for part in item.parts if item.state == OPEN else ():
            decide(writer, part, "accept", at=at, record=record.id)
