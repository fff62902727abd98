"""The gate: a draft becomes a private lesson, is refused, or waits in quarantine for a person."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import render
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer
from scar_tools.curation.distill.drafts import Draft, draft_in, read_draft
from scar_tools.curation.distill.duplicates import NEAR_COPY, claim_of, claims, likeness
from scar_tools.curation.distill.fix_checks import checked
from scar_tools.curation.distill.injection import injection_findings
from scar_tools.curation.distill.refusals import MIXED_SCOPES, QUARANTINE, REFUSAL, file_refusal
from scar_tools.curation.distill.subjects import FEWEST_MEMBERS, Subject
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, Finding, errors
from scar_tools.text.dates import local_today
from scar_tools.text.ids import slug

ACCEPTED, REFUSED, QUARANTINED = "accepted", "refused", "quarantined"
_MOST_TRIGGERS = 40


class DraftVerdict(NamedTuple):
    result: str
    findings: list[Finding]  # masked; the errors are the reasons
    id: str = ""  # of the new lesson
    path: str = ""
    inbox: str = ""  # the key of the item that records why there is none
    repeated: bool = False  # this same draft was rejected before


def submit(
    brain: Brain,
    reply: str,
    asked: Subject | None = None,
    *,
    name: str = "",
    given: Mapping[str, Any] = {},
    file_refusals: bool = True,
) -> DraftVerdict:
    """Judge a draft, and write the lesson or the refusal. `asked` is what its brief was about.

    `name` is the lesson's id, and `given` has the keys that a person chose for it.
    """
    visible, text = VisibleRecords(Audience(brain)), draft_in(reply)
    submission = _Submission(visible, text, asked, name)
    if suspect := list(
        dict.fromkeys(injection_findings(reply) + injection_findings(submission.unescaped))
    ):
        return submission.reject(QUARANTINE, suspect, reply)
    findings = submission.findings()
    if errors(findings) and not file_refusals:
        return DraftVerdict(REFUSED, visible.leaks.masked(findings))
    if errors(findings):
        return submission.reject(REFUSAL, findings, text)
    written = Writer(brain).add_lesson({**submission.fields, **given}, submission.body, name)
    findings += [w for w in written.warnings if w.code in ("cap.lowered", "scope.none")]
    return DraftVerdict(ACCEPTED, visible.leaks.masked(findings), written.id, written.path)


class _Submission:
    """One draft, with the records or members that it cites and the lesson it would become."""

    def __init__(
        self, visible: VisibleRecords, text: str, asked: Subject | None, name: str
    ) -> None:
        self.visible = visible
        self.name = name
        self.asked = asked
        self.faults: list[Finding] = []
        self.draft: Draft | None = None
        self.subject = Subject("")
        self.fields: dict[str, Any] = {}
        self.body = self.unescaped = ""
        try:
            self.draft = draft = read_draft(visible.brain, text)
        except Malformed as error:
            self.faults.append(
                draft_error(f"lint.{error.code}", f"line {error.line}: {error.problem}", error.fix)
            )
            return
        # A brief settles the kind, or a reply could call itself a strength to need no mechanism.
        kind = ("meta" if asked.members else "lesson") if asked else draft.lesson.kind
        self.subject = self._members(draft) if kind == "meta" else self._records(draft)
        if draft.lesson.signature:
            signature, faults = checked(
                draft.lesson.signature, self.subject.records, visible.leaks.mask
            )
            draft.fields["signature"] = signature._asdict()
            self.faults += faults
        self.fields, self.body = self._fields(draft, kind), draft.lesson.body
        self.unescaped = draft.values

    def findings(self) -> list[Finding]:
        if not self.draft:
            return self.faults
        found = [
            *self.faults,
            *self.draft.findings,
            *self._lint(),
            *self._leaks(),
            *self._duplicates(),
        ]
        return list({(finding.code, finding.message): finding for finding in found}.values())

    def reject(self, kind: str, findings: list[Finding], text: str) -> DraftVerdict:
        findings = self.visible.leaks.masked(findings)
        title = self.draft.lesson.title if self.draft else ""
        filed = file_refusal(self.visible, kind, title, text, findings, self.asked or self.subject)
        result = REFUSED if kind == REFUSAL else QUARANTINED
        return DraftVerdict(result, findings, inbox=filed.key, repeated=not filed.path)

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
        brain = self.visible.brain
        found = dict.fromkeys(map(brain.resolve, draft.lesson.members))
        members = [
            brain.lesson(name) for name in found if name and name in self.visible.audience.lessons
        ]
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

    def _fields(self, draft: Draft, kind: str) -> dict[str, Any]:
        scope = self.subject.scope or self.visible.brain.project.scope
        related = map(self.visible.brain.resolve, draft.lesson.related)
        return {
            "title": draft.lesson.title,
            "visibility": "private",
            **draft.fields,
            "kind": "" if kind == "lesson" else kind,
            "triggers": self._triggers(draft),
            "records": [record.id for record in self.subject.records],
            "members": [member.id for member in self.subject.members],
            "related": [name for name in related if name in self.visible.served_in(scope)],
            "origin": "distilled",
            "scope": scope,
            "created": local_today(),
        }

    def _triggers(self, draft: Draft) -> list[str]:
        """The draft's triggers and, for a meta lesson, its members' in round-robin order."""
        own = draft.lesson.triggers
        if len({trigger.casefold() for trigger in own}) < 2:
            return list(own)
        turns = itertools.zip_longest(*(member.triggers for member in self.subject.members))
        inherited = [trigger for turn in turns for trigger in turn if trigger]
        return list(dict.fromkeys([*own, *inherited[:_MOST_TRIGGERS]]))

    def _lint(self) -> list[Finding]:
        """Lint's findings, without those that `_records` and `_members` report more clearly."""
        try:
            Writer(self.visible.brain, dry_run=True).add_lesson(self.fields, self.body)
        except Rejected as rejected:
            said = ("lint.missing-records", "lint.missing-members", "lint.mixed-scopes")
            return [finding for finding in rejected.findings if finding.code not in said]
        return []

    def _leaks(self) -> Iterator[Finding]:
        """The leak findings for the draft as public text, since one edit would publish it."""
        assert self.draft
        own = self.draft.fields | {"records": (), "members": (), "related": ()}
        text = render(own, self.body)
        try:
            document = frontmatter.parse(text)
        except Malformed:  # too large, as `_lint` reports
            return
        places = {value.line: f"`{key}`" for key, value in document.fields.items()}
        places[len(document.head) + 1] = "the body"
        for finding in self.visible.leaks.text("", text, lesson=self.name):
            place = places[max(line for line in places if line <= max(finding.line, 2))]
            # A draft is not a lesson yet, so its writer cannot list it under `quotes`.
            fix = "reword it" if finding.code == "leak.record-text" else finding.fix
            yield finding._replace(problem=f"{place} {finding.problem}", fix=fix)

    def _duplicates(self) -> Iterator[Finding]:
        assert self.draft
        brain = self.visible.brain
        claim, known = claim_of(self.draft.lesson), claims(brain)
        names = self.visible.served_in(self.fields["scope"])
        title = slug(self.draft.lesson.title)

        def closeness(name: str) -> float:
            if known[name].title == claim.title and slug(brain.lesson(name).title) == title:
                return 1.0
            return likeness(claim, known[name])

        score, name = max(((closeness(n), n) for n in names), default=(0.0, ""))
        if claim.title and score >= NEAR_COPY:
            problem = f"is a near copy of `{name}`"
            fix = "add the records to that one with `--cite`"
            yield draft_error("distill.near-copy", problem, fix)


def draft_error(code: str, problem: str, fix: str = "") -> Finding:
    return Finding("", 1, code, ERROR, problem, fix)
