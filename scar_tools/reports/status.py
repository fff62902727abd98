"""The summary of a brain, as a table of parts: each gives its lines and its JSON."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from scar_tools.inbox.store import read_inbox
from scar_tools.progress import warn
from scar_tools.reports.survey import RECENT_DAYS, Entry, Survey, rates
from scar_tools.training.run import LEARNERS
from scar_tools.training.state import state_of


class Part(NamedTuple):
    data: Any
    lines: dict[str, str]  # by label


def summary(survey: Survey) -> dict[str, Part]:
    """By JSON key."""
    return {key: compute(survey) for key, compute in PARTS.items()}


def listed(survey: Survey, *, eligible: bool = False, recent: bool = False) -> list[Entry]:
    """The active lessons and rules, the nearest to promotion first."""
    entries = [entry for entry in survey.active if entry.promotable or not eligible]
    if recent:
        lately = survey.recent
        records, names = set(lately.records), {*lately.lessons, *lately.votes, *lately.recalls}
        facts = survey.audience.lessons
        names.update(name for name in facts if not records.isdisjoint(facts[name].records))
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


def _counts(survey: Survey) -> Part:
    kinds = Counter("rule" if e.lesson.is_rule else e.lesson.kind for e in survey.active)
    held = {
        "records": len(survey.visible.records),
        "lessons": kinds["lesson"],
        "meta_lessons": kinds["meta"],
        "strengths": kinds["strength"],
        "rules": kinds["rule"],
        "retired": len(survey.entries) - len(survey.active),
    }
    text = counts_in_words(held) or "empty; begin with `scar teach` or `scar record`"
    return Part(held, {"Brain": text})


def _recent(survey: Survey) -> Part:
    lately = survey.recent
    outcomes = dict(lately.outcomes.most_common())
    counts = {
        "new_records": len(lately.records),
        "new_lessons": len(lately.lessons),
        "recalls": lately.recalls.total(),
    }
    votes = ", ".join(f"{count} {name}" for name, count in outcomes.items())
    text = "; ".join(filter(None, (counts_in_words(counts), votes))) or "nothing"
    data = {"days": RECENT_DAYS, **counts, "outcomes": outcomes}
    return Part(data, {f"Last {RECENT_DAYS} days": text})


def _inbox(survey: Survey) -> Part:
    inbox = read_inbox(survey.brain)
    if inbox.unreadable:
        warn("some files of the inbox cannot be read; `scar inbox list` names them")
    kinds = dict(Counter(item.kind for item in inbox.waiting).most_common())
    detail = ", ".join(f"{kind} {count}" for kind, count in kinds.items())
    text = f"{len(inbox.waiting)} waiting ({detail}): scar inbox list" if kinds else "empty"
    return Part({"waiting": len(inbox.waiting), "kinds": kinds}, {"Inbox": text})


def _undistilled(survey: Survey) -> Part:
    waiting = len(survey.visible.uncited())
    text = f"{counts_in_words({'records': waiting})} that no lesson cites: scar distill"
    return Part(waiting, {"To distil": text} if waiting else {})


def _eligible(survey: Survey) -> Part:
    names = [entry.lesson.id for entry in survey.active if entry.promotable]
    text = f"{counts_in_words({'lessons': len(names)})}: scar status --eligible"
    return Part(names, {"To promote": text} if names else {})


def _rates(survey: Survey) -> Part:
    votes: Counter[str] = Counter()
    for entry in survey.entries.values():
        votes.update(entry.evidence.votes)
    found = rates(votes)
    return Part({r.name: r.as_json() for r in found}, {r.label: str(r) for r in found})


def _models(survey: Survey) -> Part:
    states = [state_of(survey.brain.project, name) for name in LEARNERS]
    lines = {LEARNERS[state.name].label: str(state) for state in states}
    if all(state.state == "untrained" for state in states):
        lines = {"Models": "none trained, so the rules decide: scar train"}
    return Part([state.as_json() for state in states], lines)


PARTS: dict[str, Callable[[Survey], Part]] = {
    "counts": _counts,
    "recent": _recent,
    "inbox": _inbox,
    "undistilled": _undistilled,
    "eligible": _eligible,
    "rates": _rates,
    "models": _models,
}
