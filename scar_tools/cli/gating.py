"""What the four gate commands share."""

import argparse
from collections.abc import Collection

from scar_tools.brain.brain import Brain
from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import report
from scar_tools.gates.run import check


def configure_gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--staged", action="store_true", help="judge the git index, not the working copy"
    )
    parser.add_argument(
        "--reveal", action="store_true", help="show private terms and paths; not for a public log"
    )
    add_json(parser)


def run_gates(args: argparse.Namespace, gates: Collection[str], *, fix: bool = False) -> int:
    project = find_project(args.root)
    brain = Brain.in_git(project) if args.staged else Brain(project)
    return report(check(brain, gates, reveal=args.reveal, fix=fix), args.json)
