"""Output that the commands about lessons share."""

import argparse
from typing import Any

from scar_tools.cli.options import open_audience
from scar_tools.evidence.score import Evidence
from scar_tools.progress import warn
from scar_tools.reports.survey import RatedLesson, Survey
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural


def evidence_json(lesson_id: str, evidence: Evidence) -> dict[str, Any]:
    return {"id": lesson_id, **evidence.as_json()}


def evidence_line(evidence: Evidence) -> str:
    return (
        f"confidence {evidence.confidence / 100} ({evidence.label}), "
        f"weight {evidence.weight / 100}, "
        f"{plural(evidence.recurrence, 'independent record')}, "
        f"confirmed {evidence.confirmations}, refuted {evidence.disconfirmations}"
    )


def open_survey(args: argparse.Namespace) -> Survey:
    """The data for a report. It warns of each unreadable file."""
    survey = Survey(open_audience(args))
    for problem in survey.visible.unreadable():
        warn(printable(problem))
    return survey


def entry_json(entry: RatedLesson) -> dict[str, Any]:
    lesson, evidence = entry
    keys = ("title", "path", "visibility", "kind", "status", "category", "members")
    fields = {key: getattr(lesson, key) for key in keys}
    more = {"rule": lesson.is_rule, "help_share": evidence.help_share}
    return evidence_json(lesson.id, evidence) | fields | more
