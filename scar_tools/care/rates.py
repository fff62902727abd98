"""How often alerts are wrong, and how often they help, as shares of those that someone rated."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_RATINGS = ("help", "noise", "harm", "healed", "dismiss")
_RATES = {
    "false_alarm": ("False-alarm rate", ("noise", "dismiss")),
    "prevention": ("Prevention rate", ("help",)),
}


class Rate(NamedTuple):
    name: str
    label: str
    part: int
    whole: int
    definition: str

    def as_json(self) -> dict[str, Any]:
        rate = round(self.part / self.whole, 4) if self.whole else None
        return {"rate": rate, "count": self.part, "of": self.whole, "definition": self.definition}

    def __str__(self) -> str:
        if not self.whole:
            return f"none yet: {self.definition}"
        return f"{self.part / self.whole:.0%} ({self.part} of {self.whole}): {self.definition}"


def rates(votes: Mapping[str, int]) -> list[Rate]:
    rated = sum(votes.get(outcome, 0) for outcome in _RATINGS)
    return [
        Rate(
            name,
            label,
            sum(votes.get(outcome, 0) for outcome in outcomes),
            rated,
            f"{' + '.join(outcomes)} votes, out of {' + '.join(_RATINGS)}",
        )
        for name, (label, outcomes) in _RATES.items()
    ]
