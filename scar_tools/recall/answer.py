"""What a recall returns."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.levels import advice

if TYPE_CHECKING:
    from scar_tools.brain.evidence.score import Evidence
    from scar_tools.brain.formats.model import Lesson


class Rating(NamedTuple):
    """The part of a lesson's evidence that recall ranks by and shows."""

    confidence: int  # in hundredths
    weight: float  # orders the results; a rule's boost is already in it
    failures: int
    provisional: bool = False
    noise_marks: int = 0

    @classmethod
    def of(cls, earned: "Evidence") -> "Rating":
        rest = earned.recurrence, earned.provisional, earned.noise_marks
        return cls(earned.confidence, earned.rank_weight, *rest)


class Card(NamedTuple):
    """The fields of a lesson that a result shows."""

    id: str
    title: str
    action: str
    mechanism: str
    label: str  # rule, provisional rule, lesson, meta or strength
    confidence: int
    weight: float
    failures: int
    source: str = ""
    path: str = ""
    kind: str = "lesson"
    summary: str = ""  # only if there is no action
    files: tuple[str, ...] = ()  # that it names
    stale: tuple[str, ...] = ()  # those of them that the repository has no longer

    def shown_to(self, audience: Audience) -> "Card":
        """The card less what its lesson's public form lacks, if that is what the audience gets."""
        if not audience.restricted:
            return self
        card = self._replace(source="", path="", **audience.reworded(self.id))
        return card._replace(summary="") if card.action else card

    def with_rating(self, rating: Rating) -> "Card":
        confidence, weight, failures, provisional, _ = rating
        label = "provisional rule" if provisional and self.label == "rule" else self.label
        return self._replace(label=label, confidence=confidence, weight=weight, failures=failures)


class Result(NamedTuple):
    card: Card
    score: float  # relevance times weight
    matched: list[str]
    features: dict[str, float]  # every number behind the score, by name
    shortened: bool = False
    tokens: int = 0
    file: str = ""  # the changed file that matched, if one did
    line: int = 0  # an added line of it, if it has one

    @property
    def by_author(self) -> bool:
        """Whether a reminder's own `paths`, trigger or name matched."""
        return bool(self.features.get("paths") or self.features.get("triggered"))


class Answer(NamedTuple):
    task: str
    results: list[Result]
    text: str  # the results as they go into a context; empty when there are none
    tokens: int
    cut: list[Result]  # would have been results, but for the budget
    muted: list[Result]  # bear on the task, but too doubtful to inject, likely noise or declined
    near: list[Result]  # the closest lessons that do not bear on it; only when explaining
    unknown: list[str]  # the task's words that no lesson has
    silence: str  # why there is no result; empty if there is one
    encoder: bool
    also: list[Card]  # the next best by title, for a task that someone asked about


def card(lesson: "Lesson") -> Card:
    """A lesson's card with no evidence, so that it can be cached. Add it with `with_rating`."""
    label = "rule" if lesson.is_rule else lesson.kind
    texts = (lesson.title, lesson.action, lesson.mechanism)
    rest = (lesson.source, lesson.path, lesson.kind, "" if lesson.action else lesson.summary)
    return Card(lesson.id, *texts, label, 0, 1.0, 0, *rest)


def tier(confidence: int) -> str:
    """The label of a result at this confidence, such as `follow`."""
    return advice(confidence) or "doubtful"


def as_json(answer: Answer, explain: bool = False) -> dict[str, Any]:
    data: dict[str, Any] = {
        "results": [_result_json(result, explain) for result in answer.results],
        "tokens": answer.tokens,
        "cut": [result.card.id for result in answer.cut],
        "muted": [result.card.id for result in answer.muted],
        "encoder": answer.encoder,
        "also": [{"id": c.id, "title": c.title, "source": c.source} for c in answer.also],
    }
    if explain:
        near = [_result_json(result, explain) for result in answer.near]
        data |= {"silence": answer.silence, "unknown": answer.unknown, "near": near}
    return data


def _result_json(result: Result, explain: bool) -> dict[str, Any]:
    shown = result.card
    data = {
        "id": shown.id,
        "title": shown.title,
        "source": shown.source,
        "score": round(result.score, 4),
        "confidence": shown.confidence / 100,
        "matched": result.matched,
        "advice": tier(shown.confidence),
        "kind": shown.kind,
        "rule": shown.label.endswith("rule"),
        "provisional": shown.label == "provisional rule",
        "action": shown.action,
        "summary": shown.summary,
        "mechanism": shown.mechanism,
        "recurrence": shown.failures,
        "path": shown.path,
        "stale": list(shown.stale),
        "shortened": result.shortened,
        "tokens": result.tokens,
    }
    return data | {"features": result.features} if explain else data


def cards(brain: Brain, ids: Iterable[str]) -> list[Card]:
    """The rated cards of `ids`, each of which must have a signature or `paths`."""
    watching = [name for name, facts in brain.lessons.items() if facts.has_signature or facts.paths]
    rows = brain.map_lessons("cards", lambda lesson: tuple(card(lesson)), watching)
    rated = (Card._make(rows[n]).with_rating(Rating.of(brain.evidence(n))) for n in ids)
    return [each.shown_to(Audience(brain)) for each in rated]
