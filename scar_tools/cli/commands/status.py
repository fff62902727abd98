"""Sum up the brain: its lessons' evidence, the last 30 days, and what waits for someone.

The Records column counts independent records: two accounts of one incident count once.
"""

import argparse
from typing import Any

from scar_tools.cli.columns import columns
from scar_tools.cli.lesson_output import entry_json, open_report_data
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output, paint
from scar_tools.curation.reports.report_data import RECENT_DAYS, RatedLesson, ReportData
from scar_tools.curation.reports.status import listed, summary
from scar_tools.text.terminal import printable

EXAMPLE = """
scar status
scar status --eligible
"""
_ROWS = 20
_HEADING = ("Records", "Confirmed", "Refuted", "Tier", "Confidence", "Weight", "Lesson")


def configure(parser: argparse.ArgumentParser) -> None:
    def flag(name: str, text: str) -> None:
        parser.add_argument(name, action="store_true", help=text)

    flag("--eligible", "list only the lessons that can be promoted")
    flag("--recent", f"list only the records and lessons of the last {RECENT_DAYS} days")
    flag("--all", f"list every lesson, not just the first {_ROWS}")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    report = open_report_data(args)
    entries = listed(report, eligible=args.eligible, recent=args.recent)
    records = _recent_records(report) if args.recent and not args.eligible else []

    def data() -> dict[str, Any]:
        parts = {key: part.data for key, part in summary(report).items()}
        more = {"records": records} if args.recent else {}
        parts["private_state"] = report.brain.project.local
        return parts | {"lessons": list(map(entry_json, entries))} | more

    return Output(data, lambda: _text(args, report, entries, records))


def _text(
    args: argparse.Namespace,
    report: ReportData,
    entries: list[RatedLesson],
    records: list[dict[str, str]],
) -> str:
    shown = entries if args.all or args.eligible else entries[:_ROWS]
    blocks = [] if args.eligible else [_summary(report)]
    blocks += ["\n".join(columns(map(_row, shown), _HEADING, right=3))] if shown else []
    if len(shown) < len(entries):
        blocks.append(f"and {len(entries) - len(shown):,} more; --all lists them")
    if records:
        lines = (printable(f"{r['date']}  {r['id']}  {r['title']}") for r in records)
        blocks.append("\n".join([paint("Recent records", "bold"), *lines]))
    return "\n\n".join(blocks) or "No lesson is eligible; `scar show ID` says what one lacks."


def _summary(report: ReportData) -> str:
    lines = [line for part in summary(report).values() for line in part.lines.items()]
    width = max(len(label) for label, _ in lines) + 2
    return "\n".join(paint(label.ljust(width), "bold") + text for label, text in lines)


def _row(entry: RatedLesson) -> list[str]:
    lesson, evidence = entry
    counts = evidence.recurrence, evidence.confirmations, evidence.disconfirmations
    scores = f"{evidence.confidence / 100} {evidence.label}", str(evidence.weight / 100)
    return [*map(str, counts), evidence.tier, *scores, lesson.id + _note(entry)]


def _note(entry: RatedLesson) -> str:
    lesson, evidence = entry
    if entry.promotable:
        return paint(f"  eligible: scar promote {lesson.id}", "green")
    if lesson.is_rule:
        return "  (provisional rule)" if evidence.provisional else "  (rule)"
    if lesson.kind == "strength" and evidence.help_share is not None:
        return f"  (strength, helped {evidence.help_share:.0%})"
    return "" if lesson.kind == "lesson" else f"  ({lesson.kind})"


def _recent_records(report: ReportData) -> list[dict[str, str]]:
    """Newest first, with terms masked: a status gets pasted into chats and logs."""
    visible = report.visible
    records = sorted(map(visible.record, report.recent.records), key=lambda r: r.date, reverse=True)
    return [
        {"id": visible.handle(r), "date": r.date, "title": visible.leaks.mask(r.title)}
        for r in records
    ]
