"""The tables that the reports print at a terminal."""

from collections.abc import Iterable, Sequence

from scar_tools.cli.output import paint

_WIDEST = 48  # a longer cell pushes the rest of its own row along, and widens no column


def columns(
    rows: Iterable[Sequence[str]], heading: Sequence[str] = (), *, right: int = 0
) -> list[str]:
    """Rows as lines, under a bold heading if given. The first `right` columns align to the right.

    The last column is not padded, so only it may be coloured.
    """
    cells = [heading, *rows] if heading else list(rows)
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*cells, strict=True)]

    def line(row: Sequence[str]) -> str:
        padded = (
            cell.rjust(widths[place]) if place < right else cell.ljust(widths[place])
            for place, cell in enumerate(row[:-1])
        )
        return "  ".join([*padded, row[-1]])

    lines = list(map(line, cells))
    return [paint(lines[0], "bold"), *lines[1:]] if heading else lines
