"""The levels of confidence, in hundredths, and their names."""

LOWEST = 10
HIGHEST = 90
INJECTED_FROM = 30  # also the floor for agents' votes, so they cannot silence a lesson


def label(confidence: int) -> str:
    return "low" if confidence < 50 else "medium" if confidence < 70 else "high"


def advice(confidence: int) -> str:
    """The label of an alert at this confidence; empty for a lesson that is not injected."""
    tiers = ((70, "follow"), (40, "take care"), (INJECTED_FROM, "be aware"))
    return next((words for least, words in tiers if confidence >= least), "")
