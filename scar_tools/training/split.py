"""Holding data out, so that a model is tested on other lessons and on later events than it saw."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from scar_tools.training.learner import Example

_GROUPS = 4
_EARLY_SHARE = 0.6


class Fold(NamedTuple):
    train: list[Example]
    test: list[Example]


def folds(examples: Sequence[Example], seed: int) -> list[Fold]:
    """One for each group of lessons, the newest first. No example is tested twice.

    A fold tests its group's late events, and trains on the other groups' early ones. An example
    with no time is divided by its lesson alone. The seed settles ties.
    """
    mixed = random.Random(seed).sample(list(examples), len(examples))
    events = sorted((example for example in mixed if example.at), key=lambda example: example.at)
    timeless = [example for example in mixed if not example.at]
    cut = round(len(events) * _EARLY_SHARE)
    early, late = events[:cut] + timeless, events[cut:] + timeless
    return [
        Fold([e for e in early if e.lesson not in held], [e for e in late if e.lesson in held])
        for held in _groups(examples, seed)
    ]


def shuffled(examples: Sequence[Example], seed: int) -> list[Example]:
    """The same examples with their answers dealt out at random, which leaves nothing to learn."""
    answers = random.Random(seed).sample([e.answer for e in examples], len(examples))
    return [e._replace(answer=answer) for e, answer in zip(examples, answers, strict=True)]


def _groups(examples: Sequence[Example], seed: int) -> list[set[str]]:
    created = {example.lesson: example.created for example in examples}
    lessons = random.Random(seed).sample(sorted(created), len(created))
    lessons.sort(key=created.__getitem__, reverse=True)
    size = len(lessons)
    return [set(lessons[size * n // _GROUPS : size * (n + 1) // _GROUPS]) for n in range(_GROUPS)]
