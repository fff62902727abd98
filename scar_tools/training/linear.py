"""A yes-or-no decision from named features. A new one needs only its texts and `labelled`."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from scar_tools.brain import learned
from scar_tools.brain.brain import Brain
from scar_tools.brain.learned import Linear
from scar_tools.brain.project import Project
from scar_tools.training import logistic
from scar_tools.training.learner import Example, Learner

_MOST_EXAMPLES = 3000
_FEWEST_OF_EACH = 15
_ODDS = 2  # a wrong yes hides a lesson, which is worse than a wrong no


class LinearLearner(Learner[Linear]):
    """Its rule always says no. Both labels count equally, so a blind guess gains nothing."""

    measure = "balanced accuracy"
    fewest_examples = 100
    fewest_lessons = 8
    yes: str  # what the examples of each label are called
    no: str

    @abstractmethod
    def labelled(self, brain: Brain) -> Iterable[Example]:
        """`given` is a dict of numbers, and `answer` a bool."""

    def examples(self, brain: Brain) -> list[Example]:
        return sorted(self.labelled(brain), key=lambda example: example.at)[-_MOST_EXAMPLES:]

    def shortfall(self, examples: Sequence[Example]) -> str:
        yes = sum(example.answer for example in examples)
        no = len(examples) - yes
        if min(yes, no) >= _FEWEST_OF_EACH:
            return ""
        return f"has {yes} {self.yes} and {no} {self.no}, and needs {_FEWEST_OF_EACH} of each"

    def fit(self, examples: Sequence[Example], seed: int = 0) -> Linear:
        """It says yes at odds of two to one, or at twice the usual odds if those are higher."""
        labels = [example.answer for example in examples]
        model = logistic.fit([example.given for example in examples], labels)
        usual = (sum(labels) + 1) / (len(labels) - sum(labels) + 1)
        return model._replace(bias=model.bias - math.log(_ODDS * max(1.0, usual)))

    def scores(self, model: Linear | None, examples: Sequence[Example]) -> list[float]:
        return [float(bool(model and model.says_yes(e.given)) == e.answer) for e in examples]

    def weights(self, examples: Sequence[Example]) -> list[float]:
        counts = Counter(example.answer for example in examples)
        return [1 / counts[example.answer] for example in examples]

    def keep(self, project: Project, tested: Linear, examples: Sequence[Example]) -> Any:
        """Each fold's model saw a part of the data; the one put to work is fitted to all of it."""
        return self.fit(examples)._asdict()

    def in_force(self, project: Project) -> bool:
        return learned.linear(project, self.name) is not None
