"""Move a lesson that has earned it into the rules, and print a pull request's description."""

import argparse
import sys
from collections.abc import Iterator

from scar_tools.checks.review.formats import plain
from scar_tools.checks.review.markdown import description, summary
from scar_tools.checks.review.promotion import promote, tagged
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, print_findings
from scar_tools.errors import Refusal, ScarError
from scar_tools.progress import warn
from scar_tools.text.terminal import printable

_MOST_DESCRIBED = 3
EXAMPLE = """
scar promote utc-day-key > ../description.md
scar promote no-force-push --override "It cost us a release; once is enough"
scar promote --tag ast-grep --override "These blocked in CI already"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a lesson")
    parser.add_argument("--tag", help="also each lesson with this tag whose check is proven")
    parser.add_argument(
        "--override", metavar="REASON", help="promote it as provisional, without the evidence"
    )
    parser.add_argument(
        "--repo", metavar="PATH", default="", help="backtest on this repository's code"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    if not (args.ids or args.tag):
        raise ScarError("name a lesson", "give its id, or --tag")
    brain = open_audience(args).brain
    proven, unproven = tagged(brain, args.tag) if args.tag else ([], [])
    if unproven:
        warn(f"left as lessons, since their checks are not proven: {', '.join(unproven)}")
    if not (args.ids or proven):
        raise Refusal("no lesson with that tag can be promoted")
    promoted = promote(brain, [*args.ids, *proven], args.override, args.repo)
    print_findings([found for written, _ in promoted for found in written.warnings], sys.stderr)
    rules = [
        {**plain(case), "id": written.id, "path": written.path, "description": description(case)}
        for written, case in promoted
    ]

    def text() -> Iterator[str]:
        whole = "\n".join(rule["description"] for rule in rules)
        cases = [case for _, case in promoted]
        yield (summary(cases) if len(cases) > _MOST_DESCRIBED else whole).removesuffix("\n")
        where = f"{len(rules)} lessons to the rules" if rules[1:] else f"to {rules[0]['path']}"
        moved = f"Moved {printable(where)}."
        print(moved, "Commit that on a branch, and open a pull request.", file=sys.stderr)

    return Output({"rules": rules} if args.tag or args.ids[1:] else rules[0], text())
