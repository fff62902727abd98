"""Total the tokens that Scar put into contexts on this machine, by day and by lesson.

Counts are estimates that lean high. Prices come from `[cost]` in scar.toml.
"""

import argparse
from collections.abc import Iterator
from typing import Any

from scar_tools.cli.columns import columns
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, paint
from scar_tools.curation.reports.cost import totals
from scar_tools.errors import ScarError
from scar_tools.text.dates import parse_date
from scar_tools.text.wording import plural

EXAMPLE = """
scar cost
scar cost --since 2026-02-01 --json
"""
_ROWS = 10
_KINDS = {"kernel": "kernel (the opening briefing)"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", metavar="DATE", help="leave out the days before this one")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    try:
        since = parse_date(args.since) if args.since else ""
    except ValueError as error:
        raise ScarError(f"--since {error}") from None
    found = totals(open_audience(args), since)
    nothing = "Scar has put no tokens into a context on this machine."
    return Output(found, _text(found) if found["tokens"] else nothing)


def _text(found: dict[str, Any]) -> Iterator[str]:
    def amount(row: dict[str, Any]) -> list[str]:
        return [f"{row['tokens']:,} tokens", f"{row['cost']:.4f} {found['currency']}"]

    kinds = [row | {"kind": _KINDS.get(row["kind"], row["kind"])} for row in found["kinds"]]
    for heading, key, rows in (
        ("By day", "day", found["days"][::-1]),
        ("By kind", "kind", kinds),
        ("By lesson", "id", found["lessons"]),
    ):
        yield paint(heading, "bold")
        yield from columns(([*amount(row), row[key]] for row in rows[:_ROWS]), right=2)
        yield f"  and {len(rows) - _ROWS} more; --json has them all\n" if len(rows) > _ROWS else ""
    yield from columns([[*amount(found), "in all\n"]])
    yield (
        f"Break-even: {found['break_even_failures']} failures prevented, if one wastes "
        f"{found['tokens_per_failure']:,} tokens.\n"
        f"Projection, not a measurement: if each of {plural(found['helped'], '`help` vote')} "
        f"prevented one, the net saving is {' '.join(amount(found['projected_saving']))}."
    )
