"""How many separate times something went wrong."""

import itertools
from collections.abc import Sequence

from scar_tools.text.similarity import groups, similarity, vocabulary


def independent(records: Sequence[tuple[str, str]], threshold: float) -> int:
    """Count (incident, text) pairs; those that share an incident or read alike count once."""
    words = [vocabulary(text) for _, text in records]
    links = (
        (one, other)
        for one, other in itertools.combinations(range(len(records)), 2)
        if (records[one][0] and records[one][0] == records[other][0])
        or similarity(words[one], words[other]) >= threshold
    )
    return len(groups(len(records), links))
