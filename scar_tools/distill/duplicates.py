"""Telling whether two lessons make the same claim."""

from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.formats.model import Lesson
from scar_tools.text.similarity import similarity, vocabulary

NEAR_COPY = 0.8


class Claim(NamedTuple):
    """The vocabulary of each part of a lesson that says what it claims."""

    title: frozenset[str]
    mechanism: frozenset[str]
    action: frozenset[str]
    triggers: frozenset[str]

    @property
    def words(self) -> frozenset[str]:
        return self.title | self.mechanism | self.action


def claim_of(lesson: Lesson) -> Claim:
    parts = lesson.title, lesson.mechanism, lesson.action, "\n".join(lesson.triggers)
    return Claim._make(map(vocabulary, parts))


def claims(brain: Brain) -> dict[str, Claim]:
    """Of every lesson and rule, by id."""
    rows = brain.map_lessons("claims", lambda lesson: tuple(claim_of(lesson)))
    return {name: Claim._make(row) for name, row in rows.items()}


def likeness(one: Claim, other: Claim) -> float:
    """From 0 to 1. A new title, or a mechanism that one of them lacks, does not hide a copy."""
    if one.mechanism and other.mechanism:
        untitled = similarity(one.mechanism | one.action, other.mechanism | other.action)
        return max(untitled, similarity(one.words, other.words))
    return similarity(one.title | one.action, other.title | other.action)
