"""Telling whether two lessons make the same claim."""

from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson
from scar_tools.text.similarity import similarity, vocabulary

NEAR_COPY = 0.8


class ClaimWords(NamedTuple):
    """The vocabulary of each part of a lesson that says what it claims."""

    title: frozenset[str]
    mechanism: frozenset[str]
    action: frozenset[str]
    triggers: frozenset[str]

    @property
    def words(self) -> frozenset[str]:
        return self.title | self.mechanism | self.action


def claim_of(lesson: Lesson) -> ClaimWords:
    parts = lesson.title, lesson.mechanism, lesson.action, "\n".join(lesson.triggers)
    return ClaimWords._make(map(vocabulary, parts))


def claims(brain: Brain) -> dict[str, ClaimWords]:
    """The words of every lesson's and rule's claim, by id."""
    rows = brain.map_lessons("claims", lambda lesson: tuple(claim_of(lesson)))
    return {name: ClaimWords._make(row) for name, row in rows.items()}


def likeness(one: ClaimWords, other: ClaimWords) -> float:
    """Similarity from 0 to 1, which stays high if a copy is retitled or has no mechanism."""
    if one.mechanism and other.mechanism:
        untitled = similarity(one.mechanism | one.action, other.mechanism | other.action)
        return max(untitled, similarity(one.words, other.words))
    return similarity(one.title | one.action, other.title | other.action)
