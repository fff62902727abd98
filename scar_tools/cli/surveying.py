"""What the commands that look after a brain share."""

import argparse
from typing import Any

from scar_tools.care.survey import Entry, Survey
from scar_tools.cli.options import open_brain
from scar_tools.cli.output import printable
from scar_tools.cli.standing import evidence_json
from scar_tools.progress import warn


def open_survey(args: argparse.Namespace) -> Survey:
    """Warns of each file that the report will have to leave out."""
    survey = Survey(open_brain(args))
    for problem in survey.sight.unreadable():
        warn(printable(problem))
    return survey


def entry_json(entry: Entry) -> dict[str, Any]:
    lesson, evidence = entry
    keys = ("title", "path", "visibility", "kind", "status", "category", "members")
    told = {key: getattr(lesson, key) for key in keys}
    more = {"rule": lesson.is_rule, "help_share": evidence.help_share}
    return evidence_json(lesson.id, evidence) | told | more
