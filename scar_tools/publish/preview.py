"""What making one lesson public would publish, worked out before anything is written."""

from typing import NamedTuple

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.mentions import named_in
from scar_tools.brain.access.public_view import PublicLesson, view_of
from scar_tools.brain.access.quotes import approval
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.access.shared_details import Shared, record_details
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import LESSON_KEYS, Lesson
from scar_tools.brain.formats.record import prose
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer
from scar_tools.checks.gates.runner import check
from scar_tools.findings import Finding, errors
from scar_tools.privacy.overlap import common_runs
from scar_tools.text.decode import decode, encodable

_PUBLIC = {"visibility": "public"}
_KEYS = {name: key for name, key in LESSON_KEYS.items() if name in PublicLesson._fields}


class Quoted(NamedTuple):
    """Words of a record that a lesson may repeat once a person has agreed."""

    record: str  # its path
    lines: list[int]  # where each passage starts in the lesson's file
    approval: str  # the entry for the record's `quotes`


class Preview(NamedTuple):
    """With `findings` the lesson may not be published, and nothing of it is shown."""

    lesson: Lesson
    findings: list[Finding]
    text: str = ""
    evidence: str = ""
    shared: tuple[Shared, ...] = ()
    mentions: tuple[str, ...] = ()
    quoted: tuple[Quoted, ...] = ()


def preview(brain: Brain, reference: str) -> Preview:
    audience = Audience(brain)
    lesson = audience.lesson(reference)
    quoted = _own_words(audience, lesson)
    if findings := _obstacles(brain, lesson, quoted):
        return Preview(lesson, findings)
    view = view_of(brain, also=lesson.id, comments=False)
    shown = next(each for each in view.lessons if each.id == lesson.id)
    counted = (facts.id for facts in brain.history.records(brain.lessons[lesson.id]))
    shared = record_details(brain).shared_with(brain.lesson(lesson.id), counted)
    unpublished = {*brain.lessons, *brain.records}.difference(each.id for each in view.lessons)
    text = _as_file(shown)
    mentions = tuple(sorted(named_in(text, unpublished, surely=False)))
    return Preview(lesson, [], text, _counts(shown), tuple(shared), mentions, quoted)


def shared_by_draft(brain: Brain, text: str, name: str) -> list[Shared]:
    """What a lesson that is about to be written as public shares with private records."""
    if brain.settings.public_repository or not brain.records:
        return []
    path = Writer(brain, dry_run=True).add_lesson_text(text, name).path  # or it is refused
    draft = read_lesson(path, encodable(text).encode(), False, brain.settings.categories)
    return record_details(brain).shared_with(draft.lesson)


def make_public(brain: Brain, shown: Preview) -> None:
    for quoted in shown.quoted:
        Writer(brain).edit(quoted.record, extend={"quotes": [quoted.approval]})
    Writer(brain).edit(shown.lesson.path, _PUBLIC)


def _own_words(audience: Audience, lesson: Lesson) -> tuple[Quoted, ...]:
    """The passages that an imported lesson shares with the record made from the same entry.

    A postmortem may be a copy of an earlier one, so other imported records of the same scope count
    too, where the lesson has nothing from them that its own record lacks.
    """
    brain = audience.brain
    entry = brain.lesson(lesson.id).imported.split(".")[:2]
    cited = (brain.records.get(name) for name in brain.lessons[lesson.id].records)
    records = (brain.record(facts.id) for facts in cited if facts and audience.owns(facts.scope))
    leaks = LeakCheck(brain)
    text = leaks.public_part(decode(brain.tree.read(lesson.path)))
    own = [each for each in records if each.imported and each.imported.split(".")[:2] == entry]
    runs = {run for record in own for run in common_runs(text, prose(record))}
    scopes = {record.scope for record in own} if runs else ()
    alike = (brain.record(facts.id) for facts in brain.records.values() if facts.scope in scopes)
    return tuple(
        Quoted(record.path, lines, approval(lesson.id, text, prose(record)))
        for record in alike
        if record.imported and set() < common_runs(text, prose(record)) <= runs
        if (lines := leaks.quotes.lines_from(record.path, text, lesson.id))
    )


def _obstacles(brain: Brain, lesson: Lesson, quoted: tuple[Quoted, ...]) -> list[Finding]:
    """The errors that the gates would find in this lesson once it is public."""
    writer = Writer(brain, dry_run=True)
    leaks = writer.validator.leaks
    leaks.quotes.waived.update(each.record for each in quoted)
    found = errors(f for f in check(brain, ("lint", "cap")) if f.path == lesson.path)
    found += leaks.lesson(lesson.path, decode(brain.tree.read(lesson.path)))
    if not found:
        try:
            writer.edit(lesson.path, _PUBLIC)
        except Rejected as rejected:
            found = rejected.findings
    return leaks.masked(found)


def _as_file(lesson: PublicLesson) -> str:
    fields = {name: getattr(lesson, name) for name in _KEYS}
    fields["signature"] = lesson.signature and lesson.signature._asdict()
    fields["always"] = lesson.always or None
    return render(fields, lesson.body)


def _counts(lesson: PublicLesson) -> str:
    evidence = lesson.evidence
    votes = "".join(f", {outcome} {count}" for outcome, count in evidence.votes if count)
    return f"confidence {evidence.confidence / 100:g}, records {evidence.recurrence}{votes}"
