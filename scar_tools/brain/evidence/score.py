"""A lesson's confidence, weight and eligibility. Confidence and weight are in hundredths."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scar_tools.brain.evidence.levels import HIGHEST, INJECTED_FROM, LOWEST, label
from scar_tools.brain.evidence.votes import OUTCOMES, Tally
from scar_tools.brain.settings.tables import EvidenceSettings, PromotionSettings, hundredths
from scar_tools.text.similarity import alike, groups, vocabulary
from scar_tools.text.wording import plural

SINGLE_RECORD_CONFIRMATIONS = 2


class Basis(NamedTuple):
    """All that the evidence depends on. The declared confidence is not part of it."""

    recurrence: int = 0
    newest_record: str = ""
    proven: bool = False
    manual: bool = False
    is_rule: bool = False
    overridden: bool = False
    tally: Tally = Tally()
    limit: int = HIGHEST  # the confidence that votes at its source have left an included lesson


class Evidence(NamedTuple):
    recurrence: int
    tier: str
    ceiling: int
    confidence: int
    label: str
    weight: int
    rank_weight: float  # the weight as a factor, with a rule's boost
    confirmations: int
    disconfirmations: int
    confirmers: int
    support: int
    eligible: bool
    proven: bool
    provisional: bool
    votes: dict[str, int]
    noise_marks: int = 0

    @property
    def help_share(self) -> float | None:
        """The share of `help` among the votes on usefulness: a strength's evidence."""
        cast = self.votes["help"] + self.votes["noise"] + self.votes["harm"]
        return self.votes["help"] / cast if cast else None

    def as_json(self) -> dict[str, Any]:
        """The evidence for JSON output, with confidences and the weight as fractions."""
        return {
            "recurrence": self.recurrence,
            "tier": self.tier,
            "ceiling": self.ceiling / 100,
            "confidence": self.confidence / 100,
            "weight": self.weight / 100,
            "confirmations": self.confirmations,
            "disconfirmations": self.disconfirmations,
            "eligible": self.eligible,
            "label": self.label,
            "confirmers": self.confirmers,
            "support": self.support,
            "proven": self.proven,
            "provisional": self.provisional,
            "votes": self.votes,
        }


def ceiling_steps(basis: Basis, policy: EvidenceSettings) -> list[tuple[str, int]]:
    """Each term that moves the ceiling, with the value so far. The last value is the ceiling."""
    records = basis.recurrence
    value = hundredths(policy.ceilings[min(max(records, 1), len(policy.ceilings)) - 1])
    steps = [(f"for {plural(records, 'independent record')}", value)]

    def move(reason: str, new: int) -> None:
        nonlocal value
        if min(new, HIGHEST) != value:
            value = min(new, HIGHEST)
            steps.append((reason, value))

    confirmations = basis.tally.of("confirm")
    if basis.proven:
        move("with its proven check", value + hundredths(policy.signature_bonus))
    if basis.tally.support >= policy.support_needed:
        move("with the support of its outcomes", value + hundredths(policy.support_bonus))
    if records <= 1 and confirmations < SINGLE_RECORD_CONFIRMATIONS:
        limit = hundredths(policy.single_record_limit)
        move("at most, until it recurs or is confirmed twice", min(value, limit))
    if basis.manual and confirmations:
        move("as a confirmed manual lesson", max(value, hundredths(policy.taught_floor)))
    return steps


def ceiling(basis: Basis, policy: EvidenceSettings) -> int:
    return ceiling_steps(basis, policy)[-1][1]


def _confidence(top: int, basis: Basis, policy: EvidenceSettings) -> int:
    recent = [
        (outcome, via) for day, outcome, via in basis.tally.fading if day > basis.newest_record
    ]
    if any(outcome == "irrelevant" for outcome, _ in recent):
        return LOWEST
    step = hundredths(policy.healed_step)
    by_people = sum(via == "cli" for _, via in recent)
    after_agents = max(min(top, INJECTED_FROM), top - step * (len(recent) - by_people))
    return max(LOWEST, after_agents - step * by_people)


def shortfalls(basis: Basis, bar: PromotionSettings) -> list[str]:
    """Each promotion requirement that is not met; empty when it is eligible."""
    confirmed, refuted = basis.tally.of("confirm"), basis.tally.of("refute")
    counts = (
        ("independent records", basis.recurrence, bar.min_recurrence),
        ("confirmations", confirmed, bar.min_confirmations),
        ("different confirmers", basis.tally.confirmers, bar.min_confirmers),
    )
    missing = [f"{has} of {needs} {name}" for name, has, needs in counts if has < needs]
    if refuted * 100 > hundredths(bar.max_refuted) * (confirmed + refuted):
        checks = confirmed + refuted
        missing.append(
            f"{refuted} of {checks} votes on its truth refuted it, over {bar.max_refuted:.0%}"
        )
    return missing


def assess(basis: Basis, policy: EvidenceSettings, bar: PromotionSettings) -> Evidence:
    votes = basis.tally
    top = ceiling(basis, policy)
    confidence = min(_confidence(top, basis, policy), basis.limit)
    eligible = not shortfalls(basis, bar)
    provisional = basis.is_rule and basis.overridden and not eligible
    boost = policy.rule_boost if basis.is_rule and not provisional else 1
    return Evidence(
        recurrence=basis.recurrence,
        tier=("weak", "weak", "emerging", "strong")[min(basis.recurrence, 3)],
        ceiling=top,
        confidence=confidence,
        label=label(confidence),
        weight=votes.weight,
        rank_weight=round(votes.weight * boost / 100, 4),
        confirmations=votes.of("confirm"),
        disconfirmations=votes.of("refute"),
        confirmers=votes.confirmers,
        support=votes.support,
        eligible=eligible,
        proven=basis.proven,
        provisional=provisional,
        votes=dict(zip(OUTCOMES, votes.counts, strict=True)),
        noise_marks=votes.noise_marks,
    )


def ways_up(basis: Basis, policy: EvidenceSettings) -> list[tuple[str, int]]:
    """Each step that would raise the ceiling, with the ceiling that it would give."""

    def with_votes(outcome: str, more: int) -> Basis:
        counts = list(basis.tally.counts)
        counts[OUTCOMES.index(outcome)] += more
        return basis._replace(tally=basis.tally._replace(counts=tuple(counts)))

    records = max(basis.recurrence, 1) + 1
    support = max(policy.support_needed - basis.tally.support, 0)
    checks = max(SINGLE_RECORD_CONFIRMATIONS - basis.tally.of("confirm"), 0)
    checks = 1 if basis.manual and checks else checks
    steps = (
        (f"{records} independent records", basis._replace(recurrence=records)),
        ("a proven check", basis._replace(proven=True)),
        (f"{support} more `help`", with_votes("help", support)),
        (f"{checks} more `confirm`", with_votes("confirm", checks)),
    )
    now = ceiling(basis, policy)
    return [(name, top) for name, changed in steps if (top := ceiling(changed, policy)) > now]


def independent(records: Sequence[tuple[set[str], str]], threshold: float) -> int:
    """Count (incidents, text) pairs; those that share an incident or read alike count once."""
    first: dict[str, int] = {}
    links = [
        (first.setdefault(incident, place), place)
        for place, (incidents, _) in enumerate(records)
        for incident in incidents
    ]
    links += alike([vocabulary(text) for _, text in records], threshold)
    return len(groups(len(records), links))
