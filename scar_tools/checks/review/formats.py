"""A report for programs (JSON and GitHub annotations), and the table of every format."""

import json
from collections.abc import Callable
from typing import Any

from scar_tools.checks.review import markdown, sarif, terminal, wording
from scar_tools.checks.review.model import Reminder, ReviewReport
from scar_tools.findings import Finding
from scar_tools.recall.undoing.rollbacks import Rollback
from scar_tools.text.terminal import one_line

_NOTE_TITLES = {"reminder": "A lesson bears on this", "rollback": "This rolls back recent work"}


def plain(value: Any) -> Any:
    """Named tuples as JSON objects, all the way down."""
    if isinstance(value, Finding | Rollback):
        return value.as_json()
    if isinstance(value, Reminder):
        return {key: getattr(value, key) for key in ("id", "title", "path", "line", "undoes")}
    if hasattr(value, "_asdict"):
        return {key: plain(item) for key, item in value._asdict().items() if key != "fired"}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def annotations(report: ReviewReport, prefix: str) -> str:
    """GitHub shows ten of each level from a step; the job summary has the rest."""
    lines = [
        f"::{f.severity} file={_property(prefix + f.path)},line={f.line},"
        f"title={_property(f.code)}::{_data(f.message)}"
        for f in report.findings
    ]
    for note in wording.notes(report):
        place = f"file={_property(prefix + note.path)},line={note.line}," if note.path else ""
        lines.append(f"::notice {place}title={_NOTE_TITLES[note.code]}::{_data(note.message)}")
    for heading, case in wording.cases(report):
        told = f"Earned? {wording.earned(case)} {wording.caught(case)} {wording.noise(case)}"
        lines.append(f"::notice title={_property(f'{heading} of {case.id}')}::{_data(told)}")
    return "".join(f"{line}\n" for line in lines)


def _data(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return one_line(text)


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


# Each takes the report and the root's folder in its repository, from which GitHub counts paths.
FORMATS: dict[str, Callable[[ReviewReport, str], str]] = {
    "text": lambda report, _: terminal.render(report),
    "markdown": lambda report, _: markdown.render(report),
    "json": lambda report, _: json.dumps(plain(report)) + "\n",
    "sarif": sarif.render,
    "github": annotations,
}
