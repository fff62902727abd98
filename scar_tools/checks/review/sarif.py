"""A report as SARIF 2.1.0, within the limits of GitHub's code scanning."""

import hashlib
import json
from collections import Counter
from typing import Any
from urllib.parse import quote

from scar_tools import __version__
from scar_tools.checks.gates.table import GATES
from scar_tools.checks.review import wording
from scar_tools.checks.review.model import FiredCheck, ReviewReport
from scar_tools.findings import Finding

# GitHub refuses a run with more results. Each has one rule, so rules keep to their equal limit.
MOST_RESULTS = 25_000
_LONGEST_ID = 255
_LONGEST_TEXT = 1024
_MEANINGS = {name: gate.meaning for name, gate in GATES.items()}
_MEANINGS["review"] = "The change weakens a safeguard"
_MEANINGS["reminder"] = "A lesson bears on the change; this never blocks"
_MEANINGS["rollback"] = "A commit undoes a recent one and does not say so; this never blocks"


def render(report: ReviewReport, prefix: str) -> str:
    """Errors come first, so they are the last to be left out."""
    findings = [*report.findings, *(note for note in wording.notes(report) if note.path)]
    rules: dict[str, dict[str, Any]] = {}
    seen: Counter[str] = Counter()
    results = []
    for finding in findings[:MOST_RESULTS]:
        check = report.fired.get(finding)
        rule = _rule(finding.code, check)
        rules.setdefault(rule["id"], rule)
        results.append({"ruleId": rule["id"], **_result(finding, prefix, seen)})
        if check and check.region:
            results[-1]["fixes"] = [_fix(check, _artifact(finding, prefix))]
    driver = {"name": "Scar", "version": __version__, "rules": [rules[id] for id in sorted(rules)]}
    run: dict[str, Any] = {"tool": {"driver": driver}, "results": results}
    if more := wording.more(len(findings), MOST_RESULTS):
        notes = [{"level": "warning", "message": {"text": f"{MOST_RESULTS:,} results, {more[0]}"}}]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notes}]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(code: str, check: FiredCheck | None) -> dict[str, Any]:
    name, short, full = code, f"Scar: {code}", _MEANINGS.get(code.partition(".")[0], code)
    advice = "The message says how to fix it. `scar review` checks again."
    if check:
        name, short, full, advice = f"{code}/{check.id}", check.title, check.title, check.action
    texts = {"shortDescription": short, "fullDescription": full, "help": advice}
    described = {key: {"text": (text or name)[:_LONGEST_TEXT]} for key, text in texts.items()}
    return {"id": name[:_LONGEST_ID], **described}


def _artifact(finding: Finding, prefix: str) -> dict[str, str]:
    return {"uri": quote(prefix + finding.path, errors="surrogateescape")}


def _fix(check: FiredCheck, artifact: dict[str, str]) -> dict[str, Any]:
    ends = ("startLine", "startColumn", "endLine", "endColumn")
    region = dict(zip(ends, check.region, strict=True))
    replacement = {"deletedRegion": region, "insertedContent": {"text": check.fix}}
    return {"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}


def _result(finding: Finding, prefix: str, seen: Counter[str]) -> dict[str, Any]:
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
        "artifactLocation": _artifact(finding, prefix),
        "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
    }
    return {
        "level": finding.severity,
        "message": {"text": text},
        # GitHub's upload computes `primaryLocationLineHash`, and warns if it was given.
        "partialFingerprints": {"scarFinding/v1": f"{mark}:{seen[mark]}"},
        "locations": [{"physicalLocation": place}],
    }
