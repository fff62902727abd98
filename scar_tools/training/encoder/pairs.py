"""What the encoder learns from: tasks, each with its lesson and with a wrong one."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.formats.model import Lesson
from scar_tools.recall.document import passages
from scar_tools.recall.index import MemoryIndex
from scar_tools.recall.keywords import Search
from scar_tools.recall.query import parse
from scar_tools.text.wording import squeezed
from scar_tools.training.learner import Example, local_votes

MOST_SEEN = 1600  # pairs in one training run, which bounds its time whatever the brain's size
_MOST_PASSES = 5
_HARDEST = 3


class Triple(NamedTuple):
    task: str
    right: str  # a passage
    wrong: str
    lessons: tuple[str, str]  # of the two passages
    answers: tuple[str, ...]  # every lesson that bears on the task


def pairs(brain: Brain) -> list[Example]:
    """One for each distinct task, so that none is on both sides of a split.

    `given` is the task, and `answer` every lesson that has it as a trigger or helped with it.
    """
    active = [name for name, facts in brain.lessons.items() if facts.status == "active"]
    heads = brain.map_lessons("triggers", lambda one: (one.created, one.triggers), active)
    found = [(name, "", task) for name in sorted(heads) for task in heads[name][1]]
    found += [(v.lesson, v.at, v.task) for v in local_votes(brain, ["help"]) if v.lesson in heads]
    distinct: dict[str, Example] = {}
    for name, at, task in found:
        if key := _plain(task):
            first = distinct.setdefault(key, Example(name, at, task, (), heads[name][0]))
            distinct[key] = first._replace(answer=tuple(dict.fromkeys((*first.answer, name))))
    return list(distinct.values())


def triples(
    examples: Sequence[Example], lessons: Mapping[str, Lesson], seed: int
) -> Iterator[Triple]:
    """In the order of training. Only the examples' own lessons appear, even as wrong answers."""
    chance = random.Random(seed)
    # Real tasks are scarcer than triggers, and worth more, so they are the last to be left out.
    chosen = sorted(examples, key=lambda example: not example.at)[:MOST_SEEN]
    pool = [lessons[name] for name in sorted({example.answer[0] for example in chosen})]
    index = MemoryIndex(pool)
    rivals = {example.given: _rivals(example, lessons, pool, index) for example in chosen}
    for _ in range(min(_MOST_PASSES, MOST_SEEN // len(chosen))):
        for example in chance.sample(chosen, len(chosen)):
            task = example.given
            both = lessons[example.answer[0]], chance.choice(rivals[task] or pool)
            right, wrong = (_passage(lesson, task, chance) for lesson in both)
            yield Triple(task, right, wrong, (both[0].id, both[1].id), example.answer)


def _rivals(
    example: Example, lessons: Mapping[str, Lesson], pool: list[Lesson], index: MemoryIndex
) -> list[Lesson]:
    """The wrong lessons that BM25 likes best. A related lesson may not be wrong at all."""
    own = lessons[example.answer[0]]
    kin = {*example.answer, *own.related, *own.members}
    scores = Search(parse(example.given), index, index.lengths).scores()
    ranked = sorted(scores, key=lambda number: (-scores[number], number))
    return [pool[number] for number in ranked if pool[number].id not in kin][:_HARDEST]


def _passage(lesson: Lesson, task: str, chance: random.Random) -> str:
    """Without the triggers or the task's own words in a row, which it would learn only to copy."""
    texts, words = passages(lesson._replace(triggers=())), _plain(task)
    return chance.choice([text for text in texts if words not in _plain(text)] or texts[:1])


def _plain(text: str) -> str:
    return squeezed(text.lower().replace("`", ""))
