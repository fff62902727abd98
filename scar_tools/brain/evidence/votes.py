"""Outcomes, and what a lesson's outcomes add up to."""

from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.brain.settings.tables import EvidenceSettings, hundredths

OUTCOMES = ("help", "noise", "harm", "healed", "dismiss", "confirm", "refute", "irrelevant")
PERSON_ONLY = ("confirm", "refute", "irrelevant")
CHANNELS = ("cli", "mcp", "hook")
_GROUPS = {
    "help": "use",
    "noise": "use",
    "harm": "use",
    "confirm": "truth",
    "refute": "truth",
    "healed": "healed",
}


class Outcome(NamedTuple):
    """One event. The fields are in this order so that outcomes sort by time, then file name."""

    at: str
    name: str
    outcome: str
    author: str
    via: str
    note: str = ""
    claim: str = ""  # on a confirmation, a hash of the title and action that were confirmed

    @property
    def day(self) -> str:
        return self.at[:10]


class Tally(NamedTuple):
    """The votes that count, reduced to plain values. Weight is in hundredths."""

    counts: tuple[int, ...] = (0,) * len(OUTCOMES)
    weight: int = 100
    confirmers: int = 0
    # The day, outcome and channel of each `healed` and `irrelevant` since the last vote in favour.
    fading: tuple[tuple[str, str, str], ...] = ()
    noise_marks: int = 0  # people's `noise` votes since a person's last vote in favour

    def of(self, outcome: str) -> int:
        return self.counts[OUTCOMES.index(outcome)]

    @property
    def support(self) -> int:
        return self.of("help") + self.of("confirm") - self.of("harm") - self.of("refute")


def counted(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The votes that count: the latest per author, day and group, preferring a person's."""
    votes: dict[object, Outcome] = {}
    for vote in sorted(outcomes):
        if vote.outcome not in OUTCOMES or (vote.outcome in PERSON_ONLY and vote.via != "cli"):
            continue
        group = _GROUPS.get(vote.outcome)
        key = (vote.author, vote.day, group) if group else vote
        if vote.via == "cli" or key not in votes or votes[key].via != "cli":
            votes[key] = vote
    return sorted(votes.values())


def tally(outcomes: Iterable[Outcome], policy: EvidenceSettings) -> Tally:
    votes = counted(outcomes)
    steps = {"help": policy.help_step, "noise": -policy.noise_step, "harm": -policy.harm_step}
    low, high = hundredths(policy.min_weight), hundredths(policy.max_weight)
    weight = 100
    for vote in votes:
        weight = min(high, max(low, weight + hundredths(steps.get(vote.outcome, 0))))
    names = [vote.outcome for vote in votes]
    backed = max((vote.day for vote in votes if vote.outcome in ("help", "confirm")), default="")
    marks = 0
    for vote in votes:
        if vote.via == "cli":
            marks = 0 if vote.outcome in ("help", "confirm") else marks + (vote.outcome == "noise")
    return Tally(
        noise_marks=marks,
        counts=tuple(map(names.count, OUTCOMES)),
        weight=weight,
        confirmers=len({vote.author for vote in votes if vote.outcome == "confirm"}),
        fading=tuple(
            (vote.day, vote.outcome, vote.via)
            for vote in votes
            if vote.outcome in ("healed", "irrelevant") and vote.day > backed
        ),
    )
