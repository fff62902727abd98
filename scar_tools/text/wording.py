"""Small pieces of English that messages and pages share."""

import re
from collections.abc import Iterable, Sequence


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def squeezed(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


def fenced(code: str, language: str = "") -> str:
    """Return a Markdown code block whose fence is longer than any run of backticks in the code."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def inline(text: str) -> str:
    """Text on one line that cannot open a link or a tag. Code spans are left as they are."""
    parts = re.split(r"(`[^`]*`)", squeezed(text))
    parts[::2] = [re.sub(r"[\\\[\]<`]", r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table. Cells must be Markdown already; only `|` is escaped."""
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
