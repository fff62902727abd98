"""Logistic regression for a yes-or-no decision. A subclass needs only its texts and `labelled`."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from typing import Any

from scar_tools.brain import learned
from scar_tools.brain.brain import Brain
from scar_tools.brain.learned import Coefficient, Linear
from scar_tools.brain.project import Project
from scar_tools.curation.training.learner import Example, Learner

_MOST_EXAMPLES = 3000
_FEWEST_OF_EACH = 15
_ODDS = 2  # a wrong yes hides a lesson, which is worse than a wrong no
_MOST_FEATURES = 40
_RIDGE = 2.0
_MOST_STEPS = 25
_TOLERANCE = 0.01


class LinearLearner(Learner[Linear]):
    """The heuristic always says no. Both labels count equally, so a blind guess gains nothing."""

    measure = "balanced accuracy"
    fewest_examples = 100
    fewest_lessons = 8
    yes: str  # what the examples of each label are called
    no: str

    @abstractmethod
    def labelled(self, brain: Brain) -> Iterable[Example]:
        """Return examples whose `given` is a dict of numbers and whose `answer` is a bool."""

    def examples(self, brain: Brain) -> list[Example]:
        return sorted(self.labelled(brain), key=lambda example: example.at)[-_MOST_EXAMPLES:]

    def shortfall(self, examples: Sequence[Example]) -> str:
        yes = sum(example.answer for example in examples)
        no = len(examples) - yes
        if min(yes, no) >= _FEWEST_OF_EACH:
            return ""
        return f"has {yes} {self.yes} and {no} {self.no}, and needs {_FEWEST_OF_EACH} of each"

    def fit(self, examples: Sequence[Example], seed: int = 0) -> Linear:
        """Fit a model that says yes at odds of 2:1, or twice the base odds if those are higher."""
        labels = [example.answer for example in examples]
        model = fit([example.given for example in examples], labels)
        base_odds = (sum(labels) + 1) / (len(labels) - sum(labels) + 1)
        return model._replace(bias=model.bias - math.log(_ODDS * max(1.0, base_odds)))

    def scores(self, model: Linear | None, examples: Sequence[Example]) -> list[float]:
        return [float(bool(model and model.says_yes(e.given)) == e.answer) for e in examples]

    def weights(self, examples: Sequence[Example]) -> list[float]:
        counts = Counter(example.answer for example in examples)
        return [1 / counts[example.answer] for example in examples]

    def keep(self, project: Project, tested: Linear, examples: Sequence[Example]) -> Any:
        """Refit on all the data, since each fold's model saw only a part of it."""
        return self.fit(examples)._asdict()

    def in_force(self, project: Project) -> bool:
        return learned.linear(project, self.name) is not None


def fit(rows: Sequence[Mapping[str, float]], labels: Sequence[bool]) -> Linear:
    """Fit a ridge logistic regression on the commonest features."""
    counts = Counter(name for row in rows for name in row)
    names = sorted(counts, key=lambda name: (-counts[name], name))[:_MOST_FEATURES]
    values = {name: [row.get(name, 0.0) for row in rows] for name in names}
    terms = {name: Coefficient(0.0, min(column), max(column)) for name, column in values.items()}
    scales = {n: _scale(column) for n, column in values.items() if terms[n].low < terms[n].high}
    columns = [[(v - mean) / spread for v in values[n]] for n, (mean, spread) in scales.items()]
    bias, *weights = _newton([[1.0] * len(rows), *columns], labels)
    for (name, (mean, spread)), weight in zip(scales.items(), weights, strict=True):
        terms[name] = terms[name]._replace(weight=weight / spread)
        bias -= weight * mean / spread
    return Linear(bias, terms)


def _scale(column: list[float]) -> tuple[float, float]:
    mean = sum(column) / len(column)
    return mean, math.sqrt(sum((value - mean) ** 2 for value in column) / len(column)) or 1.0


def _newton(columns: list[list[float]], labels: Sequence[bool]) -> list[float]:
    rows, weights = list(zip(*columns, strict=True)), [0.0] * len(columns)
    for _ in range(_MOST_STEPS):
        chances = [0.5 + math.tanh(_dot(row, weights) / 2) / 2 for row in rows]
        errors = [label - chance for label, chance in zip(labels, chances, strict=True)]
        curvature = [chance * (1 - chance) for chance in chances]
        system = []
        for place, column in enumerate(columns):
            weighted = list(map(mul, column, curvature))
            equation = [_dot(weighted, other) for other in columns]
            equation[place] += _RIDGE
            system.append([*equation, _dot(column, errors) - _RIDGE * weights[place]])
        step = _solve(system)
        weights = [weight + change for weight, change in zip(weights, step, strict=True)]
        if max(map(abs, step)) < _TOLERANCE:
            break
    return weights


def _solve(system: list[list[float]]) -> list[float]:
    """Gauss-Jordan elimination. The ridge keeps every pivot positive."""
    for place in range(len(system)):
        pivot = [value / system[place][place] for value in system[place]]
        system = [[a - row[place] * b for a, b in zip(row, pivot, strict=True)] for row in system]
        system[place] = pivot
    return [row[-1] for row in system]


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return float(sum(map(mul, one, other)))
