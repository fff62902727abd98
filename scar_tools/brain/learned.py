"""Reading trained models from the private state. Each is one JSON file, with no code."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from scar_tools.brain.project import Project

FORMAT = 1


class Coefficient(NamedTuple):
    """A feature's weight, and the range of its values in training."""

    weight: float
    low: float
    high: float


class Linear(NamedTuple):
    """Says yes when a weighted sum of features is positive. A missing feature is 0."""

    bias: float
    terms: dict[str, Coefficient]

    def says_yes(self, features: Mapping[str, float]) -> bool:
        """The prediction. Values are clamped to their training range, to limit outliers."""
        parts = (
            weight * min(high, max(low, features.get(name, 0.0)))
            for name, (weight, low, high) in self.terms.items()
        )
        return self.bias + sum(parts) > 0

    def has_seen(self, name: str, value: float) -> bool:
        _, low, high = self.terms.get(name, (0.0, 0.0, 0.0))
        return low <= value <= high


def model_file(project: Project, name: str) -> str:
    return os.path.join(project.local, "models", f"{name}.json")


def stored(project: Project, name: str) -> dict[str, Any]:
    """The model's JSON; empty if the file is missing, damaged or of another format."""
    try:
        with open(model_file(project, name), "rb") as file:
            data = json.load(file)
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) and data.get("format") == FORMAT else {}


def promoted(project: Project, name: str) -> Any:
    """The model's parameters, not validated; None unless it was promoted."""
    data = stored(project, name)
    return data.get("model") if data.get("promoted") is True else None


def linear(project: Project, name: str) -> Linear | None:
    """The promoted linear model, or None if there is none or it is malformed."""
    data = promoted(project, name)
    try:
        terms = {key: Coefficient(*map(_finite, term)) for key, term in data["terms"].items()}
        return Linear(_finite(data["bias"]), terms)
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError):
        return None


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return float(value)
