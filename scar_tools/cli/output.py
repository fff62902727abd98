"""What a command returns, and how it is printed."""

import argparse
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TextIO

from scar_tools.brain.formats.paths import LOCAL
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, Finding
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

_WARNINGS_OF_A_KIND = 10
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33"}


class Output(NamedTuple):
    """A command's result in both forms. Give a costly form as a function or a generator."""

    data: Any = None  # for --json; None prints nothing
    text: str | Iterable[str] | Callable[[], str] = ""  # one text, or its lines
    code: int = 0
    error: ScarError | None = None  # raised once the result is printed


def emit(args: argparse.Namespace, output: Output) -> int:
    """Print the form that was asked for, and return the exit code.

    `main` calls this. A command does so only for what must show before a question or slow work.
    """
    if getattr(args, "json", False):
        if (data := output.data() if callable(output.data) else output.data) is not None:
            print(_with_real_paths(args, json.dumps(data), in_json=True))
    else:
        text = output.text() if callable(output.text) else output.text
        for line in filter(None, [text]) if isinstance(text, str) else text:
            print(_with_real_paths(args, line))
    sys.stdout.flush()
    if output.error:
        raise output.error
    return output.code


def _with_real_paths(args: argparse.Namespace, text: str, *, in_json: bool = False) -> str:
    """Give each file of the private state its place on disk, so that it can be opened."""
    if f"{LOCAL}/" not in text:
        return text
    from scar_tools.brain.project import NoBrain, find_project

    try:
        project = find_project(args.root)
    except NoBrain:
        return text

    def real(found: re.Match[str]) -> str:
        location = project.location(found[0])
        if not os.path.isfile(location):
            return found[0]
        return json.dumps(location)[1:-1] if in_json else location

    path = re.escape(LOCAL) + r"/[\w./-]*\w"
    return re.sub(f'(?<=: "){path}(?=")' if in_json else rf"(?<![\w/`]){path}", real, text)


def paint(text: str, style: str, stream: TextIO | None = None) -> str:
    """Colour on a terminal, unless NO_COLOR is set."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if plain or not (stream or sys.stdout).isatty():
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def finding_lines(findings: Iterable[Finding], stream: TextIO | None = None) -> Iterator[str]:
    for finding in findings:
        path, line, code, severity = finding[:4]
        place = paint(printable(f"{path}:{line}:", lines=False), "bold", stream)
        level = paint(f"{severity}:", "red" if severity == ERROR else "yellow", stream)
        tag = paint(f"[{code}]", "dim", stream)
        yield f"{place} {level} {printable(finding.message, lines=False)} {tag}"


def print_findings(findings: Iterable[Finding], stream: TextIO | None = None) -> None:
    for line in finding_lines(findings, stream):
        print(line, file=stream)


def gate_result(findings: list[Finding]) -> Output:
    """A gate's findings and exit code. Success is quiet."""
    return Output(
        lambda: {"findings": [finding.as_json() for finding in findings]},
        folded(findings),
        int(any(finding.severity == ERROR for finding in findings)),
    )


def folded(findings: list[Finding]) -> Iterator[str]:
    """Every error, and only the first few warnings of each code."""
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.code] += finding.severity != ERROR
        if finding.severity == ERROR or seen[finding.code] <= _WARNINGS_OF_A_KIND:
            yield from finding_lines([finding])
    for code, count in seen.items():
        if count > _WARNINGS_OF_A_KIND:
            rest = plural(count - _WARNINGS_OF_A_KIND, "more warning")
            yield f"scar: and {rest} of [{code}]; --json lists them all"
    if any("[redacted]" in finding.path for finding in findings):
        print("scar: some names are masked; `--reveal` shows them", file=sys.stderr)
