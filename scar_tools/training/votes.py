"""The outcomes that were given on this machine, which alone can be tied to what was shown here."""

import datetime
from collections.abc import Collection, Iterator
from typing import NamedTuple

from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.text.dates import parse_time

_REACH = datetime.timedelta(days=7)


class Vote(NamedTuple):
    at: str
    lesson: str  # by its id of today
    outcome: str
    via: str
    task: str
    scope: str

    def could_concern(self, at: str) -> bool:
        """Whether something shown at that time could be what was voted on."""
        earliest = datetime.datetime.fromisoformat(self.at) - _REACH
        return earliest.isoformat()[:19] <= at <= self.at


def local_votes(brain: Brain, outcomes: Collection[str]) -> Iterator[Vote]:
    """Oldest first. A damaged line, or a vote on a lesson that has gone, is passed over."""
    for event in logs.read(brain.project, "outcomes"):
        vote = Vote._make(str(event.get(key) or "") for key in Vote._fields)
        if vote.outcome in outcomes and (lesson := brain.resolve(vote.lesson)):
            try:
                at = parse_time(vote.at)
            except ValueError:
                continue
            if at >= "1970":
                yield vote._replace(at=at, lesson=lesson)
