"""The data that the reports share. It holds only what the audience may see."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.claims import standing
from scar_tools.brain.evidence.score import Evidence
from scar_tools.brain.evidence.votes import counted
from scar_tools.brain.formats.model import Lesson
from scar_tools.recall import ledger
from scar_tools.text.dates import today

RECENT_DAYS = 30
_RATINGS = ("help", "noise", "harm", "healed", "dismiss")
_RATES = {
    "false_alarm": ("False-alarm rate", ("noise", "dismiss")),
    "prevention": ("Prevention rate", ("help",)),
}


class RatedLesson(NamedTuple):
    """A lesson or rule, with its evidence."""

    lesson: Lesson
    evidence: Evidence

    @property
    def active(self) -> bool:
        return self.lesson.status == "active"

    @property
    def promotable(self) -> bool:
        lesson = self.lesson
        return self.active and self.evidence.eligible and not (lesson.is_rule or lesson.included)


class Period(NamedTuple):
    """Whole UTC days, both ends included."""

    first: str
    last: str

    def contains(self, day: str) -> bool:
        return self.first <= day[:10] <= self.last


def recent_days() -> Period:
    """The last RECENT_DAYS. It includes tomorrow in UTC, which is today in eastern time zones."""
    return Period(today(1 - RECENT_DAYS), today(1))


class Activity(NamedTuple):
    """What happened in a period."""

    records: list[str]
    lessons: list[str]  # those whose `created` is in it
    votes: dict[str, Counter[str]]  # by lesson
    recalls: Counter[str]  # by lesson, on this machine

    @property
    def outcomes(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for votes in self.votes.values():
            total.update(votes)
        return total


class ReportData:
    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.brain = audience.brain
        self.visible = VisibleRecords(audience)

    @cached_property
    def entries(self) -> dict[str, RatedLesson]:
        """The visible lessons, sorted by id. For speed they have no body or signature."""
        brain = self.brain
        heads = brain.map_lessons("heads", lambda one: tuple(one._replace(body="", signature=None)))
        earned = brain.all_evidence
        return {
            name: RatedLesson(
                self.audience.redacted(Lesson._make(heads[name])),
                standing(brain, name, earned[name]),
            )
            for name in sorted(self.audience.lessons)
        }

    @cached_property
    def active(self) -> list[RatedLesson]:
        return [entry for entry in self.entries.values() if entry.active]

    @cached_property
    def own(self) -> list[RatedLesson]:
        """The active lessons that can be changed here, as included ones cannot."""
        return [entry for entry in self.active if not entry.lesson.included]

    @cached_property
    def recent(self) -> Activity:
        return self.activity(recent_days())

    def activity(self, period: Period) -> Activity:
        first, last = period
        votes = {
            name: [outcome for day, outcome in cast if first <= day <= last]
            for name, cast in sorted(self._votes.items())
        }
        return Activity(
            [name for name, facts in self.visible.records.items() if period.contains(facts.date)],
            [name for name, entry in self.entries.items() if period.contains(entry.lesson.created)],
            {name: Counter(cast) for name, cast in votes.items() if cast},
            self._recalls(period),
        )

    def _recalls(self, period: Period) -> Counter[str]:
        served = (
            self.brain.resolve(part.id)
            for entry in ledger.read(self.brain.project, period.first)
            if entry.kind == "recall"
            and period.contains(entry.at)
            and self.audience.event(entry.scope)
            for part in entry.lessons
        )
        return Counter(name for name in served if name and name in self.entries)

    @cached_property
    def _votes(self) -> dict[str, list[tuple[str, str]]]:
        """The day and outcome of each vote that counts, read again only where some have changed."""
        history, lessons = self.brain.history, self.audience.lessons

        def days(name: str) -> list[tuple[str, str]]:
            return [(vote.day, vote.outcome) for vote in counted(history.outcomes(lessons[name]))]

        keys = {name: key for name, facts in lessons.items() if (key := history.votes_key(facts))}
        return self.brain.each("vote-days", None, keys, days)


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
