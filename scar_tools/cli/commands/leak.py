"""Look for denylist terms, credentials, addresses and records' words in what will be public."""

import argparse

from scar_tools.brain.leaks import LeakCheck
from scar_tools.cli.gating import configure_gate, run_gates
from scar_tools.cli.options import open_brain
from scar_tools.cli.output import report
from scar_tools.errors import ScarError
from scar_tools.gates.paths import check_paths

EXAMPLE = """
scar leak --staged
scar leak blog/draft.md slides/
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="check these files or folders as public text"
    )
    configure_gate(parser)


def run(args: argparse.Namespace) -> int:
    if not args.paths:
        return run_gates(args, ("leak",))
    if args.staged:
        raise ScarError("--staged judges the whole index, so it takes no PATH; give one of them")
    check = LeakCheck(open_brain(args), reveal=args.reveal)
    return report(check_paths(check, args.paths), args.json)
