"""The cost of the tokens in the ledger, and how many prevented failures would pay for them."""

from collections import Counter
from typing import Any

from scar_tools.brain import logs
from scar_tools.brain.access.scope import Audience
from scar_tools.recall import ledger


def totals(audience: Audience, since: str = "") -> dict[str, Any]:
    """The JSON of `scar cost`, from the events that the audience may count."""
    project, prices = audience.project, audience.settings.cost
    days: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    lessons: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for entry in ledger.read(project, since):
        if entry.tokens and audience.event(entry.scope):
            days[entry.at[:10]] += entry.tokens
            kinds[entry.kind] += entry.tokens
            for part in entry.lessons:
                name = audience.resolve(part.id)
                if name or not audience.restricted:  # a deleted lesson may have been anyone's
                    lessons[name or part.id] += part.tokens
                    shown[name or part.id] += 1
    helped = {
        (str(event.get("lesson")), event["at"][:10])
        for event in logs.read(project, "outcomes", since)
        if event.get("outcome") == "help" and audience.event(event.get("scope"))
    }

    def priced(tokens: int) -> dict[str, Any]:
        return {"tokens": tokens, "cost": round(tokens * prices.price_per_million / 1e6, 4)}

    return {
        **priced(days.total()),
        "currency": prices.currency,
        "days": [{"day": day, **priced(tokens)} for day, tokens in sorted(days.items())],
        "kinds": [{"kind": kind, **priced(tokens)} for kind, tokens in kinds.most_common()],
        "lessons": [{"id": n, "shown": shown[n], **priced(t)} for n, t in lessons.most_common()],
        "tokens_per_failure": prices.tokens_per_failure,
        "break_even_failures": round(days.total() / prices.tokens_per_failure, 2),
        "helped": len(helped),
        "projected_saving": priced(len(helped) * prices.tokens_per_failure - days.total()),
    }
