"""The monthly review: which lessons helped, and which need a person's decision."""

import calendar
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from scar_tools.curation.reports.report_data import (
    Activity,
    Period,
    RatedLesson,
    ReportData,
    rates,
    recent_days,
)
from scar_tools.curation.reports.status import counts_in_words
from scar_tools.errors import ScarError
from scar_tools.text.dates import parse_date, today
from scar_tools.text.wording import inline

LONGEST_LIST = 10


class Row(NamedTuple):
    entry: RatedLesson
    votes: Counter[str]  # of the period
    recalls: int

    @property
    def balance(self) -> int:
        good, bad = ("help", "confirm"), ("noise", "harm", "refute")
        return sum(self.votes[name] for name in good) - sum(self.votes[name] for name in bad)

    @property
    def less_needed(self) -> bool:
        evidence = self.entry.evidence
        return bool(self.votes["healed"]) or evidence.confidence < evidence.ceiling


class Topic(NamedTuple):
    heading: str
    includes: Callable[[Row], bool]
    order: Callable[[Row], tuple[int, ...]]  # highest first
    commands: dict[str, str]  # by when to use it

    def commands_for(self, row: Row) -> dict[str, str]:
        return {when: text.format(row.entry.lesson.id) for when, text in self.commands.items()}


TOPICS = {
    "top": Topic(
        "Top lessons",
        lambda row: row.balance > 0 or (row.balance == 0 and not row.less_needed),
        lambda row: (row.balance, row.recalls, row.entry.evidence.confidence),
        {"checked, and true": "scar learn {} confirm", "too eager": "scar learn {} noise"},
    ),
    "healing": Topic(
        "Less needed: the work went well without them",
        lambda row: row.less_needed,
        lambda row: (row.votes["healed"], -row.entry.evidence.confidence),
        {"still needed": "scar learn {} confirm", "no longer applies": "scar learn {} irrelevant"},
    ),
    "sinking": Topic(
        "Voted down: more votes against than for",
        lambda row: row.balance < 0,
        lambda row: (-row.balance,),
        {"checked, and false": "scar learn {} refute", "sound after all": "scar learn {} help"},
    ),
    "eligible": Topic(
        "Eligible for promotion",
        lambda row: row.entry.promotable,
        lambda row: (row.entry.evidence.recurrence,),
        {"make it a rule": "scar promote {}"},
    ),
}


class Digest(NamedTuple):
    name: str
    period: Period
    activity: Activity
    topics: dict[str, list[Row]]  # whole; a report shows the first LONGEST_LIST


def review(report: ReportData, month: str | None = None) -> Digest:
    """The digest of the last 30 days, or of a month: `YYYY-MM`, `this` or `last`."""
    period = recent_days() if month is None else _month(month)
    activity = report.activity(period)
    rows = [
        Row(e, activity.votes.get(e.lesson.id, Counter()), activity.recalls[e.lesson.id])
        for e in report.active
    ]
    topics = {
        key: sorted(filter(topic.includes, rows), key=topic.order, reverse=True)
        for key, topic in TOPICS.items()
    }
    name = f"{period.first} to {today()}" if month is None else period.first[:7]
    return Digest(name, period, activity, topics)


def markdown(digest: Digest) -> str:
    activity = digest.activity
    counts = {
        "new_records": len(activity.records),
        "new_lessons": len(activity.lessons),
        "outcomes": activity.outcomes.total(),
        "recalls": activity.recalls.total(),
    }
    blocks = [
        f"# Digest, {digest.name}",
        f"{counts_in_words(counts) or 'Nothing was recorded'}.",
        "\n".join(f"- {rate.label}: {rate}" for rate in rates(activity.outcomes)),
    ]
    for key, rows in digest.topics.items():
        if rows:
            lines = [_item(row, TOPICS[key]) for row in rows[:LONGEST_LIST]]
            if len(rows) > LONGEST_LIST:
                lines.append(f"- and {len(rows) - LONGEST_LIST} more")
            blocks += [f"## {TOPICS[key].heading}", "\n".join(lines)]
    return "\n\n".join([*blocks, "`scar upkeep` proposes merges, retirements and other repairs."])


def _item(row: Row, topic: Topic) -> str:
    lesson, evidence = row.entry
    facts = [f"{count} {name}" for name, count in row.votes.most_common()]
    facts += filter(None, [counts_in_words({"recalls": row.recalls})])
    facts.append(f"confidence now {evidence.confidence / 100}, weight {evidence.weight / 100}")
    commands = [f"  - {when}: `{command}`" for when, command in topic.commands_for(row).items()]
    return "\n".join([f"- {inline(lesson.title or lesson.id)} ({', '.join(facts)})", *commands])


def _month(text: str) -> Period:
    text = text.strip().lower()
    named = {"this": today()[:7], "last": today(-int(today()[8:]))[:7]}
    try:
        if not re.fullmatch(r"\d{4}[-/.]\d\d?", month := named.get(text, text)):
            raise ValueError(month)
        first = parse_date(f"{month}-01")
    except ValueError:
        raise ScarError("--month takes a month such as 2026-02, or `this` or `last`") from None
    days = calendar.monthrange(int(first[:4]), int(first[5:7]))[1]
    return Period(first, f"{first[:8]}{days}")
