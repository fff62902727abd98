"""A report as a list of blocks, which the terminal and Markdown printers lay out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scar_tools.checks.review import wording
from scar_tools.checks.review.model import FileLine, Reminder, ReviewReport, RuleCase

_MOST_CASES = 20
_MOST_LISTED = 10


class Code(str):
    """An id, a commit or a command, to be shown as code. It is never free text."""


class Strong(str):
    """Text to be shown in bold."""


class Heading(NamedTuple):
    title: str
    id: str = ""


class Sentence(NamedTuple):
    label: str
    text: str


class Listing(NamedTuple):
    """Users' patterns, paths or examples, to be shown exactly."""

    label: str
    texts: Sequence[str]


class Table(NamedTuple):
    head: tuple[str, ...]
    line: str  # a format string, which lays out one row in plain text
    rows: Sequence[tuple[str, ...]]
    total: int = 0  # of rows, if some are left out


Block = Heading | Sentence | Listing | Table


def report_blocks(report: ReviewReport) -> Iterator[Block]:
    """All but the verdict and the findings, which each printer puts where its readers look."""
    if report.changes:
        rows = [(", ".join(c.changes), c.layer, Code(c.id), c.title) for c in report.changes]
        yield Heading("Changes")
        yield Table(("Change", "Layer", "Id", "Title"), "{}: {} {} ({})", rows)
    cases = wording.cases(report)
    if included := [_included_row(title, case) for title, case in cases if case.included]:
        yield Heading("Included rules, on this repository")
        yield Table(("Change", "Id", "Hits", "Backtest"), "{} {}: {} {}", included)
    for title, case in cases[:_MOST_CASES]:
        yield Heading(title, case.id)
        yield from case_blocks(case)
    if others := [case for _, case in cases[_MOST_CASES:] if not case.included]:
        yield Heading("The other rules")
        yield in_brief(others)
    for result in report.signatures[:_MOST_CASES]:
        yield Heading("New check", result.id)
        yield Sentence("", wording.trial(result))
        yield _places(result.hits)
    yield from (Sentence("", note) for note in wording.more(len(report.signatures), _MOST_CASES))
    if report.rollbacks:
        yield Heading(wording.ROLLBACKS)
        told = [(wording.rolled_back(each), ", ".join(each.paths)) for each in report.rollbacks]
        yield Table(("Commit", "Files"), "{}\n  In {}", told)
    yield from _reminder_blocks(wording.UNDONE, [r for r in report.reminders if r.undoes])
    yield from _reminder_blocks(wording.REMINDERS, [r for r in report.reminders if not r.undoes])


def in_brief(cases: Sequence[RuleCase]) -> Table:
    """A row for each rule. Those that stop the most come first, since a long table is cut."""

    def stops(case: RuleCase) -> tuple[int, int]:
        return (len(case.backtest.hits), len(case.backtest.stopped)) if case.backtest else (0, 0)

    rows = [
        (Code(case.id), _short(case.title), str(case.files or 0), *map(str, stops(case)))
        for case in sorted(cases, key=stops, reverse=True)
    ]
    head = "Id", "Title", "Files covered", "Hits today", "Past commits stopped"
    return Table(head, "{} ({}): files covered {}, hits today {}, past commits stopped {}", rows)


def _included_row(title: str, case: RuleCase) -> tuple[str, ...]:
    return title, Code(case.id), wording.noise(case), wording.caught(case)


def _reminder_blocks(heading: str, reminders: list[Reminder]) -> Iterator[Block]:
    if not reminders:
        return
    question = wording.next_step(reminders[0])[0]
    rows = [
        (
            wording.place(each) or "This change",
            Strong(each.title),
            wording.advice(each),
            Code(wording.next_step(each)[1]),
        )
        for each in reminders
    ]
    yield Heading(heading)
    line = "{}: {}\n  {}\n  " + question + " `{}`"
    yield Table(("Place", "Lesson", "Advice", question), line, rows)


def case_blocks(case: RuleCase) -> Iterator[Block]:
    yield Sentence("Lesson", case.title)
    yield Sentence("Action", case.action)
    yield Sentence("Earned?", wording.earned(case))
    measures = [(*row[:3], "yes" if row.met else Strong("no")) for row in wording.measures(case)]
    if not case.included:
        yield Table(("Evidence", "Has", "Needs", "Met"), "{3:<4}{0}: {1}, needs {2}", measures)
    yield Sentence("Override", case.override)
    yield Sentence("Check", wording.proof(case))
    yield from (Listing(*part) for part in wording.signature_parts(case))
    yield Sentence("Covers", wording.reach(case))
    for fix in case.fixes[:_MOST_LISTED]:
        yield Sentence("Cited fix", wording.cited(fix))
        yield from [Listing("Its change", (fix.diff,))] if fix.diff else ()
    yield from (Sentence("", note) for note in wording.more(len(case.fixes), _MOST_LISTED))
    yield Sentence("Backtest", wording.caught(case))
    if case.backtest:
        stopped = sorted(case.backtest.stopped, key=lambda c: c.later not in ("fixed", "reverted"))
        rows = [
            (Code(row.commit[:8]), row.date, _short(row.subject), wording.fate(row))
            for row in stopped[:_MOST_LISTED]
        ]
        yield Table(("Commit", "Date", "Subject", "Later"), "{} {} {} ({})", rows, len(stopped))
    yield Sentence("Noise", wording.noise(case))
    if case.backtest:
        yield _places(case.backtest.hits)


def _places(hits: Sequence[FileLine]) -> Table:
    rows = [(path, str(line)) for path, line in hits[:_MOST_LISTED]]
    return Table(("File", "Line"), "{}:{}", rows, len(hits))


def _short(subject: str) -> str:
    return subject if len(subject) <= 60 else f"{subject[:59]}…"
