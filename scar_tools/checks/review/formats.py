"""A report for programs (JSON, SARIF and GitHub annotations), and the table of every format."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from scar_tools import __version__
from scar_tools.checks.gates.table import GATES
from scar_tools.checks.review import markdown, terminal, wording
from scar_tools.checks.review.model import Reminder, ReviewReport
from scar_tools.findings import Finding
from scar_tools.recall.undoing.rollbacks import Rollback
from scar_tools.text.terminal import one_line

_MEANINGS = {name: gate.meaning for name, gate in GATES.items()}
_MEANINGS["review"] = "The change weakens a safeguard"
_MEANINGS["reminder"] = "A lesson bears on the change; this never blocks"
_MEANINGS["rollback"] = "A commit undoes a recent one and does not say so; this never blocks"
_NOTE_TITLES = {"reminder": "A lesson bears on this", "rollback": "This rolls back recent work"}


def plain(value: Any) -> Any:
    """Named tuples as JSON objects, all the way down."""
    if isinstance(value, Finding | Rollback):
        return value.as_json()
    if isinstance(value, Reminder):
        return {key: getattr(value, key) for key in ("id", "title", "path", "line", "undoes")}
    if hasattr(value, "_asdict"):
        return {key: plain(item) for key, item in value._asdict().items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def _as_note(reminder: Reminder) -> Finding:
    """A reminder in a finding's shape, at SARIF's level `note`."""
    title = reminder.title if reminder.title.endswith((".", "?", "!")) else f"{reminder.title}."
    parts = (title, wording.advice(reminder), "{} `{}`".format(*wording.next_step(reminder)))
    text = " ".join(filter(None, parts))
    return Finding(reminder.path or "", reminder.line or 1, "reminder", "note", text)


def _notes(report: ReviewReport) -> Iterator[Finding]:
    for rollback in report.rollbacks:
        yield Finding(rollback.paths[0], 1, "rollback", "note", wording.rolled_back(rollback))
    yield from map(_as_note, report.reminders)


def sarif(report: ReviewReport, prefix: str) -> str:
    placed = [note for note in _notes(report) if note.path]
    findings = [*report.findings, *placed]
    codes = sorted({finding.code for finding in findings})
    driver = {"name": "Scar", "version": __version__, "rules": list(map(_sarif_rule, codes))}
    seen: Counter[str] = Counter()
    results = [_sarif_result(finding, prefix, seen) for finding in findings]
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
    return json.dumps(log, indent=2) + "\n"


def _sarif_rule(code: str) -> dict[str, Any]:
    return {
        "id": code,
        "shortDescription": {"text": f"Scar: {code}"},
        "fullDescription": {"text": _MEANINGS.get(code.partition(".")[0], code)},
        "help": {"text": "The message says how to fix it. `scar review` checks again."},
    }


def _sarif_result(finding: Finding, prefix: str, seen: Counter[str]) -> dict[str, Any]:
    # In a SARIF message, braces make a placeholder and `[text](target)` makes a link.
    text = finding.message.replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    # It leaves the line out, so that an alert keeps its history when the code above it moves.
    identity = finding.path, 0, finding.code, finding.severity, finding.message
    mark = hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
    seen[mark] += 1
    line = max(finding.line, 1)
    place = {
        "artifactLocation": {"uri": quote(prefix + finding.path, errors="surrogateescape")},
        "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
    }
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": text},
        "partialFingerprints": {"primaryLocationLineHash": f"{mark}:{seen[mark]}"},
        "locations": [{"physicalLocation": place}],
    }


def annotations(report: ReviewReport, prefix: str) -> str:
    """GitHub shows ten of each level from a step; the job summary has the rest."""
    lines = [
        f"::{f.severity} file={_property(prefix + f.path)},line={f.line},"
        f"title={_property(f.code)}::{_data(f.message)}"
        for f in report.findings
    ]
    for note in _notes(report):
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
    "sarif": sarif,
    "github": annotations,
}
