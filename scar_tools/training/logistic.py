"""Ridge logistic regression by Newton's method, in plain Python so that it needs no extra."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import mul

from scar_tools.brain.learned import Linear, Term

_MOST_FEATURES = 40
_RIDGE = 2.0
_MOST_STEPS = 25
_SETTLED = 0.01


def fit(rows: Sequence[Mapping[str, float]], labels: Sequence[bool]) -> Linear:
    """The model's sum is the log of the odds of a true label. It uses the commonest features."""
    counts = Counter(name for row in rows for name in row)
    names = sorted(counts, key=lambda name: (-counts[name], name))[:_MOST_FEATURES]
    values = {name: [row.get(name, 0.0) for row in rows] for name in names}
    terms = {name: Term(0.0, min(column), max(column)) for name, column in values.items()}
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
            bent = list(map(mul, column, curvature))
            equation = [_dot(bent, other) for other in columns]
            equation[place] += _RIDGE
            system.append([*equation, _dot(column, errors) - _RIDGE * weights[place]])
        step = _solve(system)
        weights = [weight + change for weight, change in zip(weights, step, strict=True)]
        if max(map(abs, step)) < _SETTLED:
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
