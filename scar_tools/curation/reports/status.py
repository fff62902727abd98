"""The summary of a brain, as a table of parts: each gives its lines and its JSON."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from scar_tools.capture.inbox.store import read_inbox
from scar_tools.curation.reports.report_data import RECENT_DAYS, RatedLesson, ReportData, rates
from scar_tools.curation.reports.waiting import waiting_line
from scar_tools.curation.training.trainer import LEARNERS, state_of
from scar_tools.progress import warn


class StatusPart(NamedTuple):
    data: Any
    lines: dict[str, str]  # by label


def summary(report: ReportData) -> dict[str, StatusPart]:
    """Each part of the summary, by its JSON key."""
    return {key: compute(report) for key, compute in PARTS.items()}


def listed(
    report: ReportData, *, eligible: bool = False, recent: bool = False
) -> list[RatedLesson]:
    """The active lessons and rules, the nearest to promotion first."""
    entries = [entry for entry in report.active if entry.promotable or not eligible]
    if recent:
        activity = report.recent
        records, names = (
            set(activity.records),
            {*activity.lessons, *activity.votes, *activity.recalls},
        )
        facts = report.audience.lessons
        names.update(name for name in facts if records & {*report.brain.cited(facts[name])})
        entries = [entry for entry in entries if entry.lesson.id in names]
    return sorted(
        entries, key=lambda e: (not e.promotable, -e.evidence.recurrence, -e.evidence.confirmations)
    )


def counts_in_words(counts: Mapping[str, int]) -> str:
    """Such as `2 records, 1 lesson`, from names in the plural."""
    names = {name: name.replace("_", " ") for name in counts}
    singular = {name: words.removesuffix("s") for name, words in names.items()}
    singular["hypotheses"] = "hypothesis"
    return ", ".join(
        f"{count:,} {singular[name] if count == 1 else names[name]}"
        for name, count in counts.items()
        if count
    )


def _counts(report: ReportData) -> StatusPart:
    kinds = Counter("rule" if e.lesson.is_rule else e.lesson.kind for e in report.active)
    counts = {
        "records": len(report.visible.records),
        "lessons": kinds["lesson"],
        "meta_lessons": kinds["meta"],
        "strengths": kinds["strength"],
        "rules": kinds["rule"],
        "retired": len(report.entries) - len(report.active),
    }
    text = counts_in_words(counts) or "empty; begin with `scar teach` or `scar record`"
    return StatusPart(counts, {"Brain": text})


def _recent(report: ReportData) -> StatusPart:
    activity = report.recent
    outcomes = dict(activity.outcomes.most_common())
    counts = {
        "new_records": len(activity.records),
        "new_lessons": len(activity.lessons),
        "recalls": activity.recalls.total(),
    }
    votes = ", ".join(f"{count} {name}" for name, count in outcomes.items())
    text = "; ".join(filter(None, (counts_in_words(counts), votes))) or "nothing"
    data = {"days": RECENT_DAYS, **counts, "outcomes": outcomes}
    return StatusPart(data, {f"Last {RECENT_DAYS} days": text})


def _inbox(report: ReportData) -> StatusPart:
    inbox = read_inbox(report.brain)
    if inbox.unreadable:
        warn("some files of the inbox cannot be read; `scar inbox list` names them")
    kinds = dict(Counter(item.kind for item in inbox.waiting).most_common())
    text = waiting_line(len(inbox.waiting), len(report.visible.uncited())) or "nothing"
    return StatusPart({"waiting": len(inbox.waiting), "kinds": kinds}, {"Waiting": text})


def _undistilled(report: ReportData) -> StatusPart:
    return StatusPart(len(report.visible.uncited()), {})


def _eligible(report: ReportData) -> StatusPart:
    names = [entry.lesson.id for entry in report.active if entry.promotable]
    text = f"{counts_in_words({'lessons': len(names)})}: scar status --eligible"
    return StatusPart(names, {"To promote": text} if names else {})


def _rates(report: ReportData) -> StatusPart:
    votes: Counter[str] = Counter()
    for entry in report.entries.values():
        votes.update(entry.evidence.votes)
    found = rates(votes)
    return StatusPart({r.name: r.as_json() for r in found}, {r.label: str(r) for r in found})


def _models(report: ReportData) -> StatusPart:
    states = [state_of(report.brain.project, name) for name in LEARNERS]
    lines = {LEARNERS[state.name].label: str(state) for state in states}
    if all(state.state == "untrained" for state in states):
        lines = {"Models": "none trained, so built-in heuristics are used: scar train"}
    return StatusPart([state.as_json() for state in states], lines)


PARTS: dict[str, Callable[[ReportData], StatusPart]] = {
    "counts": _counts,
    "recent": _recent,
    "inbox": _inbox,
    "undistilled": _undistilled,
    "eligible": _eligible,
    "rates": _rates,
    "models": _models,
}
