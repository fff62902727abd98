"""A few lessons as recall would show them, without parsing a file when the cache is warm."""

from collections.abc import Iterable

from scar_tools.brain.brain import Brain
from scar_tools.recall.answer import Card, Standing, card


def cards(brain: Brain, ids: Iterable[str]) -> list[Card]:
    """`ids` are lessons that have a signature or `paths`."""
    watching = [name for name, facts in brain.lessons.items() if facts.has_signature or facts.paths]
    rows = brain.map_lessons("cards", lambda lesson: tuple(card(lesson)), watching)
    found = []
    for name in ids:
        earned = brain.evidence(name)
        standing = Standing(
            earned.confidence, earned.rank_weight, earned.recurrence, earned.provisional
        )
        found.append(Card._make(rows[name]).with_standing(standing))
    return found
