"""The gate: a draft is written, is refused, or waits in quarantine for a person."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import render
from scar_tools.brain.journal import Changed
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Written
from scar_tools.curation.distill.drafts import Draft, draft_in, read_draft
from scar_tools.curation.distill.injection import injection_findings
from scar_tools.curation.distill.refusals import QUARANTINE, REFUSAL, file_refusal
from scar_tools.curation.distill.subjects import Subject
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, Finding, errors

ACCEPTED, REFUSED, QUARANTINED = "accepted", "refused", "quarantined"
CHANGED = "distill.lesson-changed"


class DraftVerdict(NamedTuple):
    result: str
    findings: list[Finding]  # masked; the errors are the reasons
    id: str = ""  # of the lesson that was written
    path: str = ""
    inbox: str = ""  # the key of the item that records why there is none
    repeated: bool = False  # this same draft was rejected before


class Target(ABC):
    """What one draft is to become: a new lesson, or a change to one."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.visible = VisibleRecords(Audience(brain))
        self.title = ""  # a refusal is filed under these two
        self.subject = Subject("")

    @abstractmethod
    def findings(self, draft: Draft) -> Iterable[Finding]:
        """Work out what to write, and return what is wrong with it."""

    @abstractmethod
    def write(self) -> Written:
        """Write what `findings` worked out."""

    def judged(self) -> None:  # noqa: B027
        """Called last, whatever the verdict."""

    def leaks(self, fields: Mapping[str, Any], body: str = "", name: str = "") -> Iterator[Finding]:
        """The leak findings for new words as public text, since one edit would publish them.

        They may repeat only a record whose `quotes` has the lesson `name`.
        """
        text = render(fields, body)
        try:
            document = frontmatter.parse(text)
        except Malformed:  # too large, as the writer reports
            return
        places = {value.line: f"`{key}`" for key, value in document.fields.items()}
        places[len(document.head) + 1] = "the body"
        for finding in self.visible.leaks.text("", text, lesson=name):
            place = places[max(line for line in places if line <= max(finding.line, 2))]
            # A draft's writer cannot add the lesson to a record's `quotes`.
            fix = "reword it" if finding.code == "leak.record-text" else finding.fix
            yield finding._replace(problem=f"{place} {finding.problem}", fix=fix)


def submit(reply: str, target: Target, *, file_refusals: bool = True) -> DraftVerdict:
    """Judge the draft in a reply, and write it or file the reasons. Quarantine is always filed."""
    return conclude(reply, target, judge(reply, target), file_refusals=file_refusals)


def judge(reply: str, target: Target) -> DraftVerdict:
    """The first half of `submit`, which writes the draft if it passes. Nothing is masked yet."""
    suspect = injection_findings(reply)
    try:
        draft = read_draft(target.brain, draft_in(reply))
    except Malformed as error:
        problem = f"line {error.line}: {error.problem}"
        findings = [draft_error(f"lint.{error.code}", problem, error.fix)]
    else:
        suspect += injection_findings(draft.values)
        findings = list({(f.code, f.message): f for f in target.findings(draft)}.values())
    if suspect:
        return DraftVerdict(QUARANTINED, list(dict.fromkeys(suspect)))
    return _written(target, findings)


def conclude(
    reply: str, target: Target, verdict: DraftVerdict, *, file_refusals: bool
) -> DraftVerdict:
    if verdict.result == QUARANTINED:
        verdict = _filed(target, QUARANTINE, reply, verdict.findings)
    elif verdict.result == REFUSED and file_refusals:
        verdict = _filed(target, REFUSAL, draft_in(reply), verdict.findings)
    target.judged()
    return verdict._replace(findings=target.visible.leaks.masked(verdict.findings))


def _written(target: Target, findings: list[Finding]) -> DraftVerdict:
    if errors(findings):
        return DraftVerdict(REFUSED, findings)
    try:
        written = target.write()
    except Rejected as rejected:
        return DraftVerdict(REFUSED, findings + rejected.findings)
    except Changed as error:
        problem = "the lesson has changed since it was read, and was left alone"
        return DraftVerdict(REFUSED, [*findings, draft_error(CHANGED, problem, error.fix)])
    warnings = [w for w in written.warnings if w.code == "cap.lowered"]
    return DraftVerdict(ACCEPTED, findings + warnings, written.id, written.path)


def _filed(target: Target, kind: str, text: str, findings: list[Finding]) -> DraftVerdict:
    masked = target.visible.leaks.masked(findings)
    filed = file_refusal(target.visible, kind, target.title, text, masked, target.subject)
    result = REFUSED if kind == REFUSAL else QUARANTINED
    return DraftVerdict(result, findings, inbox=filed.key, repeated=not filed.path)


def draft_error(code: str, problem: str, fix: str = "") -> Finding:
    return Finding("", 1, code, ERROR, problem, fix)
