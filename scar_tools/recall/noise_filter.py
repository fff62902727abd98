"""The noise filter: once promoted, it mutes results like those that were reported as noise."""

from collections.abc import Mapping

from scar_tools.brain.learned import Linear

NAME = "noise"
_UNUSED = ("lessons", "rule", "name")  # the first drifts with time; the others are exempt


def features(of_result: Mapping[str, float]) -> dict[str, float] | None:
    """None for what is never muted: a rule, a lesson asked for by name, a listing with no task."""
    if of_result.get("rule") or of_result.get("name") or not of_result.get("task_words"):
        return None
    return {name: value for name, value in of_result.items() if name not in _UNUSED}


def is_noise(model: Linear | None, of_result: Mapping[str, float]) -> bool:
    """Scores with and without the encoder differ in scale, so it judges only the kind it knows."""
    if model is None or (given := features(of_result)) is None:
        return False
    return model.has_seen("encoder", given.get("encoder", 0.0)) and model.says_yes(given)
