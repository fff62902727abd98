"""Moving a lesson into the rules, and a rule back."""

from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import promotion_shortfalls
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.writing.validation import refuse_included
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.checks.review.case import make_case
from scar_tools.checks.review.model import RuleCase
from scar_tools.checks.review.redaction import Redactor
from scar_tools.checks.review.reviewer import backtest_on, code_folder, reach_on
from scar_tools.errors import Refusal
from scar_tools.git.repository import Git, find_top
from scar_tools.text.signatures.proof import prove
from scar_tools.text.wording import squeezed


class Promoted(NamedTuple):
    written: Written
    case: RuleCase


def promote(
    brain: Brain, references: Iterable[str], override: str | None = None, repo: str = ""
) -> list[Promoted]:
    """Move lessons into the rules. Every check runs first, so a failure changes nothing."""
    lessons = {lesson.id: lesson for lesson in map(Audience(brain).lesson, references)}
    reason = squeezed(override or "")
    if override is not None and not reason:
        raise Refusal("--override needs a reason that a reviewer can judge")
    for lesson in lessons.values():
        _refuse_ineligible(brain, lesson, overridden=bool(reason))
    redactor, code = Redactor([brain]), code_folder(brain.project, repo)
    git = Git(code) if repo or find_top(code) else None
    backtests = backtest_on(brain, git, list(lessons)) if git else {}
    reach = reach_on(brain, git, list(lessons)) if git else None
    with Writer(brain).change():
        moved = [_move(brain, lesson, "lessons", "rules", reason) for lesson in lessons.values()]
    audience, promoted = Audience(brain), []
    for name, written in zip(lessons, moved, strict=True):
        rule, files = audience.redacted(brain.lesson(name)), reach.count(name) if reach else None
        promoted.append(
            Promoted(written, make_case(brain, rule, redactor, backtests.get(name), files))
        )
    return promoted


def tagged(brain: Brain, tag: str) -> tuple[list[str], list[str]]:
    """The active lessons with a tag: those whose check, if any, is proven, and the others."""
    found = [
        facts
        for facts in Audience(brain).lessons.values()
        if not (facts.is_rule or facts.included) and facts.status == "active"
        if tag.casefold() in map(str.casefold, brain.lesson(facts.id).tags)
    ]
    unproven = [facts.id for facts in found if facts.has_signature and not facts.proven]
    return sorted({facts.id for facts in found}.difference(unproven)), sorted(unproven)


def demote(brain: Brain, reference: str) -> Written:
    rule = Audience(brain).lesson(reference)
    if not rule.is_rule:
        raise Refusal(f"`{rule.id}` is a lesson already, not a rule")
    return _move(brain, rule, "rules", "lessons", "")


def _move(brain: Brain, lesson: Lesson, source: str, target: str, override: str) -> Written:
    top = brain.layout.brain
    to = f"{top}/{target}/{lesson.path.removeprefix(f'{top}/{source}/')}"
    changes = {"override": override} if override or lesson.override else None
    return Writer(brain).edit(lesson.path, changes, to=to)


def _refuse_ineligible(brain: Brain, lesson: Lesson, overridden: bool) -> None:
    name = lesson.id
    refuse_included(brain, lesson.path)
    if lesson.is_rule:
        raise Refusal(f"`{name}` is a rule already")
    if not lesson.path.startswith(f"{brain.layout.brain}/"):
        raise Refusal(f"`{name}` is a local draft", f"run `scar publish {name}` first")
    if lesson.status == "retired":
        raise Refusal(f"`{name}` is retired", "set its `status` to active first")
    lacks, fixes = [], []
    if not overridden:
        lacks = promotion_shortfalls(brain, name)
    if lacks:
        fixes.append(
            f"Cite each recurrence with `scar teach --commit REV --cite {name}`, and have people "
            f"check it with `scar learn {name} confirm`. `--override REASON` makes it a "
            "provisional rule now."
        )
    if lesson.signature and not (proof := prove(lesson.signature)).proven:
        why = proof.problems[0][1] if proof.problems else "give it `fires_on` and `passes_on`"
        lacks.append(f"its check is not proven: {why}")
        fixes.append("No override stands in for a check's proof.")
    if lacks:
        listed = "".join(f"\n  - {lack}" for lack in lacks)
        raise Refusal(f"`{name}` is not eligible for promotion:{listed}\n{' '.join(fixes)}")
