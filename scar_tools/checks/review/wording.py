"""The sentences of a report, which the terminal and Markdown forms share."""

from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.checks.review.model import (
    CitedFix,
    NewSignature,
    Proven,
    Reminder,
    ReviewReport,
    RuleCase,
    Stopped,
)
from scar_tools.findings import Finding, errors
from scar_tools.recall.undoing.rollbacks import Rollback
from scar_tools.text.tokens import clip
from scar_tools.text.wording import plural

_VERIFIED = "Verified against a real fix."
REMINDERS = "Lessons that bear on this change"
UNDONE = "Recorded fixes that this change takes back"
ROLLBACKS = "Recent commits that this change silently rolls back"
_ACTION_TOKENS = 80


class Criterion(NamedTuple):
    name: str
    has: str
    needs: str
    met: bool


def verdict(report: ReviewReport) -> str:
    failed = len(errors(report.findings))
    totals = [(failed, "error"), (len(report.findings) - failed, "warning")]
    told = ", ".join(plural(*total) for total in totals if total[0])
    return f"Review {'passed' if report.passed else 'failed'}{f': {told}' if told else ''}"


def place(reminder: Reminder) -> str:
    return f"{reminder.path}:{reminder.line}" if reminder.line else reminder.path or ""


def advice(reminder: Reminder) -> str:
    """What follows a reminder's title: its action, and the files that it names which are gone."""
    action = f"Do: {clip(reminder.action, _ACTION_TOKENS)}" if reminder.action else ""
    gone = f"It names files that are gone: {', '.join(reminder.stale)}." if reminder.stale else ""
    return " ".join(filter(None, (reminder.undoing, action, gone)))


def next_step(reminder: Reminder) -> tuple[str, str]:
    """A question that a reader may have, and the command that answers it."""
    if reminder.undoes:
        return "Why was it so?", f"git show {reminder.undoes[:10]}"
    return "Not relevant?", f"scar learn {reminder.id} noise"


def rolled_back(rollback: Rollback) -> str:
    lost = ", ".join(map(rollback.named, rollback.rolls_back))
    return f"{rollback.named(rollback.commit)} undoes {lost}, perhaps from a stale copy."


def _as_note(reminder: Reminder) -> Finding:
    """A reminder in a finding's shape, at SARIF's level `note`."""
    title = reminder.title if reminder.title.endswith((".", "?", "!")) else f"{reminder.title}."
    parts = (title, advice(reminder), "{} `{}`".format(*next_step(reminder)))
    text = " ".join(filter(None, parts))
    return Finding(reminder.path or "", reminder.line or 1, "reminder", "note", text)


def notes(report: ReviewReport) -> Iterator[Finding]:
    for rollback in report.rollbacks:
        yield Finding(rollback.paths[0], 1, "rollback", "note", rolled_back(rollback))
    yield from map(_as_note, report.reminders)


def cases(report: ReviewReport) -> list[tuple[str, RuleCase]]:
    return [
        *(("Added rule" if c.included else "Promotion", c) for c in report.promotions),
        *(("Changed rule" if c.included else "Changed check", c) for c in report.revisions),
        *(("Dropped rule", case) for case in report.dropped),
    ]


def earned(case: RuleCase) -> str:
    if case.included:  # its source has thresholds of its own
        records = plural(case.recurrence, "independent record")
        how = "Provisional, by override" if case.provisional else "Promoted"
        return f"{how} at its source: {records}, {plural(case.confirmations, 'confirmation')}."
    if case.eligible:
        return "Yes."
    start = "No, so it is provisional, by override" if case.provisional else "No"
    return f"{start}: {', '.join(case.missing)}."


def measures(case: RuleCase) -> list[Criterion]:
    bar, checks = case.thresholds, case.confirmations + case.disconfirmations
    share = case.disconfirmations / checks if checks else 0

    def at_least(name: str, has: int, needs: int, arriving: int = 0) -> Criterion:
        note = f" ({arriving} in this same change)" if arriving else ""
        return Criterion(name, f"{has}{note}", f"at least {needs}", has >= needs)

    confirmed = case.confirmations, bar.min_confirmations, case.confirmations_in_change
    refuted = f"{case.disconfirmations} ({share:.0%})", f"at most {bar.max_refuted:.0%}"
    return [
        at_least(
            "Independent records", case.recurrence, bar.min_recurrence, case.records_in_change
        ),
        at_least("Confirmations", *confirmed),
        Criterion("Refutations", *refuted, share <= bar.max_refuted),
        at_least("People who confirmed", case.confirmers, bar.min_confirmers),
    ]


def proof(case: RuleCase) -> str:
    signature = case.signature
    if signature is None:
        return "None, so this rule is recalled but blocks nothing."
    if not signature.proven:
        return f"Not proven: {'; '.join(signature.problems) or 'it lacks examples'}."
    fires, passes = plural(signature.fires_on, "example"), signature.passes_on
    count = sum(fix.verified for fix in case.fixes)
    verified = f" {_VERIFIED}" if signature.verified else ""
    if len(case.fixes) > 1:
        verified = f" Verified on {count} of its {len(case.fixes)} fixes."
    verified += " So is its rewrite." if signature.fix_verified else ""
    return f"Proven ({signature.kind}): fires on {fires}, and passes {passes}.{verified}"


def trial(result: NewSignature) -> str:
    places = plural(len(result.hits), "place")
    found = f"This is still in {places}." if result.hits else "It fires nowhere in today's code."
    return f"{_VERIFIED} {found}" if result.verified else found


def signature_parts(case: RuleCase) -> list[tuple[str, tuple[str, ...]]]:
    """What is being approved: each label with its texts, which are the users' own."""
    if (signature := case.signature) is None:
        return []
    parts, old = [], _definition(case.previous) if case.previous else {}
    for label, texts in _definition(signature).items():
        if old.get(label, texts) != texts:
            parts.append((f"Old {label.lower()}", old[label]))
        parts.append((label, texts))
    parts += zip(("Fires on", "Passes on"), signature.examples, strict=True)
    return [part for part in parts if part[1]]


def _definition(signature: Proven) -> dict[str, tuple[str, ...]]:
    return {
        "Pattern": (signature.pattern,),
        "Language": (signature.language,) if signature.kind == "ast" else (),
        "Paths": () if signature.kind == "command" else signature.paths or ("**",),
        "Rewrite": () if signature.fix is None else (signature.fix or "(it deletes the match)",),
    }


def reach(case: RuleCase) -> str:
    return "" if case.files is None else f"{plural(case.files, 'file')} in today's tree."


def cited(fix: CitedFix) -> str:
    source = f"{fix.commit[:8]} {fix.subject}"
    if not fix.commit:
        source = "Squashed or rebased" if fix.diff else "Not in this repository's history"
    failure = "it fires before, but is not verified" if fix.fires_before else "it does not fire"
    return f"{source}: {'verified' if fix.verified else failure}."


def caught(case: RuleCase) -> str:
    result = case.backtest
    if result is None:
        on_commands = case.signature and case.signature.kind == "command"
        return "History holds no shell commands to replay." if on_commands else "Nothing to replay."
    last = plural(result.commits, "commit")
    told = f"Would have stopped {len(result.stopped)} of the last {last}"
    mended = sum(row.later in ("fixed", "reverted") for row in result.stopped)
    return f"{told}; {mended} later fixed or reverted." if result.stopped else f"{told}."


def noise(case: RuleCase) -> str:
    dismissed = f"{plural(case.dismissals, 'false alarm')} reported."
    if case.backtest is None:
        return dismissed
    waived = f", and {case.backtest.waived} waived" if case.backtest.waived else ""
    return f"{plural(len(case.backtest.hits), 'hit')} in today's tree{waived}; {dismissed}"


def fate(row: Stopped) -> str:
    return f"{row.later} in {row.later_commit[:8] or 'a merge'}" if row.later else "not fixed"


def more(total: int, listed: int) -> list[str]:
    return [f"and {total - listed:,} more, which --json lists"] if total > listed else []
