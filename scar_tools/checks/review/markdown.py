"""A report as GitHub's Markdown, for a job summary, a comment or a pull request's description."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from scar_tools.checks.review import wording
from scar_tools.checks.review.blocks import (
    Block,
    Code,
    Heading,
    Listing,
    Sentence,
    Strong,
    Table,
    case_blocks,
    in_brief,
    report_blocks,
)
from scar_tools.checks.review.model import ReviewReport, RuleCase
from scar_tools.text.terminal import one_line, printable
from scar_tools.text.wording import fenced, table

# GitHub drops a job summary of over 1 MiB, and refuses a comment of over 65,536 characters.
_MOST_ROWS = 100
_MOST_EXAMPLES = 5
_LONGEST_TEXT = 500
_LONGEST_PATTERN = 4000


def text(value: str) -> str:
    """Users' text, escaped so that it makes no markup, link or mention."""
    value = one_line(value)
    value = value if len(value) <= _LONGEST_TEXT else value[:_LONGEST_TEXT] + "…"
    value = re.sub(r"[\\`*_\[\]~$#!]|:(?=\S)(?!\d)|(?<=www)\.", r"\\\g<0>", value, flags=re.I)
    # Mentions and issue links are made after parsing, so only an invisible break stops them.
    return re.sub(r"@|\\#(?=\d)", r"\g<0>&#8203;", html.escape(value, quote=False))


def render(report: ReviewReport) -> str:
    findings = [
        (f.severity, f"{f.path}:{f.line}", f.message, Code(f.code)) for f in report.findings
    ]
    return _page(
        f"## Scar: {wording.verdict(report).lower()}\n\n"
        f"From `{report.base[:8]}` to `{report.head[:8]}`.",
        [
            Table(("Level", "Place", "Finding", "Code"), "", findings),
            *report_blocks(report),
        ],
    )


def description(case: RuleCase) -> str:
    """The description for a pull request that promotes one lesson."""
    kind = "provisional rule" if case.provisional else "rule"
    return _page(f"## Promote `{case.id}` to a {kind}", case_blocks(case))


def summary(cases: Sequence[RuleCase]) -> str:
    """The description for one that promotes many: a row for each."""
    provisional = sum(case.provisional for case in cases)
    reasons = dict.fromkeys(case.override for case in cases)
    blocks: list[Block] = [*(Sentence("Override", reason) for reason in reasons), in_brief(cases)]
    return _page(f"## Promote {len(cases)} lessons to rules, {provisional} provisional", blocks)


def _page(opening: str, blocks: Iterable[Block]) -> str:
    return "\n\n".join([opening, *(part for block in blocks for part in _parts(block))]) + "\n"


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading(title, name):
            yield f"### {title}: `{name}`" if name else f"### {title}"
        case Sentence(label, said) if said:
            yield f"{_label(label)} {text(said)}".lstrip()
        case Listing(label, texts):
            texts = ["\n".join(texts)] if label == "Paths" else texts
            longest = _LONGEST_PATTERN if len(texts) == 1 else _LONGEST_TEXT
            yield _label(label)
            yield from (_code(each, longest) for each in texts[:_MOST_EXAMPLES])
            yield from wording.more(len(texts), _MOST_EXAMPLES)
        case Table(head, _, rows, total) if rows:
            listed = rows[:_MOST_ROWS]
            yield table(head, [[_cell(cell) for cell in row] for row in listed])
            yield from wording.more(total or len(rows), len(listed))


def _label(label: str) -> str:
    return label and f"**{label}{'' if label.endswith('?') else ':'}**"


def _cell(value: str) -> str:
    if isinstance(value, Code):
        return f"`{value}`"
    return f"**{text(value)}**" if isinstance(value, Strong) else text(value)


def _code(value: str, longest: int) -> str:
    """Users' text in a code block that it cannot close."""
    shown = "\n".join(printable(line, lines=False) for line in value[:longest].split("\n"))
    cut = "\n\nIt is cut short; --json has all of it." if len(value) > longest else ""
    return fenced(shown, "text") + cut
