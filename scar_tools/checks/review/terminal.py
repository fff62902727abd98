"""A report as plain text."""

import re
from collections.abc import Iterator

from scar_tools.checks.review import wording
from scar_tools.checks.review.blocks import Heading, Listing, Sentence, Table, report_blocks
from scar_tools.checks.review.model import ReviewReport
from scar_tools.text.terminal import one_line, printable

_MOST_EXAMPLES = 10
_LABEL_WIDTH = 13


def render(report: ReviewReport) -> str:
    return "".join(f"{_inert(line)}\n" for line in _lines(report))


def _inert(line: str) -> str:
    """Users' text can neither drive a terminal nor, in a CI log, pass for a workflow command."""
    line = printable(line, lines=False)
    return re.sub(r"^(\s*)::", r"\1./::", line).replace("##[", "## [")


def _lines(report: ReviewReport) -> Iterator[str]:
    lines: list[str] = []
    width = 0  # of the labels: a table stands under the text of the sentence before it
    for block in report_blocks(report):
        if isinstance(block, Heading):
            lines += ["", f"{block.title}: {block.id}" if block.id else block.title]
            width = 0
            continue
        label = "" if isinstance(block, Table) else block.label
        width = _LABEL_WIDTH if label else width
        lines += (f"  {'' if n else label:<{width}}{line}" for n, line in enumerate(_body(block)))
    for part in (lines[1:], list(map(str, report.findings))):
        yield from (*part, "") if part else ()
    yield f"{wording.verdict(report)} ({report.base[:8]}..{report.head[:8]})"


def _body(block: Sentence | Listing | Table) -> list[str]:
    if isinstance(block, Sentence):
        return [one_line(block.text)] if block.text else []
    if isinstance(block, Listing):
        shown = "\n".join(block.texts[:_MOST_EXAMPLES]).split("\n")
        return shown + wording.more(len(block.texts), _MOST_EXAMPLES)
    rows = (
        block.line.format(*(printable(cell, lines=False) for cell in row)) for row in block.rows
    )
    shown = [line for row in rows for line in row.split("\n") if line.strip()]
    return shown + wording.more(block.total, len(block.rows))
