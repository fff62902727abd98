"""The gate for a reply that improves a lesson. Only its action, triggers and signature change."""

from collections.abc import Iterator, Sequence
from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer
from scar_tools.curation.distill import weak_lessons
from scar_tools.curation.distill.drafts import Draft, draft_in, read_draft
from scar_tools.curation.distill.fix_checks import checked, copies_a_fix, private_fixes
from scar_tools.curation.distill.gate import (
    ACCEPTED,
    QUARANTINED,
    REFUSED,
    DraftVerdict,
    draft_error,
)
from scar_tools.curation.distill.injection import injection_findings
from scar_tools.curation.distill.model_command import ModelCommand
from scar_tools.curation.distill.refusals import QUARANTINE, REFUSAL, file_refusal
from scar_tools.curation.distill.subjects import Subject
from scar_tools.curation.distill.weak_lessons import (
    LONGEST_TRIGGER,
    WeakLesson,
    is_short,
    is_usable,
)
from scar_tools.errors import Malformed, ScarError
from scar_tools.findings import WARNING, Finding, errors
from scar_tools.progress import note
from scar_tools.text.signatures.proof import prove
from scar_tools.text.wording import plural

KEYS = ("action", "triggers", "signature")


def improved_by(reply: str) -> str:
    """Return the lesson that a reply names under `improves`, or nothing."""
    try:
        name = frontmatter.parse(draft_in(reply)).native().get("improves")
    except Malformed:
        return ""
    return name.strip() if isinstance(name, str) else ""


def answer_all(
    visible: VisibleRecords, model: ModelCommand, weak: Sequence[WeakLesson]
) -> Iterator[DraftVerdict]:
    """Submit the model's reply for each lesson. Each is written at once, so a run can resume."""
    for number, one in enumerate(weak):
        note(f"asking about lesson {number + 1} of {len(weak)}")
        try:
            reply = model.ask(weak_lessons.improvement_brief(visible, one))
        except ScarError as error:
            error.add_note(f"{plural(number, 'earlier answer')} kept; run it again to go on")
            raise
        visible.brain.reload()  # a model takes long enough for people to have edited the brain
        if visible.brain.resolve(one.lesson.id):
            yield improve(visible.brain, one.lesson.id, reply)


def improve(brain: Brain, reference: str, reply: str) -> DraftVerdict:
    """Judge a reply, and change the lesson or file the refusal."""
    visible, text = VisibleRecords(Audience(brain)), draft_in(reply)
    lesson = weak_lessons.improvable(visible, reference)
    changes: dict[str, Any] = {}
    suspect = injection_findings(reply)
    try:
        draft = read_draft(brain, text)
        suspect += injection_findings(draft.values)
        changes, findings = _changes(visible, lesson, draft, text)
    except Malformed as error:
        findings = [
            draft_error(f"lint.{error.code}", f"line {error.line}: {error.problem}", error.fix)
        ]
    if not suspect and not errors(findings):
        try:
            Writer(brain).edit(lesson.path, changes)
        except Rejected as rejected:
            findings += rejected.findings
    weak_lessons.note_answered(visible, lesson.id)
    findings = visible.leaks.masked(list(dict.fromkeys(suspect)) or findings)
    if not errors(findings):
        return DraftVerdict(ACCEPTED, findings, lesson.id, lesson.path)
    kind, result = (QUARANTINE, QUARANTINED) if suspect else (REFUSAL, REFUSED)
    subject = Subject(lesson.scope, members=(lesson,))
    filed = file_refusal(visible, kind, lesson.title, reply if suspect else text, findings, subject)
    return DraftVerdict(result, findings, inbox=filed.key, repeated=not filed.path)


def _changes(
    visible: VisibleRecords, lesson: Lesson, draft: Draft, text: str
) -> tuple[dict[str, Any], list[Finding]]:
    """Return the keys to set, and what is wrong with them."""
    new, given = draft.lesson, frontmatter.parse(text).native()
    findings = [finding for finding in draft.findings if _concerns_us(finding, given)]
    for key in (key for key in given if key not in (*KEYS, "improves") and given[key]):
        problem = f"`{key}` is not for an improvement to set, and was left out"
        findings.append(Finding("", 1, "distill.ignored-key", WARNING, problem))
    if visible.brain.resolve(improved_by(text)) not in (None, "", lesson.id):
        findings.append(draft_error("distill.other-lesson", "`improves` names another lesson"))
    changes: dict[str, Any] = {}
    if new.action and new.action != lesson.action:
        changes["action"] = new.action
        if not is_usable(new.action):
            fix = "open it with a verb, or say what must be done"
            findings.append(draft_error("distill.not-advice", "`action` gives no advice", fix))
    if added := [trigger for trigger in new.triggers if trigger not in lesson.triggers]:
        changes["triggers"] = added
        if not all(map(is_short, added)):
            problem = f"a trigger has more than {LONGEST_TRIGGER} words"
            findings.append(draft_error("distill.long-trigger", problem, "name the task briefly"))
    if new.signature and new.signature != lesson.signature:
        changes["signature"], faults = _signature(visible, lesson, new)
        findings += faults
    if not changes and not errors(findings):
        findings.append(
            draft_error("distill.no-change", "sets no new action, trigger or signature")
        )
    # Even a private lesson is one edit from public. No record's `quotes` excuses new words.
    for key, value in changes.items():
        for leak in visible.leaks.text("", render({key: value})):
            fix = "reword it" if leak.code == "leak.record-text" else leak.fix
            findings.append(leak._replace(problem=f"`{key}` {leak.problem}", fix=fix))
    if added:  # an import's triggers are nowhere else in the file, so they stay
        changes["triggers"] = [*added, *lesson.triggers]
    return changes, findings


def _concerns_us(finding: Finding, given: dict[str, Any]) -> bool:
    """Whether a draft's fault matters here. The form's `signature` may be left blank."""
    stated = given.get("signature")
    is_blank = isinstance(stated, dict) and not stated.get("pattern")
    if finding.code == "lint.signature-invalid":
        return not is_blank
    return finding.code in ("lint.wrong-type", "lint.cut-value", "lint.invalid-kind")


def _signature(
    visible: VisibleRecords, lesson: Lesson, new: Lesson
) -> tuple[dict[str, Any], list[Finding]]:
    """Return the signature, tried on the lesson's fixes or, without any, on its own examples."""
    assert new.signature
    fixes = weak_lessons.fix_records(visible, lesson)
    signature, findings = checked(new.signature, fixes, visible.leaks.mask)
    if private := private_fixes(visible.brain, lesson, fixes):
        signature = new.signature
        had = (*lesson.signature.fires_on, *lesson.signature.passes_on) if lesson.signature else ()
        if copies_a_fix({*signature.fires_on, *signature.passes_on}.difference(had), private):
            problem = "an example copies a line of a private fix, which this lesson would show"
            findings.append(draft_error("leak.record-text", problem, "write it with other names"))
    proof = prove(signature)
    if not fixes and not proof.proven and not proof.problems:
        problem = "the lesson cites no fix, so the signature needs examples"
        findings.append(
            draft_error("lint.signature-unproven", problem, "add `fires_on` and `passes_on`")
        )
    return signature._asdict(), findings
