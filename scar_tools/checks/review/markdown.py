"""A report as GitHub's Markdown, for a job summary, a comment or a pull request's description."""

import html
import re
from collections.abc import Iterator, Sequence

from scar_tools.checks.review import wording
from scar_tools.checks.review.model import Reminder, ReviewReport, RuleCase
from scar_tools.text.terminal import one_line, printable
from scar_tools.text.wording import table

# GitHub drops a job summary of over 1 MiB, and refuses a comment of over 65,536 characters.
_MOST_ROWS = 100
_MOST_CASES = 20
_MOST_EXAMPLES = 5
_LONGEST_TEXT = 500
_LONGEST_PATTERN = 4000


def text(value: str) -> str:
    """Users' text, escaped so that it makes no markup, link or mention."""
    value = one_line(value)
    value = value if len(value) <= _LONGEST_TEXT else value[:_LONGEST_TEXT] + "…"
    value = re.sub(r"[\\`*_\[\]~$#!]|:(?=\S)(?!\d)|(?<=www)\.", r"\\\g<0>", value, flags=re.I)
    # Mentions and issue links are made after parsing, so only an invisible break stops them.
    return re.sub(r"@|\\#(?=\d)", r"\g<0>&#8203;", html.escape(value, quote=False))


def _code(value: str, longest: int) -> str:
    """Users' text in a code block that it cannot close."""
    shown = "\n".join(printable(line, lines=False) for line in value[:longest].split("\n"))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", shown))])
    cut = "\n\nIt is cut short; --json has all of it." if len(value) > longest else ""
    return f"{fence}text\n{shown}\n{fence}{cut}"


def render(report: ReviewReport) -> str:
    lines = [f"## Scar: {wording.verdict(report).lower()}", ""]
    lines += [f"From `{report.base[:8]}` to `{report.head[:8]}`.", ""]
    findings = [
        (f.severity, text(f"{f.path}:{f.line}"), text(f.message), f"`{f.code}`")
        for f in report.findings
    ]
    lines += _table(("Level", "Place", "Finding", "Code"), findings)
    changes = [(", ".join(c.changes), c.layer, f"`{c.id}`", text(c.title)) for c in report.changes]
    lines += _table(("Change", "Layer", "Id", "Title"), changes)
    lines += _reminders(report.reminders)
    for result in report.signatures[:_MOST_CASES]:
        places = [(text(path), str(line)) for path, line in result.hits[: wording.MOST_LISTED]]
        lines += [f"### New signature: `{result.id}`", "", wording.trial(result), ""]
        lines += _table(("File", "Line"), places, len(result.hits))
    lines += [
        line for more in wording.more(len(report.signatures), _MOST_CASES) for line in (more, "")
    ]
    cases = wording.cases(report)
    for heading, case in cases[:_MOST_CASES]:
        lines += [f"### {heading}: `{case.id}`", "", *_case(case)]
    return "\n".join([*lines, *wording.more(len(cases), _MOST_CASES)]).rstrip() + "\n"


def _reminders(reminders: Sequence[Reminder]) -> list[str]:
    rows = [
        (
            text(wording.place(each)),
            f"**{text(each.title)}** {text(wording.advice(each))}".strip(),
            f"`{wording.noise_command(each)}`",
        )
        for each in reminders
    ]
    listed = _table(("Place", "Lesson", "Not relevant?"), rows)
    return [f"### {wording.REMINDERS}", "", *listed] if rows else []


def description(case: RuleCase) -> str:
    """The description for a pull request that promotes one lesson."""
    kind = "provisional rule" if case.provisional else "rule"
    return "\n".join([f"## Promote `{case.id}` to a {kind}", "", *_case(case)]).rstrip() + "\n"


def _case(case: RuleCase) -> Iterator[str]:
    yield from _paragraph("Lesson:", text(case.title))
    yield from _paragraph("Action:", text(case.action))
    yield from _paragraph("Has it earned this?", wording.earned(case))
    measures = [(*row[:3], "yes" if row.met else "**no**") for row in wording.measures(case)]
    yield from _table(("Evidence", "Has", "Needs", "Met"), measures)
    yield from _paragraph("Override:", text(case.override))
    yield from _paragraph("Signature:", text(wording.proof(case)))
    for label, texts in wording.signature_parts(case):
        yield from (f"**{label}:**", "")
        blocks = ["\n".join(texts)] if label == "Paths" else texts[:_MOST_EXAMPLES]
        longest = _LONGEST_PATTERN if len(blocks) == 1 else _LONGEST_TEXT
        yield from (line for block in blocks for line in (_code(block, longest), ""))
        if label != "Paths":
            yield from (
                line for note in wording.more(len(texts), len(blocks)) for line in (note, "")
            )
    yield from _paragraph("Backtest:", wording.caught(case))
    if case.backtest:
        rows = [
            (f"`{row.commit[:8]}`", row.date, text(row.subject), wording.fate(row))
            for row in wording.listed_commits(case.backtest)
        ]
        yield from _table(("Commit", "Date", "Subject", "Later"), rows, len(case.backtest.stopped))
    yield from _paragraph("False alarms:", wording.noise(case))
    if case.backtest:
        hits = case.backtest.hits
        places = [(text(path), str(line)) for path, line in hits[: wording.MOST_LISTED]]
        yield from _table(("File", "Line"), places, len(hits))


def _paragraph(label: str, body: str) -> list[str]:
    return [f"**{label}** {body}", ""] if body else []


def _table(head: Sequence[str], rows: Sequence[Sequence[str]], total: int = 0) -> list[str]:
    if not rows:
        return []
    listed = rows[:_MOST_ROWS]
    rest = wording.more(total or len(rows), len(listed))
    return [table(head, listed), "", *(line for note in rest for line in (note, ""))]
