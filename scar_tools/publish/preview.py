"""What publishing or sharing lessons would let out, worked out before anything is written."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.mentions import named_in
from scar_tools.brain.access.public_form import (
    committed_form,
    lesson_text,
    public_form,
    record_text,
)
from scar_tools.brain.access.quotes import approval
from scar_tools.brain.access.scope import Audience, is_shared
from scar_tools.brain.access.shared_details import RecordDetails, Shared, record_details
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.formats.record import prose
from scar_tools.brain.references import PRIVATE_RECORD
from scar_tools.brain.writing.committed import committed_ids, waiting_records
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.checks.gates.runner import check
from scar_tools.findings import Finding, errors
from scar_tools.privacy.overlap import common_runs
from scar_tools.text.decode import decode, encodable


class Quoted(NamedTuple):
    """Words of a record that a lesson may repeat once a person has agreed."""

    record: str  # its path
    lines: list[int]  # where each passage starts in the lesson's file
    approval: str  # the entry for the record's `quotes`


class Preview(NamedTuple):
    """With `findings` the lesson may not leave, and nothing of it is shown."""

    lesson: Lesson
    findings: list[Finding]
    changes: dict[str, Any]  # to its keys; none if it has left already
    quoted: tuple[Quoted, ...] = ()
    records: tuple[str, ...] = ()  # the ids of those that a public repository gets with it
    text: str = ""
    evidence: str = ""
    shared: tuple[Shared, ...] = ()
    mentions: tuple[str, ...] = ()

    @property
    def is_pending(self) -> bool:
        return not self.findings and bool(self.changes or self.quoted or self.records)

    @property
    def needs_yes(self) -> bool:
        return self.is_pending and bool(self.shared or self.quoted or self.mentions)


class Release:
    """Some lessons that are to become public or, with `share`, shared.

    In a public repository the lessons' records go with them, and so do any other `records`.
    """

    def __init__(
        self,
        brain: Brain,
        names: Iterable[str],
        records: Iterable[str] = (),
        *,
        share: bool = False,
    ) -> None:
        self.brain = brain
        self.share = share
        self._beside: set[str] = set()  # the ids that a reader will have
        if brain.settings.public_repository:
            self._beside |= committed_ids(brain)
        self._beside.update(name for name in Audience(brain).lessons if self._has_left(name))
        self._trial = Writer(brain, dry_run=True, publishing=brain.records)
        checked = [self._checked(brain.lesson(name)) for name in dict.fromkeys(names)]
        fit = [each for each in checked if not each.findings]
        leaving = dict.fromkeys([*records, *(name for each in fit for name in each.records)])
        self._beside.update(leaving, (each.lesson.id for each in fit))
        self.previews = [each if each.findings else self._described(each) for each in checked]
        self.records = {  # each new file's text, by its path
            self._move(self._trial, record).path: record_text(brain, record, self._beside)
            for record in map(brain.record, leaving)
        }

    @property
    def is_pending(self) -> bool:
        return bool(self.records) or any(each.is_pending for each in self.previews)

    @property
    def needs_yes(self) -> bool:
        """Whether it lists something private, which only a person can judge."""
        return bool(self.records) or any(each.needs_yes for each in self.previews)

    def apply(self) -> None:
        writer, pending = Writer(self.brain), [each for each in self.previews if each.is_pending]
        records = list(map(self.brain.record, self.records))
        with writer.change():
            writer.require_unchanged(each.lesson.path for each in pending)
            writer.require_unchanged(record.path for record in records)
            self._write(writer, pending)

    def _write(self, writer: Writer, pending: list[Preview]) -> None:
        brain = self.brain
        for quoted in (quoted for each in pending for quoted in each.quoted):
            writer.edit(quoted.record, extend={"quotes": [quoted.approval]})
        records = list(map(brain.record, self.records))
        for record in records:
            self._move(writer, record)
        writer = Writer(brain, publishing=self._beside)  # which knows what is private no longer
        for each in pending:
            writer.edit(each.lesson.path, each.changes)
        for record in records:  # a published record cannot name a draft, so the draft names it
            for name in filter(None, map(brain.resolve, record.supports)):
                if name not in self._beside:
                    writer.edit(brain.lessons[name].path, extend={"records": [record.id]})

    def _move(self, writer: Writer, record: Record) -> Written:
        text = record_text(self.brain, record, self._beside)
        return writer.edit(
            record.path, text=text, to=f"{self.brain.layout.brain}/records/{record.id}.md"
        )

    def _has_left(self, name: str) -> bool:
        facts = self.brain.lessons[name]
        return is_shared(self.brain.settings, facts) if self.share else facts.public

    def _checked(self, lesson: Lesson) -> Preview:
        """With the errors that the gates would find in the lesson once it has left."""
        changes: dict[str, Any] = {}
        if not self._has_left(lesson.id):
            changes = {"shared": True} if self.share else {"visibility": "public", "shared": ""}
            changes["private_aliases"] = lesson.aliases
        leaks, records = self._trial.validator.leaks, waiting_records(self.brain, lesson)
        quoted = _own_words(leaks, lesson)
        leaks.quotes.waived = {each.record for each in quoted} | {each.path for each in records}
        found = [] if self.share else [f for f in self._faults if f.path == lesson.path]
        found += leaks.lesson(lesson.path, decode(self.brain.tree.read(lesson.path)))
        if not found:
            try:
                self._trial.edit(lesson.path, changes)
                for record in records:
                    self._move(self._trial, self.brain.record(record.id))
            except Rejected as rejected:
                found = rejected.findings
        leaks.quotes.waived = set()
        return Preview(lesson, leaks.masked(found), changes, quoted, tuple(r.id for r in records))

    def _described(self, shown: Preview) -> Preview:
        brain, lesson = self.brain, shown.lesson
        if shown.changes:
            visibility = "private" if self.share else "public"
            lesson = lesson._replace(visibility=visibility, private_aliases=lesson.aliases)
        form = public_form(brain, lesson, self._beside)
        is_committed = brain.settings.public_repository
        text = lesson_text(committed_form(brain, lesson, self._beside) if is_committed else form)
        counted = (facts.id for facts in brain.history.records(brain.lessons[lesson.id]))
        evidence = brain.evidence(lesson.id)
        votes = "".join(f", {name} {count}" for name, count in evidence.votes.items() if count)
        counts = f"confidence {evidence.confidence / 100:g}, records {evidence.recurrence}{votes}"
        shared = self._details.shared_with(form, (*lesson.records, *counted))
        return shown._replace(
            text=text,
            evidence=counts,
            shared=tuple(detail for detail in shared if detail.record not in self._beside),
            mentions=tuple(sorted(named_in(text, self._staying, surely=False))),
        )

    @cached_property
    def _faults(self) -> list[Finding]:
        found = errors(check(self.brain, ("lint", "cap"), strict=True))
        return [finding for finding in found if finding.code != PRIVATE_RECORD]

    @cached_property
    def _details(self) -> RecordDetails:
        return record_details(self.brain)

    @cached_property
    def _staying(self) -> set[str]:
        return {*self.brain.lessons, *self.brain.records} - self._beside


def shared_by_draft(brain: Brain, text: str, name: str) -> Sequence[Shared]:
    """What a lesson that is about to be written as public shares with private records."""
    if not brain.records:
        return []
    path = Writer(brain, dry_run=True).add_lesson_text(text, name).path  # or it is refused
    draft = read_lesson(path, encodable(text).encode(), False, brain.settings.categories)
    return record_details(brain).shared_with(draft.lesson)


def _own_words(leaks: LeakCheck, lesson: Lesson) -> tuple[Quoted, ...]:
    """The passages that an imported lesson shares with the record made from the same entry.

    A postmortem may be a copy of an earlier one, so other imported records of the same scope count
    too, where the lesson has nothing from them that its own record lacks.
    """
    brain, entry = leaks.brain, lesson.imported.split(".")[:2]
    cited = (brain.records.get(name) for name in lesson.records)
    records = (brain.record(f.id) for f in cited if f and Audience(brain).owns(f.scope))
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
