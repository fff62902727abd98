"""Gathering the evidence, proof and backtest that a reviewer sees for one rule."""

from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.score import shortfalls
from scar_tools.brain.evidence.votes import counted
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.verification import is_verified
from scar_tools.checks.gates.cap import former_self
from scar_tools.checks.review.model import Backtest, Examples, Proven, RuleCase, Thresholds
from scar_tools.checks.review.redaction import Redactor
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.proof import prove


def make_case(
    brain: Brain,
    lesson: Lesson,
    redactor: Redactor,
    backtest: Backtest | None,
    base: Brain | None = None,
) -> RuleCase:
    """The rule's case. With a `base`, it also counts the evidence that the change adds."""
    facts, thresholds = brain.lessons[lesson.id], brain.settings.promotion
    evidence = brain.evidence(lesson.id)
    new_records, new_confirmations = _added_evidence(brain, lesson, base) if base else (0, 0)
    return RuleCase(
        id=redactor.name(lesson.id),
        title=redactor.prose(lesson.title, lesson),
        action=redactor.prose(lesson.action, lesson),
        eligible=evidence.eligible,
        missing=tuple(shortfalls(brain.history.basis(facts), thresholds)),
        override=redactor.prose(lesson.override),
        provisional=evidence.provisional,
        recurrence=evidence.recurrence,
        confirmations=evidence.confirmations,
        disconfirmations=evidence.disconfirmations,
        confirmers=evidence.confirmers,
        records_in_change=new_records,
        confirmations_in_change=new_confirmations,
        dismissals=evidence.votes["dismiss"],
        thresholds=Thresholds._make(getattr(thresholds, key) for key in Thresholds._fields),
        signature=_proven(brain, lesson.signature, lesson, redactor) if lesson.signature else None,
        backtest=redactor.backtest(backtest) if backtest else None,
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


def _proven(brain: Brain, signature: Signature, lesson: Lesson, redactor: Redactor) -> Proven:
    proof = prove(signature)

    def shown(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(redactor.code(text, lesson) for text in texts)

    return Proven(
        kind=signature.kind,
        proven=proof.proven,
        fires_on=len(signature.fires_on),
        passes_on=len(signature.passes_on),
        problems=tuple(message for _, message in proof.problems),
        pattern=redactor.pattern(signature.pattern, lesson),
        language=redactor.code(signature.language, lesson),
        paths=tuple(redactor.pattern(glob, lesson) for glob in signature.paths),
        examples=Examples(shown(signature.fires_on), shown(signature.passes_on)),
        verified=is_verified(brain, lesson.id),
    )
