"""Whether the built-in heuristic or the model is in use, and why."""

import os
from typing import Any, NamedTuple

from scar_tools.brain import learned
from scar_tools.brain.project import Project
from scar_tools.curation.training.gate import Gain
from scar_tools.curation.training.trainer import LEARNERS


class ModelState(NamedTuple):
    name: str
    state: str  # untrained, promoted, rejected, reverted or broken
    gain: Gain | None = None  # over the heuristic, at the last trial
    trained: str = ""

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "decides": "model" if self.state == "promoted" else "rule",
            "state": self.state,
            "trained": self.trained or None,
            "measure": LEARNERS[self.name].measure,
            "over_rule": self.gain and self.gain._asdict(),
        }

    def __str__(self) -> str:
        margin = f"{LEARNERS[self.name].measure} {self.gain}, on {self.trained}"
        again = f"scar train {self.name}"
        return {
            "promoted": f"the model is used: {margin}",
            "rejected": f"the built-in heuristic is used; the model did not pass: {margin}",
            "reverted": "the built-in heuristic is used; the model was reverted",
            "broken": f"the built-in heuristic is used; the model is missing or damaged: {again}",
            "untrained": f"the built-in heuristic is used; no model yet: {again}",
        }[self.state]


def state_of(project: Project, name: str) -> ModelState:
    if not os.path.lexists(learned.model_file(project, name)):
        return ModelState(name, "untrained")
    stored = learned.stored(project, name)
    if stored.get("reverted"):
        return ModelState(name, "reverted")
    in_force = LEARNERS[name].in_force(project)
    try:
        gain = Gain._make(float(stored["over_rule"][key]) for key in Gain._fields)
    except (KeyError, TypeError, ValueError, OverflowError):
        gain = None
    if not in_force and (stored.get("promoted") or not gain):
        return ModelState(name, "broken")
    return ModelState(
        name, "promoted" if in_force else "rejected", gain, str(stored.get("at"))[:10]
    )
