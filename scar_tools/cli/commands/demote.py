"""Move a rule back among the lessons. It keeps its id and evidence; its check only warns."""

import argparse
import sys

from scar_tools.checks.review.promotion import demote
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, print_findings
from scar_tools.text.terminal import printable

EXAMPLE = """
scar demote utc-day-key
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the rule")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    written = demote(open_audience(args).brain, args.id)
    print_findings(written.warnings, sys.stderr)
    said = f"`{written.id}` is a lesson again, at {printable(written.path)}"
    return Output({"id": written.id, "path": written.path}, said)
