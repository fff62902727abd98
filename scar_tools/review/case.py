"""Putting together the case for one rule."""

from scar_tools.brain.brain import Brain
from scar_tools.evidence.score import shortfalls
from scar_tools.evidence.votes import counted
from scar_tools.formats.model import Lesson
from scar_tools.gates.cap import former_self
from scar_tools.review.model import Backtest, Case, Proven, Thresholds
from scar_tools.review.redaction import Redactor
from scar_tools.signatures.model import Signature
from scar_tools.signatures.proof import prove


def make_case(
    brain: Brain,
    lesson: Lesson,
    shown: Redactor,
    backtest: Backtest | None,
    base: Brain | None = None,
) -> Case:
    """With a `base`, it also says how much of the evidence arrives with the rule itself."""
    facts, bar = brain.lessons[lesson.id], brain.settings.promotion
    evidence = brain.evidence(lesson.id)
    new_records, new_confirmations = _arriving(brain, lesson, base) if base else (0, 0)
    return Case(
        id=shown.name(lesson.id),
        title=shown.prose(lesson.title, lesson),
        action=shown.prose(lesson.action, lesson),
        eligible=evidence.eligible,
        missing=tuple(shortfalls(brain.history.basis(facts), bar)),
        override=shown.prose(lesson.override),
        provisional=evidence.provisional,
        recurrence=evidence.recurrence,
        confirmations=evidence.confirmations,
        disconfirmations=evidence.disconfirmations,
        confirmers=evidence.confirmers,
        records_in_change=new_records,
        confirmations_in_change=new_confirmations,
        dismissals=evidence.votes["dismiss"],
        thresholds=Thresholds._make(getattr(bar, key) for key in Thresholds._fields),
        signature=_proven(lesson.signature) if lesson.signature else None,
        backtest=shown.backtest(backtest) if backtest else None,
    )


def _arriving(brain: Brain, lesson: Lesson, base: Brain) -> tuple[int, int]:
    facts = brain.lessons[lesson.id]
    was = former_self(facts, brain, base)
    before = set(base.history.outcomes(was)) if was else set()
    votes = counted(brain.history.outcomes(facts))
    return (
        sum(record.id not in base.records for record in brain.history.records(facts)),
        sum(vote.outcome == "confirm" and vote not in before for vote in votes),
    )


def _proven(signature: Signature) -> Proven:
    proof = prove(signature)
    examples = len(signature.fires_on), len(signature.passes_on)
    problems = tuple(message for _, message in proof.problems)
    return Proven(signature.kind, proof.proven, *examples, problems)
