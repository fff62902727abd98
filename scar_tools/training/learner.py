"""What a model must provide to be put through the gate."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Generic, NamedTuple, TypeVar

from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.text.dates import parse_time

Model = TypeVar("Model")
_REACH = datetime.timedelta(days=7)


class Example(NamedTuple):
    lesson: str
    at: str  # when it happened; empty for what is no event, such as a trigger
    given: Any  # what the model sees
    answer: Any  # what it should say
    created: str = ""  # the lesson's date, if the newest lessons are to be held out


class Learner(ABC, Generic[Model]):
    name: str
    label: str
    rule: str  # what decides without the model
    measure: str  # what the mean of `scores` is called
    source: str  # what its examples are
    fewest_examples: int
    fewest_lessons: int
    cheap = True  # then it is trained once for each group of lessons, and by upkeep

    @abstractmethod
    def examples(self, brain: Brain) -> list[Example]:
        """Quick, and with no extra installed."""

    @abstractmethod
    def fit(self, examples: Sequence[Example], seed: int) -> Model: ...

    @abstractmethod
    def scores(self, model: Model | None, examples: Sequence[Example]) -> list[float]:
        """How well the model, or for None the heuristic, does on each example: from 0 to 1."""

    @abstractmethod
    def keep(self, project: Project, tested: Model, examples: Sequence[Example]) -> Any:
        """Put the model to work, and return what its JSON file is to hold of it."""

    @abstractmethod
    def in_force(self, project: Project) -> bool:
        """Whether a promoted model is there, and sound."""

    def weights(self, examples: Sequence[Example]) -> list[float]:
        """How much each held-out example counts."""
        return [1.0] * len(examples)

    def shortfall(self, examples: Sequence[Example]) -> str:
        """What else the data lacks, when it has enough examples and lessons."""
        return ""

    def obstacle(self, project: Project) -> str:
        """What must be installed before it can be trained."""
        return ""

    def workspace(self, brain: Brain) -> AbstractContextManager[object]:
        """Held from the first `fit` until after `keep`."""
        return nullcontext()

    def discard(self, project: Project) -> None:
        """Delete whatever `keep` stored outside the JSON file."""

    def changed(self, brain: Brain) -> None:
        """Called after the model has taken over, or has handed back to the heuristic."""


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
