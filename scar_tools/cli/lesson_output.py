"""Output that the commands about lessons share."""

import argparse
from typing import Any

from scar_tools.cli.options import open_audience
from scar_tools.cli.output import printable
from scar_tools.evidence.score import Evidence
from scar_tools.progress import warn
from scar_tools.reports.survey import Entry, Survey


def evidence_json(lesson_id: str, evidence: Evidence) -> dict[str, Any]:
    return {"id": lesson_id, **evidence.as_json()}


def evidence_line(evidence: Evidence) -> str:
    return (
        f"confidence {evidence.confidence / 100} ({evidence.label}), "
        f"weight {evidence.weight / 100}, "
        f"R {evidence.recurrence}, C {evidence.confirmations}, D {evidence.disconfirmations}"
    )


def open_survey(args: argparse.Namespace) -> Survey:
    """Warns of each file that the report will have to leave out."""
    survey = Survey(open_audience(args))
    for problem in survey.visible.unreadable():
        warn(printable(problem))
    return survey


def entry_json(entry: Entry) -> dict[str, Any]:
    lesson, evidence = entry
    keys = ("title", "path", "visibility", "kind", "status", "category", "members")
    told = {key: getattr(lesson, key) for key in keys}
    more = {"rule": lesson.is_rule, "help_share": evidence.help_share}
    return evidence_json(lesson.id, evidence) | told | more
