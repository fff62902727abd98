"""What the encoder learns from: tasks, each with its lesson and with a wrong one."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson
from scar_tools.curation.training.learner import Example, local_votes
from scar_tools.recall.document import passages
from scar_tools.text.vocabulary import content, keys
from scar_tools.text.wording import squeezed
from scar_tools.text.words import words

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
    """Return one example for each distinct task, so that none is on both sides of a split.

    `given` is the task, and `answer` every lesson that has it as a trigger or helped with it.
    """
    active = [name for name, facts in brain.lessons.items() if facts.status == "active"]
    heads = brain.map_lessons("triggers", lambda one: (one.created, one.triggers), active)
    found = [(name, "", task) for name in sorted(heads) for task in heads[name][1]]
    found += [(v.lesson, v.at, v.task) for v in local_votes(brain, ["help"]) if v.lesson in heads]
    distinct: dict[str, Example] = {}
    for name, at, task in found:
        if key := plain(task):
            first = distinct.setdefault(key, Example(name, at, task, (), heads[name][0]))
            distinct[key] = first._replace(answer=tuple(dict.fromkeys((*first.answer, name))))
    return list(distinct.values())


def triples(
    examples: Sequence[Example], lessons: Mapping[str, Lesson], seed: int
) -> Iterator[Triple]:
    """Yield triples in training order. Only the examples' lessons appear, even as negatives."""
    chance = random.Random(seed)
    # Real tasks are scarcer than triggers, and worth more, so they are the last to be left out.
    chosen = sorted(examples, key=lambda example: not example.at)[:MOST_SEEN]
    pool = [lessons[name] for name in sorted({example.answer[0] for example in chosen})]
    negatives = dict(_hard_negatives(chosen, lessons, pool))
    for _ in range(min(_MOST_PASSES, MOST_SEEN // len(chosen))):
        for example in chance.sample(chosen, len(chosen)):
            task = example.given
            both = lessons[example.answer[0]], chance.choice(negatives[task] or pool)
            right, wrong = (_passage(lesson, task, chance) for lesson in both)
            yield Triple(task, right, wrong, (both[0].id, both[1].id), example.answer)


def _hard_negatives(
    examples: Sequence[Example], lessons: Mapping[str, Lesson], pool: list[Lesson]
) -> Iterator[tuple[str, list[Lesson]]]:
    """Yield each task with the wrong lessons that BM25 ranks highest for it.

    Related lessons are left out, since they may not be wrong.
    """
    from rank_bm25 import BM25Okapi

    ranker = BM25Okapi([_terms(lesson) for lesson in pool])
    for example in examples:
        own = lessons[example.answer[0]]
        related = {*example.answer, *own.related, *own.members}
        scores = ranker.get_scores(keys(example.given))
        ranked = (pool[n] for n in (-scores).argsort(kind="stable") if scores[n] > 0)
        yield example.given, [lesson for lesson in ranked if lesson.id not in related][:_HARDEST]


def _terms(lesson: Lesson) -> list[str]:
    """The id is always among them, because rank-bm25 cannot index lessons that have no terms."""
    text = "\n".join(passages(lesson))
    return [lesson.id, *(term for word in words(text) for _, term in content(word))]


def _passage(lesson: Lesson, task: str, chance: random.Random) -> str:
    """Pick a passage with no triggers and no copy of the task, which would give it away."""
    texts, phrase = passages(lesson._replace(triggers=())), plain(task)
    return chance.choice([text for text in texts if phrase not in plain(text)] or texts[:1])


def plain(text: str) -> str:
    """A task in the form in which two are compared."""
    return squeezed(text.lower().replace("`", ""))
