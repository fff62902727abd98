"""A report as plain text."""

import re
from collections.abc import Iterator

from scar_tools.checks.review import wording
from scar_tools.checks.review.model import ReviewReport, RuleCase
from scar_tools.text.terminal import printable


def render(report: ReviewReport) -> str:
    return "".join(f"{_inert(line)}\n" for line in _lines(report))


def _inert(line: str) -> str:
    """Users' text can neither drive a terminal nor, in a CI log, pass for a workflow command."""
    line = printable(line, lines=False)
    return re.sub(r"^(\s*)::", r"\1./::", line).replace("##[", "## [")


def _lines(report: ReviewReport) -> Iterator[str]:
    if report.changes:
        yield "Changes"
        for change in report.changes:
            yield f"  {', '.join(change.changes)}: {change.layer} {change.id} ({change.title})"
        yield ""
    for heading, case in wording.cases(report):
        yield f"{heading}: {case.id}"
        yield from _case(case)
        yield ""
    for result in report.signatures:
        yield f"New signature: {result.id}"
        yield f"  {wording.trial(result)}"
        yield from (f"    {path}:{line}" for path, line in result.hits[: wording.MOST_LISTED])
        yield from (f"    {line}" for line in wording.more(len(result.hits)))
        yield ""
    if report.reminders:
        yield wording.REMINDERS
        for reminder in report.reminders:
            yield "  " + ": ".join(filter(None, (wording.place(reminder), reminder.title)))
            yield from (f"    {told}" for told in [wording.advice(reminder)] if told)
            yield f"    Not relevant? `{wording.noise_command(reminder)}`"
        yield ""
    yield from map(str, report.findings)
    if report.findings:
        yield ""
    yield f"{wording.verdict(report)} ({report.base[:8]}..{report.head[:8]})"


def _case(case: RuleCase) -> Iterator[str]:
    indent = " " * 15
    yield f"  Earned?      {wording.earned(case)}"
    for name, has, needs, met in wording.measures(case):
        yield f"{indent}{'ok' if met else 'NO'}  {name}: {has}, needs {needs}"
    if case.override:
        yield f"  Override     {case.override}"
    yield f"  Signature    {wording.proof(case)}"
    for label, texts in wording.signature_parts(case):
        for number, text in enumerate(texts[: wording.MOST_LISTED]):
            first, *rest = text.split("\n")
            yield f"  {'' if number else label:<13}{first}"
            yield from (f"{indent}{line}" for line in rest)
        yield from (indent + line for line in wording.more(len(texts)))
    yield f"  Backtest     {wording.caught(case)}"
    if case.backtest:
        for row in wording.listed_commits(case.backtest):
            subject = row.subject if len(row.subject) <= 60 else f"{row.subject[:59]}…"
            yield f"{indent}{row.commit[:8]} {row.date} {subject} ({wording.fate(row)})"
        yield from (indent + line for line in wording.more(len(case.backtest.stopped)))
    yield f"  Noise        {wording.noise(case)}"
    if case.backtest:
        hits = case.backtest.hits
        yield from (f"{indent}{path}:{line}" for path, line in hits[: wording.MOST_LISTED])
        yield from (indent + line for line in wording.more(len(hits)))
