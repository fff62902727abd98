"""Move a lesson that has earned it into the rules, and print a pull request's description."""

import argparse
import sys
from collections.abc import Iterator

from scar_tools.checks.review.formats import plain
from scar_tools.checks.review.markdown import description
from scar_tools.checks.review.promotion import promote
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, print_findings
from scar_tools.text.terminal import printable

EXAMPLE = """
scar promote utc-day-key > ../description.md
scar promote no-force-push --override "It cost us a release; once is enough"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the lesson")
    parser.add_argument(
        "--override", metavar="REASON", help="promote it as provisional, without the evidence"
    )
    parser.add_argument(
        "--repo", metavar="PATH", default="", help="backtest on this repository's code"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    written, case = promote(open_audience(args).brain, args.id, args.override, args.repo)
    print_findings(written.warnings, sys.stderr)
    described = description(case)

    def text() -> Iterator[str]:
        yield described.removesuffix("\n")
        moved = f"Moved to {printable(written.path)}."
        print(moved, "Commit that on a branch, and open a pull request.", file=sys.stderr)

    place = {"id": written.id, "path": written.path}
    return Output({**plain(case), **place, "description": described}, text())
