"""Gathering the evidence, proof and backtest that a reviewer sees for one rule."""

from collections.abc import Iterator
from itertools import groupby

from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import promotion_basis, promotion_shortfalls
from scar_tools.brain.evidence.score import assess, shortfalls
from scar_tools.brain.evidence.votes import counted
from scar_tools.brain.formats.change import FixExtract
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.verification import fix_verdicts, is_fix_verified, is_verified
from scar_tools.checks.gates.cap import former_self
from scar_tools.checks.review.model import (
    Backtest,
    CitedFix,
    Examples,
    Proven,
    RuleCase,
    Thresholds,
)
from scar_tools.checks.review.own_code import OwnCode
from scar_tools.checks.review.redaction import WITHHELD, Redactor
from scar_tools.text.signatures.proof import prove

_MOST_FIX_LINES = 12


def make_case(
    brain: Brain,
    lesson: Lesson,
    redactor: Redactor,
    backtest: Backtest | None,
    files: int | None,
    base: Brain | None = None,
) -> RuleCase:
    """The rule's case. With a `base`, it also has what the change adds and replaces."""
    facts, thresholds = brain.lessons[lesson.id], brain.settings.promotion
    was = former_self(facts, brain, base) if base else None
    if was and was.is_rule:
        basis = brain.history.basis(facts)
        missing = shortfalls(basis, thresholds)
    else:
        basis, missing = promotion_basis(brain, lesson.id), promotion_shortfalls(brain, lesson.id)
    evidence = assess(basis, brain.settings.evidence, thresholds)
    new_records, new_confirmations = _added_evidence(brain, lesson, base) if base else (0, 0)
    own = OwnCode(brain, lesson.id)
    old = base.lesson(was.id) if base and was else lesson
    previous = (
        _proven(base, old, redactor, own) if base and old.signature != lesson.signature else None
    )
    return RuleCase(
        id=redactor.name(lesson.id),
        title=redactor.prose(lesson.title, lesson),
        action=redactor.prose(lesson.action, lesson),
        eligible=evidence.eligible,
        missing=tuple(missing),
        override=redactor.prose(lesson.override),
        provisional=evidence.provisional,
        recurrence=evidence.recurrence,
        confirmations=evidence.confirmations,
        disconfirmations=evidence.disconfirmations,
        confirmers=evidence.confirmers,
        records_in_change=new_records,
        confirmations_in_change=min(new_confirmations, evidence.confirmations),
        dismissals=evidence.votes["dismiss"],
        thresholds=Thresholds._make(getattr(thresholds, key) for key in Thresholds._fields),
        signature=_proven(brain, lesson, redactor, own),
        backtest=redactor.backtest(backtest) if backtest else None,
        files=files,
        fixes=tuple(_cited_fixes(brain, lesson, redactor, own)),
        previous=previous,
    )


def _added_evidence(brain: Brain, lesson: Lesson, base: Brain) -> tuple[int, int]:
    facts = brain.lessons[lesson.id]
    was = former_self(facts, brain, base)
    before = set(base.history.outcomes(was)) if was else set()
    votes = counted(brain.history.outcomes(facts))
    return (
        sum(record.id not in base.records for record in brain.history.records(facts)),
        sum(vote.outcome == "confirm" and vote not in before for vote in votes),
    )


def _cited_fixes(
    brain: Brain, lesson: Lesson, redactor: Redactor, own: OwnCode
) -> Iterator[CitedFix]:
    for verdict in fix_verdicts(brain, lesson.id):
        fix = own.fixes[verdict.record]
        rows = _rows_shown(fix, verdict.caught)
        diff = "\n".join(rows) if own.has(row[1:] for row in rows) else ""
        commit, mask = own.commit(fix), redactor.leaks.mask
        name, subject = (commit.id, mask(commit.title)) if commit else ("", "")
        yield CitedFix(
            name, subject, mask(diff), verdict.fires_before, verdict.verified, verdict.fix_verified
        )


def _rows_shown(fix: FixExtract, caught: frozenset[str]) -> list[str]:
    """The edits in which the check fires or, if there are none, the fix's first."""
    edits = [
        list(rows)
        for hunk in fix.hunks
        for is_changed, rows in groupby(hunk.rows, lambda row: row[0] != " ")
        if is_changed
    ]
    shown = [rows for rows in edits if caught.intersection(rows)] or edits
    return [row for rows in shown for row in rows][:_MOST_FIX_LINES]


def _proven(brain: Brain, lesson: Lesson, redactor: Redactor, own: OwnCode) -> Proven | None:
    if (signature := lesson.signature) is None:
        return None
    proof = prove(signature)

    def example(text: str) -> str:
        safe = redactor.code(text, lesson)
        is_own = safe == WITHHELD and own.has(text.split("\n"))
        return redactor.leaks.mask(text.rstrip("\n")) if is_own else safe

    def shown(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(example, texts))

    return Proven(
        kind=signature.kind,
        proven=proof.proven,
        fires_on=len(signature.fires_on),
        passes_on=len(signature.passes_on),
        problems=tuple(message for _, message in proof.problems),
        pattern=redactor.pattern(signature.shown, lesson),
        language=redactor.code(signature.language, lesson),
        paths=tuple(redactor.pattern(glob, lesson) for glob in signature.paths),
        examples=Examples(shown(signature.fires_on), shown(signature.passes_on)),
        verified=is_verified(brain, lesson.id),
        fix=signature.template and redactor.code(signature.template, lesson),
        fix_verified=is_fix_verified(brain, lesson.id),
    )
