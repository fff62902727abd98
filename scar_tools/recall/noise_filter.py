"""The noise filter: once promoted, it mutes results like those that were reported as noise."""

from collections.abc import Mapping

from scar_tools.brain.learned import Linear

NAME = "noise"
_UNUSED = ("lessons", "rule", "name")  # the first drifts with time; the others are exempt


def features(of_result: Mapping[str, float]) -> dict[str, float] | None:
    """The model's input. None for what is never muted: a rule, a match by name, a listing."""
    if of_result.get("rule") or of_result.get("name") or not of_result.get("task_words"):
        return None
    return {name: value for name, value in of_result.items() if name not in _UNUSED}


def is_noise(model: Linear | None, of_result: Mapping[str, float]) -> bool:
    """Whether to mute a result. False if training saw only the other encoder mode's scores."""
    if model is None or (given := features(of_result)) is None:
        return False
    return model.has_seen("encoder", given.get("encoder", 0.0)) and model.says_yes(given)
