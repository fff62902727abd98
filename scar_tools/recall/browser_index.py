"""The keyword index as JSON, for `publish/assets/rank.js` to search in a browser.

It is a pure function of the lessons given, so hand it public ones only: word weights and stop
words then come from public text alone. The same lessons in any order give the same value. Write it
with `json.dumps(index, separators=(",", ":"))`.

    format      1; rank.js refuses any other
    settings    floor, limit and budget of the recall, and the ranking's constants
    vocabulary  the lists of empty, talk and everyday words
    lessons     by id: id, title, action (cut short), label, confidence, weight, failures, length,
                names, and cost (tokens when whole and when shortened)
    terms       sorted stems
    gaps        for each term, the steps between the numbers of the lessons that have it
    entries     for each term and such lesson, twice the count, plus 1 if it is in the headline
    phrases     [lesson, 1 for a trigger or 0, the terms' places in `terms`...]

Postings are plain numbers because packed text could spell a denylist term by chance.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from scar_tools.formats.model import Lesson
from scar_tools.recall import keywords, render, vocabulary
from scar_tools.recall.answer import Rating, card
from scar_tools.recall.document import NUMBER_SHIFT, names
from scar_tools.recall.index import MemoryIndex
from scar_tools.recall.query import LONGEST_QUERY
from scar_tools.settings.tables import BudgetSettings, RecallSettings
from scar_tools.text.terminal import one_line
from scar_tools.text.tokens import clip

FORMAT = 1
_SNIPPET_TOKENS = 45


def browser_index(
    lessons: Iterable[tuple[Lesson, Rating]],
    settings: RecallSettings | None = None,
    budgets: BudgetSettings | None = None,
) -> dict[str, Any]:
    """The index of the active lessons, in the format above."""
    active = sorted((pair for pair in lessons if pair[0].status == "active"), key=lambda p: p[0].id)
    index = MemoryIndex(lesson for lesson, _ in active)
    terms = sorted(index.terms)
    place = {term: number for number, term in enumerate(terms)}
    low_bits = (1 << NUMBER_SHIFT) - 1
    return {
        "format": FORMAT,
        "settings": _settings(settings or RecallSettings(), budgets or BudgetSettings()),
        "vocabulary": {
            "empty": sorted(vocabulary.EMPTY_WORDS),
            "talk": sorted(vocabulary.talk_terms()),
            "everyday": sorted(vocabulary.everyday_terms()),
        },
        "lessons": [_lesson(*pair, index.lengths[n]) for n, pair in enumerate(active)],
        "terms": terms,
        "gaps": [_gaps(index.terms[term]) for term in terms],
        "entries": [[posting & low_bits for posting in index.terms[term]] for term in terms],
        "phrases": [
            [number, int(phrase.is_trigger), *(place[term] for term in phrase.terms)]
            for number, phrase in index.all_phrases
        ],
    }


def _settings(settings: RecallSettings, budgets: BudgetSettings) -> dict[str, float]:
    constants = {name: value for name, value in vars(keywords).items() if name.isupper()}
    return constants | {
        "LONGEST_QUERY": LONGEST_QUERY,
        "WORDS_SHOWN": render.WORDS_SHOWN,
        "floor": settings.floor,
        "limit": settings.limit,
        "budget": budgets.recall,
    }


def _lesson(lesson: Lesson, rating: Rating, length: int) -> dict[str, Any]:
    shown = card(lesson).with_rating(rating)
    return {
        "id": shown.id,
        "title": shown.title,
        "action": clip(one_line(shown.action), _SNIPPET_TOKENS),
        "label": shown.label,
        "confidence": shown.confidence / 100,
        "weight": shown.weight,
        "failures": shown.failures,
        "length": length,
        "names": names(lesson),
        "cost": [render.card_cost(shown), render.card_cost(render.brief(shown))],
    }


def _gaps(postings: list[int]) -> list[int]:
    numbers = [0, *(posting >> NUMBER_SHIFT for posting in postings)]
    return [later - earlier for earlier, later in pairwise(numbers)]
