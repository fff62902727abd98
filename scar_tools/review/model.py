"""What a review found. Field names are the keys of its JSON."""

from typing import NamedTuple

from scar_tools.findings import Finding


class Place(NamedTuple):
    path: str
    line: int


class Stopped(NamedTuple):
    """A past commit that the rule would have blocked, and what became of its lines."""

    commit: str
    date: str
    subject: str
    places: tuple[Place, ...]
    later: str = ""  # "fixed", "reverted", "deleted" (with their file), or empty
    later_commit: str = ""  # empty if it happened in a merge


class Backtest(NamedTuple):
    commits: int  # how many were replayed
    stopped: tuple[Stopped, ...]  # newest first
    hits: tuple[Place, ...]  # in today's tree
    waived: int  # further hits there that have a waiver


class Thresholds(NamedTuple):
    min_recurrence: int
    min_confirmations: int
    max_refuted: float
    min_confirmers: int


class Proven(NamedTuple):
    kind: str
    proven: bool
    fires_on: int
    passes_on: int
    problems: tuple[str, ...]


class Case(NamedTuple):
    """The case for a rule: has it earned this, would it have helped, and will it cry wolf?"""

    id: str
    title: str
    action: str
    eligible: bool
    missing: tuple[str, ...]
    override: str
    provisional: bool
    recurrence: int
    confirmations: int
    disconfirmations: int
    confirmers: int
    records_in_change: int
    confirmations_in_change: int
    dismissals: int
    thresholds: Thresholds
    signature: Proven | None
    backtest: Backtest | None


class Change(NamedTuple):
    id: str
    layer: str  # "lesson" or "rule"
    path: str
    title: str
    changes: tuple[str, ...]


class Report(NamedTuple):
    """Every text in it is fit for a public log."""

    base: str
    head: str
    passed: bool
    changes: tuple[Change, ...]
    promotions: tuple[Case, ...]
    revisions: tuple[Case, ...]  # rules whose signature changed
    findings: tuple[Finding, ...]
