"""What a review found. Field names are the keys of its JSON."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from scar_tools.findings import Finding
from scar_tools.recall.undoing.rollbacks import Rollback


class FileLine(NamedTuple):
    path: str
    line: int


class Stopped(NamedTuple):
    """A past commit that the rule would have blocked, and what became of its lines."""

    commit: str
    date: str
    subject: str
    places: tuple[FileLine, ...]
    later: str = ""  # "fixed", "reverted", "deleted" (with their file), or empty
    later_commit: str = ""  # empty if it happened in a merge


class Backtest(NamedTuple):
    commits: int  # how many were replayed
    stopped: tuple[Stopped, ...]  # newest first
    hits: tuple[FileLine, ...]  # in today's tree
    waived: int  # further hits there that have a waiver


class Thresholds(NamedTuple):
    min_recurrence: int
    min_confirmations: int
    max_refuted: float
    min_confirmers: int


class Examples(NamedTuple):
    fires_on: tuple[str, ...]
    passes_on: tuple[str, ...]


class Proven(NamedTuple):
    kind: str
    proven: bool
    fires_on: int
    passes_on: int
    problems: tuple[str, ...]
    pattern: str
    language: str
    paths: tuple[str, ...]
    examples: Examples
    verified: bool  # against a real fix
    fix: str | None  # the rewrite
    fix_verified: bool


class CitedFix(NamedTuple):
    """A fix that the rule cites. Of another repository's, there is only the verdict."""

    commit: str  # this and the subject are empty unless the commit is in HEAD's history
    subject: str
    diff: str  # the start of its changed lines
    fires_before: bool
    verified: bool
    fix_verified: bool


class RuleCase(NamedTuple):
    """The case for a rule: its evidence, its signature's proof, and its backtest."""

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
    files: int | None  # that its check covers; None if it reads no files
    fixes: tuple[CitedFix, ...]
    previous: Proven | None  # the check as the merge base has it

    @property
    def included(self) -> bool:
        return "/" in self.id


class LessonChange(NamedTuple):
    id: str
    layer: str  # "lesson" or "rule"
    path: str
    title: str
    changes: tuple[str, ...]


class NewSignature(NamedTuple):
    """A lesson's added or changed signature."""

    id: str
    verified: bool
    fix_verified: bool
    hits: tuple[FileLine, ...]  # in today's tree


class Reminder(NamedTuple):
    """A lesson that bears on the change, or a fix that it undoes. It never fails a review."""

    id: str  # empty for a fix that has no lesson
    title: str
    path: str | None  # None if no one place matched
    line: int | None
    undoes: str | None = None  # the commit of a recorded fix or revert
    action: str = ""  # this and the rest are not in the JSON
    stale: tuple[str, ...] = ()
    undoing: str = ""  # `undoes`, as a sentence


class FiredCheck(NamedTuple):
    """The lesson behind a hit, and the hit's rewrite if nothing in it was redacted."""

    id: str
    title: str
    action: str
    fix: str = ""
    region: tuple[int, ...] = ()  # as in `Hit`


class ReviewReport(NamedTuple):
    """The result of a review. All its text is redacted for a public log."""

    base: str
    head: str
    passed: bool
    changes: tuple[LessonChange, ...]
    promotions: tuple[RuleCase, ...]
    revisions: tuple[RuleCase, ...]  # rules whose signature changed
    findings: tuple[Finding, ...]
    dropped: tuple[RuleCase, ...] = ()  # included rules that are no longer in force
    signatures: tuple[NewSignature, ...] = ()
    reminders: tuple[Reminder, ...] = ()
    rollbacks: tuple[Rollback, ...] = ()
    fired: Mapping[Finding, FiredCheck] = MappingProxyType({})  # not in the JSON
