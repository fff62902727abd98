"""What the gate asks of a draft that improves a lesson's action, triggers or signature."""

import re
from collections.abc import Callable
from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.shared_details import Shared, newly_shared
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.curation.distill import weak_lessons
from scar_tools.curation.distill.drafts import Draft, draft_in
from scar_tools.curation.distill.fix_checks import checked, copies_a_fix, private_fixes
from scar_tools.curation.distill.gate import CHANGED, Target, draft_error
from scar_tools.curation.distill.subjects import Subject
from scar_tools.curation.distill.weak_lessons import (
    LONGEST_TRIGGER,
    is_short,
    is_usable,
    takes_action,
    takes_check,
)
from scar_tools.errors import Malformed
from scar_tools.findings import WARNING, Finding, errors
from scar_tools.text.signatures.proof import prove

KEYS = ("action", "triggers", "signature")
# Shows a person a change, and the details of records in it, and gives their answer.
Approver = Callable[[str, list[Shared]], bool]


def improved_by(reply: str) -> str:
    """Return the lesson that a reply names under `improves`, or nothing."""
    try:
        return _improves(frontmatter.parse(draft_in(reply)).native())
    except Malformed:  # which the gate reports
        named = re.search(r"""(?m)^improves:[ \t]*["']?([^\s"']+)""", draft_in(reply))
        return named[1] if named else ""


def _improves(given: dict[str, Any]) -> str:
    name = given.get("improves")
    return name.strip() if isinstance(name, str) else ""


class Improvement(Target):
    """`asked` is the lesson as the model saw it, if that is known."""

    def __init__(
        self,
        brain: Brain,
        reference: str,
        approve: Approver | None = None,
        asked: Lesson | None = None,
    ) -> None:
        super().__init__(brain)
        self.approve = approve
        self.lesson = lesson = weak_lessons.improvable(self.visible, reference)
        self.is_outdated = bool(asked) and asked != lesson
        self.title, self.subject = lesson.title, Subject(lesson.scope, members=(lesson,))
        self.changes: dict[str, Any] = {}

    def findings(self, draft: Draft) -> list[Finding]:
        lesson, new, given, changes = self.lesson, draft.lesson, draft.given, self.changes
        findings = [finding for finding in draft.findings if _concerns_us(finding, given)]
        for key in (key for key in given if key not in (*KEYS, "improves") and given[key]):
            problem = f"`{key}` is not for an improvement to set, and was left out"
            findings.append(Finding("", 1, "distill.ignored-key", WARNING, problem))
        if self.brain.resolve(_improves(given)) not in (None, "", lesson.id):
            findings.append(draft_error("distill.other-lesson", "`improves` names another lesson"))
        if self.is_outdated:
            problem = "the lesson was edited while the model answered, and was left alone"
            return [draft_error(CHANGED, problem, "ask again")]
        if new.action not in ("", lesson.action) and not takes_action(self.brain, lesson):
            findings.append(_kept("action"))
        elif new.action not in ("", lesson.action):
            changes["action"] = new.action
            if not is_usable(new.action):
                fix = "open it with a verb, or say what must be done"
                findings.append(draft_error("distill.not-advice", "`action` gives no advice", fix))
        if added := [trigger for trigger in new.triggers if trigger not in lesson.triggers]:
            changes["triggers"] = added
            if not all(map(is_short, added)):
                problem = f"a trigger has more than {LONGEST_TRIGGER} words"
                fix = "name the task briefly"
                findings.append(draft_error("distill.long-trigger", problem, fix))
        if new.signature not in (None, lesson.signature) and not takes_check(self.visible, lesson):
            findings.append(_kept("check"))
        elif new.signature not in (None, lesson.signature):
            changes["signature"], faults = _signature(self.visible, lesson, new)
            findings += faults
        if not changes and not errors(findings):
            problem = "sets no new action, trigger or check"
            findings.append(draft_error("distill.no-change", problem))
        findings += self.leaks(changes)
        if added:  # an import's triggers are nowhere else in the file, so they stay
            changes["triggers"] = [*added, *lesson.triggers]
        return findings

    def write(self) -> Written:
        """A model's words for a public lesson are published, so they wait for a person's yes."""
        old, text = self.lesson, render(self.changes)
        read = read_lesson("", text.encode(), False, ()).lesson
        new = old._replace(**{key: getattr(read, key) for key in self.changes})
        shared = newly_shared(self.brain, old, new)
        change = f"A change to {self.visible.leaks.scanner.mask_path(old.id)}:\n{text}"
        if (old.public or shared) and not (self.approve and self.approve(change, shared)):
            problem = "this lesson leaves the brain, so a change to it needs a person's yes"
            fix = "run `scar distill --improve --submit FILE` at a terminal, or with --yes"
            raise Rejected([draft_error("distill.not-approved", problem, fix)])
        return Writer(self.brain).edit(old.path, self.changes)

    def judged(self) -> None:
        if not self.is_outdated:
            weak_lessons.note_answered(self.visible, self.lesson.id)


def _kept(part: str) -> Finding:
    problem = f"the lesson keeps its own {part}, and the reply's was left out"
    return Finding("", 1, "distill.ignored-key", WARNING, problem, "`scar edit` can replace it")


def _concerns_us(finding: Finding, given: dict[str, Any]) -> bool:
    """Whether a draft's fault matters here. The form's `signature` may be left blank."""
    stated = given.get("signature")
    is_blank = isinstance(stated, dict) and not (stated.get("pattern") or stated.get("rule"))
    if finding.code == "lint.signature-invalid":
        return not is_blank
    return finding.code in ("lint.wrong-type", "lint.cut-value", "lint.invalid-kind")


def _signature(
    visible: VisibleRecords, lesson: Lesson, new: Lesson
) -> tuple[dict[str, Any], list[Finding]]:
    """Return the signature, tried on the lesson's fixes or, without any, on its own examples."""
    assert new.signature
    fixes = weak_lessons.fix_records(visible, lesson)
    signature, findings = checked(
        visible.brain, new.signature, fixes, visible.leaks.mask, is_new=True
    )
    if private := private_fixes(visible.brain, lesson, fixes):
        signature = new.signature._replace(paths=signature.paths)
        had = (*lesson.signature.fires_on, *lesson.signature.passes_on) if lesson.signature else ()
        if copies_a_fix({*signature.fires_on, *signature.passes_on}.difference(had), private):
            problem = "an example copies a line of a private fix, which this lesson would show"
            findings.append(draft_error("leak.record-text", problem, "write it with other names"))
    proof = prove(signature)
    if not fixes and not proof.proven and not proof.problems:
        problem = "the lesson cites no fix, so the check needs examples"
        findings.append(
            draft_error("lint.signature-unproven", problem, "add `fires_on` and `passes_on`")
        )
    return signature._asdict(), findings
