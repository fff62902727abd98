"""The noise filter: once promoted, it mutes results like those that were reported as noise."""

from collections.abc import Mapping

from scar_tools.brain.learned import Linear

NAME = "noise"
_EXEMPT = ("rule", "name", "paths", "triggered")
_UNUSED = ("lessons", *_EXEMPT)  # the first drifts with time
_MODES = ("encoder", "code")  # each has scores on a scale of its own


def features(of_result: Mapping[str, float]) -> dict[str, float] | None:
    """The model's input. None for what is never muted: a rule, a listing, a match by name, and a
    reminder by the lesson's own `paths` or trigger.
    """
    code = float("passage" in of_result)
    if any(map(of_result.get, _EXEMPT)) or not (of_result.get("task_words") or code):
        return None
    given = {name: value for name, value in of_result.items() if name not in _UNUSED}
    return given | {"code": code}


def is_noise(model: Linear | None, of_result: Mapping[str, float]) -> bool:
    """Whether to mute a result. False if training saw no score of this result's mode."""
    if model is None or (given := features(of_result)) is None:
        return False
    seen = all(model.has_seen(mode, given.get(mode, 0.0)) for mode in _MODES)
    return seen and model.says_yes(given)
