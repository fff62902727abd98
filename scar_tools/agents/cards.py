"""A few lessons as recall would show them, without parsing a file when the cache is warm."""

from collections.abc import Iterable

from scar_tools.brain.brain import Brain
from scar_tools.recall.answer import Card, Standing, card


def cards(brain: Brain, ids: Iterable[str]) -> list[Card]:
    """`ids` are lessons that have a signature or `paths`."""
    watching = [name for name, facts in brain.lessons.items() if facts.has_signature or facts.paths]
    rows = brain.map_lessons("cards", lambda lesson: tuple(card(lesson)), watching)
    return [Card._make(rows[n]).with_standing(Standing.of(brain.evidence(n))) for n in ids]
