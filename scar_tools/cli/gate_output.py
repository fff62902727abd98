"""What the gate commands share, and the command of a gate that has no flags of its own."""

import argparse
import os
from collections.abc import Collection

from scar_tools.brain.project import Project, find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import report
from scar_tools.errors import Refusal, ScarError
from scar_tools.findings import PROBE
from scar_tools.gates.run import check_project
from scar_tools.gates.table import Gate


def configure_gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--staged", action="store_true", help="check the git index, not the working copy"
    )
    parser.add_argument(
        "--reveal", action="store_true", help="show private terms and paths; not for a public log"
    )
    add_json(parser)


def gated_project(args: argparse.Namespace) -> Project:
    """The project that a gate runs for. Doctor's probe is refused, so it cannot skip a gate."""
    if token := os.environ.get(PROBE):
        raise Refusal(f"reached by {PROBE}={token}")
    project = find_project(args.root, staged=args.staged)
    if args.reveal and project.scope:
        raise ScarError("--reveal would show other scopes here", "use it in the brain's repository")
    return project


def run_gates(args: argparse.Namespace, gates: Collection[str], *, fix: bool = False) -> int:
    project = gated_project(args)
    findings = check_project(project, gates, staged=args.staged, reveal=args.reveal, fix=fix)
    return report(findings, args.json)


class GateCommand:
    """Stands in for a module of cli/commands. Unlike `scar check`, it lets its gate fix files."""

    def __init__(self, gate: Gate) -> None:
        self.name = gate.name
        self.__doc__ = gate.help
        self.EXAMPLE = f"scar {gate.name}\nscar {gate.name} --staged"

    def configure(self, parser: argparse.ArgumentParser) -> None:
        configure_gate(parser)

    def run(self, args: argparse.Namespace) -> int:
        return run_gates(args, [self.name], fix=True)
