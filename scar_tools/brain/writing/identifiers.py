"""How much of a fix's code a lesson mentions, so that the hunks about it can come first."""

import re

from scar_tools.brain.formats.change import Hunk

_IDENTIFIER = re.compile(r"\b(?=\w*(?:[a-z][A-Z]|[^\W_]_[^\W_]))\w{5,80}")


def identifiers(text: str) -> set[str]:
    """Return the names of several words, such as `maxAge` and `max_age`: prose has none."""
    return set(_IDENTIFIER.findall(text))


def mentions(names: set[str], hunk: Hunk) -> int:
    """Return how many of the names are on the hunk's changed lines."""
    return len(names & identifiers("\n".join([*hunk.changed("-"), *hunk.changed("+")])))
