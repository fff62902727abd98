"""On held-out data, a model must beat both the heuristic and itself on shuffled labels."""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from scar_tools.curation.training.learner import Example, Learner
from scar_tools.text.wording import plural

_GROUPS = 4
_EARLY_SHARE = 0.6
_RESAMPLES = 2000
_Z = 1.96
_FEWEST_HELD_EXAMPLES = 30
_FEWEST_HELD_LESSONS = 5


class Fold(NamedTuple):
    train: list[Example]
    test: list[Example]


def folds(examples: Sequence[Example], seed: int) -> list[Fold]:
    """Return a fold for each group of lessons, the newest first. No example is tested twice.

    A fold tests its group's late events, and trains on the other groups' early ones. An example
    with no time is divided by its lesson alone. The seed settles ties.
    """
    mixed = random.Random(seed).sample(list(examples), len(examples))
    events = sorted((example for example in mixed if example.at), key=lambda example: example.at)
    timeless = [example for example in mixed if not example.at]
    cut = round(len(events) * _EARLY_SHARE)
    early, late = events[:cut] + timeless, events[cut:] + timeless
    return [
        Fold([e for e in early if e.lesson not in held], [e for e in late if e.lesson in held])
        for held in _groups(examples, seed)
    ]


def shuffled(examples: Sequence[Example], seed: int) -> list[Example]:
    """Return the examples with their answers shuffled, as a control with nothing to learn."""
    answers = random.Random(seed).sample([e.answer for e in examples], len(examples))
    return [e._replace(answer=answer) for e, answer in zip(examples, answers, strict=True)]


def _groups(examples: Sequence[Example], seed: int) -> list[set[str]]:
    created = {example.lesson: example.created for example in examples}
    lessons = random.Random(seed).sample(sorted(created), len(created))
    lessons.sort(key=created.__getitem__, reverse=True)
    size = len(lessons)
    return [set(lessons[size * n // _GROUPS : size * (n + 1) // _GROUPS]) for n in range(_GROUPS)]


class Gain(NamedTuple):
    """A difference between two mean scores, and its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:+.3f}, 95% interval {self.low:+.3f} to {self.high:+.3f}"


class Trial(NamedTuple):
    held_out: int
    scores: dict[str, float]  # of the model, the heuristic and the shuffled model
    over_rule: Gain
    over_shuffled: Gain
    tested: Any  # the model of the last fold

    @property
    def passed(self) -> bool:
        return self.over_rule.low > 0 and self.over_shuffled.low > 0


def shortfall(learner: Learner[Any], examples: Sequence[Example], seed: int) -> str:
    """Return why there is too little data for a trial, or "" if there is enough."""
    lessons = len({example.lesson for example in examples})
    if len(examples) < learner.fewest_examples or lessons < learner.fewest_lessons:
        return (
            f"has {_amount(len(examples), lessons)}, and needs "
            f"{_amount(learner.fewest_examples, learner.fewest_lessons)}"
        )
    if lack := learner.shortfall(examples):
        return lack
    held = [example for fold in _folds(learner, examples, seed) for example in fold.test]
    lessons = len({example.lesson for example in held})
    if len(held) < _FEWEST_HELD_EXAMPLES or lessons < _FEWEST_HELD_LESSONS:
        return (
            f"has {_amount(len(held), lessons)} to hold out, and needs "
            f"{_amount(_FEWEST_HELD_EXAMPLES, _FEWEST_HELD_LESSONS)}"
        )
    return ""


def run_trial(learner: Learner[Any], examples: Sequence[Example], seed: int) -> Trial:
    """Train and score the model, the heuristic and the control. Check `shortfall` first."""
    held: list[Example] = []
    marks: dict[str, list[float]] = {"model": [], "rule": [], "shuffled": []}
    for train, test in _folds(learner, examples, seed):
        held += test
        marks["rule"] += learner.scores(None, test)
        model = learner.fit(train, seed)
        marks["model"] += learner.scores(model, test)
        marks["shuffled"] += learner.scores(learner.fit(shuffled(train, seed), seed), test)
    weights = learner.weights(held)

    def over(rival: str) -> Gain:
        differences = [a - b for a, b in zip(marks["model"], marks[rival], strict=True)]
        return gain([example.lesson for example in held], differences, weights, seed)

    scores = {
        name: sum(mark * weight for mark, weight in zip(found, weights, strict=True)) / sum(weights)
        for name, found in marks.items()
    }
    return Trial(len(held), scores, over("rule"), over("shuffled"), model)


def gain(
    lessons: Sequence[str], differences: Sequence[float], weights: Sequence[float], seed: int
) -> Gain:
    """Bootstrap the mean difference by whole lessons, since a lesson's examples are correlated."""
    totals: dict[str, tuple[float, float]] = {}
    for lesson, difference, weight in zip(lessons, differences, weights, strict=True):
        so_far = totals.get(lesson, (0.0, 0.0))
        totals[lesson] = so_far[0] + difference * weight, so_far[1] + weight
    parts, draw = list(totals.values()), random.Random(seed).choices
    means = sorted(_mean(draw(parts, k=len(parts))) for _ in range(_RESAMPLES))
    tail = int(_RESAMPLES * _tail(len(parts)))
    return Gain(_mean(parts), means[tail], means[-1 - tail])


def _tail(lessons: int) -> float:
    """Return the share to cut from each end: 2.5%, or less for few lessons, as Student's t does."""
    freedom = max(1, lessons - 1)
    t = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    return math.erfc(t * math.sqrt(lessons / freedom / 2)) / 2


def _mean(parts: Sequence[tuple[float, float]]) -> float:
    total, weight = map(sum, zip(*parts, strict=True))
    return float(round(total / weight, 4)) + 0.0  # so that a rounding error is no gain, nor -0.0


def _folds(learner: Learner[Any], examples: Sequence[Example], seed: int) -> list[Fold]:
    usable = [fold for fold in folds(examples, seed) if fold.train and fold.test]
    return usable if learner.cheap else usable[:1]


def _amount(examples: int, lessons: int) -> str:
    return f"{plural(examples, 'example')} of {plural(lessons, 'lesson')}"
