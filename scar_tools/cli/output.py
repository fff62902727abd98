"""Printing results."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any, TextIO

from scar_tools.findings import ERROR, Finding
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

_WARNINGS_OF_A_KIND = 10
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33"}


def paint(text: str, style: str, stream: TextIO | None = None) -> str:
    """Colour on a terminal, unless NO_COLOR is set."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if plain or not (stream or sys.stdout).isatty():
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def print_json(value: Any) -> None:
    print(json.dumps(value))


def print_findings(findings: Iterable[Finding], stream: TextIO | None = None) -> None:
    for finding in findings:
        path, line, code, severity = finding[:4]
        place = paint(printable(f"{path}:{line}:", lines=False), "bold", stream)
        level = paint(f"{severity}:", "red" if severity == ERROR else "yellow", stream)
        tag = paint(f"[{code}]", "dim", stream)
        print(place, level, printable(finding.message, lines=False), tag, file=stream or sys.stdout)


def _print_folded(findings: list[Finding]) -> None:
    """Print every error, and only the first few warnings of each code."""
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.code] += finding.severity != ERROR
        if finding.severity == ERROR or seen[finding.code] <= _WARNINGS_OF_A_KIND:
            print_findings([finding])
    for code, count in seen.items():
        if count > _WARNINGS_OF_A_KIND:
            rest = plural(count - _WARNINGS_OF_A_KIND, "more warning")
            print(f"scar: and {rest} of [{code}]; --json lists them all")


def report(findings: list[Finding], as_json: bool) -> int:
    """Print a gate's findings, and give its exit code. Success is quiet."""
    if as_json:
        print_json({"findings": [finding.as_json() for finding in findings]})
    else:
        _print_folded(findings)
        if any("[redacted]" in finding.path for finding in findings):
            print("scar: some names are masked; `--reveal` shows them", file=sys.stderr)
    return int(any(finding.severity == ERROR for finding in findings))
