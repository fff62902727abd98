"""What the gate asks of a draft for a new lesson, which is private and cites its evidence."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.curation.distill.drafts import Draft
from scar_tools.curation.distill.duplicates import near_copy
from scar_tools.curation.distill.fix_checks import checked
from scar_tools.curation.distill.gate import Target, draft_error
from scar_tools.curation.distill.refusals import MIXED_SCOPES
from scar_tools.curation.distill.subjects import FEWEST_MEMBERS, Subject
from scar_tools.findings import Finding
from scar_tools.text.dates import local_today

_MOST_TRIGGERS = 40


class NewLesson(Target):
    """`asked` is what its brief was about, `name` its id, and `given` the keys a person chose."""

    def __init__(
        self,
        brain: Brain,
        asked: Subject | None = None,
        name: str = "",
        given: Mapping[str, Any] = {},
    ) -> None:
        super().__init__(brain)
        self.asked = asked
        self.name = name
        self.given = given
        self.subject = asked or self.subject
        self.faults: list[Finding] = []

    def findings(self, draft: Draft) -> Iterator[Finding]:
        lesson, asked = draft.lesson, self.asked
        # A brief settles the kind, or a reply could call itself a strength to need no mechanism.
        kind = ("meta" if asked.members else "lesson") if asked else lesson.kind
        cited = self._members(draft) if kind == "meta" else self._records(draft)
        if lesson.signature:
            mask = self.visible.leaks.mask
            signature, faults = checked(
                self.brain, lesson.signature, cited.records, mask, is_new=True
            )
            draft.fields["signature"] = signature._asdict()
            self.faults += faults
        self.title, self.subject = lesson.title, asked or cited
        self.fields, self.body = self._fields(draft, kind, cited), lesson.body
        yield from (*self.faults, *draft.findings, *self._lint())
        words = draft.fields | {"records": (), "members": (), "related": ()}
        yield from self.leaks(words, self.body, self.name)
        if name := near_copy(self.visible, lesson, self.fields["scope"]):
            fix = "add the records to that one with `--cite`"
            yield draft_error("distill.near-copy", f"is a near copy of `{name}`", fix)

    def write(self) -> Written:
        return Writer(self.brain).add_lesson({**self.fields, **self.given}, self.body, self.name)

    def _records(self, draft: Draft) -> Subject:
        found = [self.visible.find_record(name) for name in draft.lesson.records]
        records = [self.visible.record(name) for name in dict.fromkeys(found) if name]
        for place, name in enumerate(found, 1):
            if not name:
                problem = f"item {place} of `records` is no record"
                fix = "cite those that the brief names"
                self.faults.append(draft_error("distill.unknown-record", problem, fix))
        if all(found) and not any(record.complete for record in records):
            problem = "cites no complete record"
            fix = "list the records behind it under `records`"
            self.faults.append(draft_error("distill.no-record", problem, fix))
        return Subject(self._scope({record.scope for record in records}), tuple(records))

    def _members(self, draft: Draft) -> Subject:
        found = dict.fromkeys(map(self.brain.resolve, draft.lesson.members))
        shown = self.visible.audience.lessons
        members = [self.brain.lesson(name) for name in found if name and name in shown]
        if len(members) < max(len(found), FEWEST_MEMBERS):
            message = f"`members` must name {FEWEST_MEMBERS} or more lessons, and nothing else"
            self.faults.append(draft_error("distill.few-members", message))
        return Subject(self._scope({member.scope for member in members}), members=tuple(members))

    def _scope(self, scopes: set[str]) -> str:
        if scopes and self.asked:
            scopes.add(self.asked.scope)
        if len(scopes) > 1:
            problem = "rests on more than one scope"
            fix = "write a lesson for each, from its own records"
            self.faults.append(draft_error(MIXED_SCOPES, problem, fix))
            return ""
        return "".join(scopes)

    def _fields(self, draft: Draft, kind: str, cited: Subject) -> dict[str, Any]:
        scope = cited.scope or self.brain.project.scope
        related = map(self.brain.resolve, draft.lesson.related)
        return {
            "title": draft.lesson.title,
            "visibility": "private",
            **draft.fields,
            "kind": "" if kind == "lesson" else kind,
            "triggers": self._triggers(draft, cited),
            "records": [record.id for record in cited.records],
            "members": [member.id for member in cited.members],
            "related": [name for name in related if name in self.visible.served_in(scope)],
            "origin": "distilled",
            "scope": scope,
            "created": local_today(),
        }

    def _triggers(self, draft: Draft, cited: Subject) -> list[str]:
        """The draft's triggers and, for a meta lesson, its members' in round-robin order."""
        own = draft.lesson.triggers
        if len({trigger.casefold() for trigger in own}) < 2:
            return list(own)
        turns = itertools.zip_longest(*(member.triggers for member in cited.members))
        inherited = [trigger for turn in turns for trigger in turn if trigger]
        return list(dict.fromkeys([*own, *inherited[:_MOST_TRIGGERS]]))

    def _lint(self) -> list[Finding]:
        """Lint's findings, without those that `_records` and `_members` report more clearly."""
        try:
            Writer(self.brain, dry_run=True).add_lesson(self.fields, self.body)
        except Rejected as rejected:
            said = ("lint.missing-records", "lint.missing-members", "lint.mixed-scopes")
            return [finding for finding in rejected.findings if finding.code not in said]
        return []
