"""The interface that each trainable model implements, and the votes that label examples."""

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
_VOTE_WINDOW = datetime.timedelta(days=7)


class Example(NamedTuple):
    lesson: str
    at: str  # when it happened; empty for an example with no time, such as a trigger
    given: Any  # what the model sees
    answer: Any  # what it should say
    created: str = ""  # the lesson's date, if the newest lessons are to be held out


class Learner(ABC, Generic[Model]):
    name: str
    label: str
    rule: str  # what the built-in heuristic does, in words
    measure: str  # what the mean of `scores` is called
    source: str  # what its examples are
    fewest_examples: int
    fewest_lessons: int
    cheap = True  # a cheap model is trained on every fold, and by upkeep

    @abstractmethod
    def examples(self, brain: Brain) -> list[Example]:
        """Return the labelled examples. This must be quick, and need no extra installed."""

    @abstractmethod
    def fit(self, examples: Sequence[Example], seed: int) -> Model: ...

    @abstractmethod
    def scores(self, model: Model | None, examples: Sequence[Example]) -> list[float]:
        """Return a score from 0 to 1 for each example. A model of None means the heuristic."""

    @abstractmethod
    def keep(self, project: Project, tested: Model, examples: Sequence[Example]) -> Any:
        """Install the model, and return the value to store under `model` in its JSON file."""

    @abstractmethod
    def in_force(self, project: Project) -> bool:
        """Whether a promoted model exists and is undamaged."""

    def weights(self, examples: Sequence[Example]) -> list[float]:
        """Return the weight of each held-out example."""
        return [1.0] * len(examples)

    def shortfall(self, examples: Sequence[Example]) -> str:
        """Return what the data lacks, other than examples and lessons, or "" if nothing."""
        return ""

    def obstacle(self, project: Project) -> str:
        """Return what must be installed before training, or "" if nothing."""
        return ""

    def workspace(self, brain: Brain) -> AbstractContextManager[object]:
        """Return a context that is held from the first `fit` until after `keep`."""
        return nullcontext()

    def discard(self, project: Project) -> None:
        """Delete whatever `keep` stored outside the JSON file."""

    def changed(self, brain: Brain) -> None:
        """Called after recall or scan switches to the model, or back to the heuristic."""


class Vote(NamedTuple):
    at: str
    lesson: str  # its current id
    outcome: str
    via: str
    task: str
    scope: str

    def could_concern(self, at: str) -> bool:
        """Whether `at` lies in the week before this vote."""
        earliest = datetime.datetime.fromisoformat(self.at) - _VOTE_WINDOW
        return earliest.isoformat()[:19] <= at <= self.at


def local_votes(brain: Brain, outcomes: Collection[str]) -> Iterator[Vote]:
    """Yield local votes, oldest first, except damaged ones and those on deleted lessons."""
    for event in logs.read(brain.project, "outcomes"):
        vote = Vote._make(str(event.get(key) or "") for key in Vote._fields)
        if vote.outcome in outcomes and (lesson := brain.resolve(vote.lesson)):
            try:
                at = parse_time(vote.at)
            except ValueError:
                continue
            if at >= "1970":
                yield vote._replace(at=at, lesson=lesson)
