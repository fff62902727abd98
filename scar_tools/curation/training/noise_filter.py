"""The noise filter's examples: recall results, each labelled by the vote that followed it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.curation.training.learner import Example, Vote, local_votes
from scar_tools.curation.training.linear import LinearLearner
from scar_tools.recall import ledger, noise_filter

_SCORED = ("recall", "note", "reminder")  # the ledger's kinds whose lessons may have features


class _Shown(NamedTuple):
    at: str
    task: str
    features: dict[str, float]


class NoiseFilter(LinearLearner):
    name = noise_filter.NAME
    label = "Noise filter"
    rule = "every result over the floor is shown"
    source = "recall results voted `help`, `noise` or `healed` (not needed) on this machine"
    yes, no = "noisy results", "useful ones"

    def labelled(self, brain: Brain) -> Iterator[Example]:
        """Label each result by its latest vote, preferring a person's to an agent's."""
        votes = list(local_votes(brain, ("help", "healed", "noise")))
        history = _history(brain) if votes else {}
        rated: dict[tuple[str, str], tuple[_Shown, Vote]] = {}
        for vote in sorted(votes, key=lambda vote: vote.via == "cli"):
            if shown := _voted_on(vote, history.get((vote.scope, vote.lesson), [])):
                rated[vote.lesson, shown.at] = shown, vote
        for shown, vote in rated.values():
            given = noise_filter.features(shown.features)
            if given and all(type(v) in (int, float) and math.isfinite(v) for v in given.values()):
                yield Example(vote.lesson, shown.at, given, vote.outcome == "noise")


def _history(brain: Brain) -> dict[tuple[str, str | None], list[_Shown]]:
    """Return past results by scope and lesson, muted ones too, so that a `help` can unmute."""
    history = defaultdict(list)
    for entry in ledger.read(brain.project):
        for part in (*entry.lessons, *entry.muted) if entry.kind in _SCORED else ():
            if part.features:  # the ledger keeps none for its oldest entries
                shown = _Shown(entry.at, entry.task, part.features)
                history[entry.scope, brain.resolve(part.id)].append(shown)
    return history


def _voted_on(vote: Vote, history: list[_Shown]) -> _Shown | None:
    """Return the latest recall of the task that the vote names, or else the latest of all."""
    before = [shown for shown in history if vote.could_concern(shown.at)]
    return max(before, key=lambda shown: (shown.task == vote.task, shown.at), default=None)
