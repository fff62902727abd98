"""Results as the text that a person or an agent reads, within a budget of tokens.

Costs are added up piece by piece, which never counts less than the whole text would.
"""

from typing import NamedTuple

from scar_tools.recall.answer import Card, Result, tier
from scar_tools.text.terminal import one_line
from scar_tools.text.tokens import clip, count_tokens

BRIEF_TOKENS = 40  # for each of the title and the action of a shortened result
WORDS_SHOWN = 6
_FILES_SHOWN = 3


class Fitted(NamedTuple):
    results: list[Result]
    cut: list[Result]
    text: str
    tokens: int


def fit(results: list[Result], budget: int) -> Fitted:
    """Keep as many results as fit when shortened, then give the best ones their whole text."""
    whole = [_priced(result, result.card) for result in results]
    kept = whole
    if _cost(whole) > budget:
        room = budget - count_tokens(_note(len(results), len(results)))
        kept = [_priced(result, brief(result.card)) for result in results]
        while kept and _cost(kept) > room:
            kept.pop()
        for place, short in enumerate(kept):
            if _cost(kept) - short.tokens + whole[place].tokens <= room:
                kept[place] = whole[place]
    cut = whole[len(kept) :]
    note = _note(len(cut), sum(result.shortened for result in kept)) if kept else ""
    text = "".join(card_text(result.card) + _matched_text(result.matched) for result in kept)
    return Fitted(kept, cut, (text + note).rstrip("\n"), _cost(kept) + count_tokens(note))


def brief(card: Card) -> Card:
    """The card without its mechanism, and with a long title or action cut."""
    title, action = clip(card.title, BRIEF_TOKENS), clip(card.action, BRIEF_TOKENS)
    summary = clip(card.summary, BRIEF_TOKENS)
    short = card._replace(title=title, action=action, summary=summary, mechanism="")
    return short if card_cost(short) < card_cost(card) else card


def card_cost(card: Card) -> int:
    return count_tokens(card_text(card))


def card_text(card: Card) -> str:
    failures = f"{card.failures} recorded failure{'' if card.failures == 1 else 's'}"
    lines = [
        f"[{tier(card.confidence)}] {one_line(card.title)}",
        f"  Do: {one_line(card.action)}" if card.action else "",
        f"  About: {one_line(card.summary)}" if card.summary else "",
        f"  Why: {one_line(card.mechanism)}" if card.mechanism else "",
        _stale_text(card.stale),
        f"  {card.label} {card.id}; confidence {card.confidence / 100:g}; {failures}",
    ]
    return "\n".join(line for line in lines if line)


def _stale_text(files: tuple[str, ...]) -> str:
    more = f" and {rest} more" if (rest := len(files[_FILES_SHOWN:])) else ""
    named = one_line(", ".join(files[:_FILES_SHOWN]))
    return f"  Stale: the repository no longer has {named}{more}" if files else ""


def _matched_text(matched: list[str]) -> str:
    return (f"; matched: {', '.join(matched[:WORDS_SHOWN])}" if matched else "") + "\n\n"


def _note(cut: int, shortened: int) -> str:
    return f"Token budget: {cut} more cut, {shortened} shortened." if cut or shortened else ""


def _priced(result: Result, card: Card) -> Result:
    tokens = card_cost(card) + count_tokens(_matched_text(result.matched))
    return result._replace(card=card, shortened=card != result.card, tokens=tokens)


def _cost(results: list[Result]) -> int:
    return sum(result.tokens for result in results)
