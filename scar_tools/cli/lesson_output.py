"""Output that the commands about lessons share."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.score import Evidence
from scar_tools.cli.options import open_audience
from scar_tools.cli.output import paint
from scar_tools.progress import warn
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

if TYPE_CHECKING:
    from scar_tools.curation.distill.gate import DraftVerdict
    from scar_tools.curation.reports.report_data import RatedLesson, ReportData


def evidence_json(lesson_id: str, evidence: Evidence) -> dict[str, Any]:
    return {"id": lesson_id, **evidence.as_json()}


def evidence_line(evidence: Evidence) -> str:
    return (
        f"confidence {evidence.confidence / 100} ({evidence.label}), "
        f"weight {evidence.weight / 100}, "
        f"{plural(evidence.recurrence, 'independent record')}, "
        f"confirmed {evidence.confirmations}, refuted {evidence.disconfirmations}"
    )


def check_json(brain: Brain, lesson_id: str) -> dict[str, Any]:
    """Whether a lesson's signature is verified, and where it fires today."""
    from scar_tools.brain.verification import verified_json
    from scar_tools.checks.scan.hits import lesson_hits

    hits = [place._asdict() for place in lesson_hits(brain, lesson_id) or ()]
    return verified_json(brain, lesson_id) | {"hits": hits}


def check_text(brain: Brain, lesson_id: str) -> Iterator[str]:
    from scar_tools.checks.scan.hits import check_lines

    for line in check_lines(brain, lesson_id):
        yield printable(line, lines=False)


def verdict_text(brain: Brain, verdict: "DraftVerdict", *, improved: bool = False) -> Iterator[str]:
    if verdict.path:
        what = "as a change to" if improved else "as a private lesson:"
        yield f"{paint('accepted', 'green')} {what} {verdict.path}"
    else:
        again = " before, and not filed again" if verdict.repeated else ""
        yield f"{paint(verdict.result, 'red')}{again}: scar inbox show {verdict.inbox}"
    for finding in verdict.findings:
        yield f"  {finding.severity}: {printable(finding.message, lines=False)} [{finding.code}]"
    if verdict.path:
        yield from check_text(brain, verdict.id)


def verdict_json(brain: Brain, verdict: "DraftVerdict") -> dict[str, Any]:
    keys = ("code", "severity", "message")
    findings = [{key: getattr(finding, key) for key in keys} for finding in verdict.findings]
    unwritten = {"verified": False, "fix_verified": False, "hits": []}
    check = check_json(brain, verdict.id) if verdict.path else unwritten
    return verdict._asdict() | {"findings": findings} | check


def open_report_data(args: argparse.Namespace) -> "ReportData":
    """The data for a report. It warns of each unreadable file."""
    from scar_tools.curation.reports.report_data import ReportData

    report = ReportData(open_audience(args))
    for problem in report.visible.unreadable():
        warn(printable(problem))
    return report


def entry_json(entry: "RatedLesson") -> dict[str, Any]:
    lesson, evidence = entry
    keys = ("title", "path", "visibility", "kind", "status", "category", "members")
    fields = {key: getattr(lesson, key) for key in keys}
    more = {"rule": lesson.is_rule, "help_share": evidence.help_share}
    return evidence_json(lesson.id, evidence) | fields | more
