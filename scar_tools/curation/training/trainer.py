"""Training a model, storing the verdict, telling whether it is in use, and reverting it."""

import json
import os
from typing import Any, NamedTuple

from scar_tools.brain import learned
from scar_tools.brain.brain import Brain
from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.curation.training import trials
from scar_tools.curation.training.encoder.learner import EncoderLearner
from scar_tools.curation.training.false_alarms import FalseAlarmFlag
from scar_tools.curation.training.learner import Example, Learner
from scar_tools.curation.training.noise_filter import NoiseFilter
from scar_tools.files import write_atomically
from scar_tools.text.dates import now

SEED = 0
LEARNERS: dict[str, Learner[Any]] = {
    learner.name: learner for learner in (NoiseFilter(), FalseAlarmFlag(), EncoderLearner())
}


class TrainingResult(NamedTuple):
    """The result of training or reverting. It quotes no lesson, so any scope may see it."""

    name: str
    promoted: bool  # by this run
    reason: str
    examples: int = 0
    trial: trials.Trial | None = None
    blocked: bool = False  # by something that is not installed

    def as_json(self) -> dict[str, Any]:
        data = {key: getattr(self, key) for key in ("name", "promoted", "reason", "examples")}
        if not (trial := self.trial):
            return data
        return data | {
            "held_out": trial.held_out,
            "measure": LEARNERS[self.name].measure,
            "scores": {name: round(score, 4) for name, score in trial.scores.items()},
            "over_rule": trial.over_rule._asdict(),
            "over_shuffled": trial.over_shuffled._asdict(),
        }


def _with_all_scopes(brain: Brain) -> Brain:
    """Return the brain with every scope visible, since one model serves them all."""
    home = brain.project.at_home()
    return brain if home == brain.project else Brain(home, cache=brain.cache)


def train(brain: Brain, name: str, seed: int = SEED) -> TrainingResult:
    """Train a model, and use it only if it passes. With too little data, nothing changes."""
    learner, home, project = LEARNERS[name], _with_all_scopes(brain), brain.project
    examples = learner.examples(home)
    if lack := trials.shortfall(learner, examples, seed):
        reason = f"too little data: it {lack}. It learns from {learner.source}"
        return TrainingResult(name, False, reason, len(examples))
    if obstacle := learner.obstacle(project):
        return TrainingResult(name, False, obstacle, len(examples), blocked=True)
    was_in_force = learner.in_force(project)
    with learner.workspace(home):
        trial = trials.run_trial(learner, examples, seed)
        verdict = TrainingResult(name, trial.passed, _reason(learner, trial), len(examples), trial)
        model = learner.keep(project, trial.tested, examples) if trial.passed else None
        details = {"seed": seed, "data": _data_version(examples), "model": model}
        _store(project, name, verdict.as_json() | details)
        if not trial.passed:
            learner.discard(project)
    if trial.passed or was_in_force:
        learner.changed(brain)
    return verdict


def revert(brain: Brain, name: str) -> TrainingResult:
    """Go back to the heuristic. Upkeep will not retrain the model until someone runs `train`."""
    learner, project = LEARNERS[name], brain.project
    was_in_force = learner.in_force(project)
    verdict = TrainingResult(
        name, False, f"reverted; upkeep leaves it alone until `scar train {name}`"
    )
    _store(project, name, verdict.as_json() | {"reverted": True})
    learner.discard(project)
    if was_in_force:
        learner.changed(brain)
    return verdict


def due(brain: Brain) -> list[str]:
    """Return the cheap models that have enough data, which changed since their last trial."""
    names, home, project = [], _with_all_scopes(brain), brain.project
    for name, learner in LEARNERS.items():
        last = learned.stored(project, name)
        if learner.cheap and not last.get("reverted"):
            examples = learner.examples(home)
            damaged = last.get("promoted") and not learner.in_force(project)
            stale = damaged or last.get("data") != _data_version(examples)
            if stale and not trials.shortfall(learner, examples, SEED):
                names.append(name)
    return names


def _data_version(examples: list[Example]) -> str:
    """Return a text that changes with the examples, even when their number is at its cap."""
    return f"{len(examples)} {max((example.at for example in examples), default='')}".strip()


def _reason(learner: Learner[Any], trial: trials.Trial) -> str:
    if trial.passed:
        said = f"it beat the heuristic ({trial.over_rule})"
    elif trial.over_rule.low > 0:
        said = f"it did not clearly beat itself on shuffled labels ({trial.over_shuffled})"
    else:
        how = "lost to" if trial.over_rule.high < 0 else "did not clearly beat"
        said = f"it {how} the heuristic ({trial.over_rule})"
    scores = ", ".join(f"{name} {score:.3f}" for name, score in trial.scores.items())
    return (
        f"{said}. {learner.measure.capitalize()} on {trial.held_out:,} held-out examples: {scores}"
    )


def _store(project: Project, name: str, data: dict[str, Any]) -> None:
    make_state_folder(project.local)
    text = json.dumps({"format": learned.FORMAT, "at": now(), **data}, indent=2, allow_nan=False)
    write_atomically(learned.model_file(project, name), text.encode() + b"\n")


class ModelState(NamedTuple):
    """Whether the built-in heuristic or the model is in use, and why."""

    name: str
    state: str  # untrained, promoted, rejected, reverted or broken
    gain: trials.Gain | None = None  # over the heuristic, at the last trial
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
        gain = trials.Gain._make(float(stored["over_rule"][key]) for key in trials.Gain._fields)
    except (KeyError, TypeError, ValueError, OverflowError):
        gain = None
    if not in_force and (stored.get("promoted") or not gain):
        return ModelState(name, "broken")
    return ModelState(
        name, "promoted" if in_force else "rejected", gain, str(stored.get("at"))[:10]
    )
