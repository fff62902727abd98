"""What the four gate commands share."""

import argparse
import os
from collections.abc import Collection

from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project, find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import report
from scar_tools.errors import Refusal, ScarError
from scar_tools.findings import PROBE, Finding
from scar_tools.gates.run import check


def configure_gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--staged", action="store_true", help="judge the git index, not the working copy"
    )
    parser.add_argument(
        "--reveal", action="store_true", help="show private terms and paths; not for a public log"
    )
    add_json(parser)


def gated_project(args: argparse.Namespace) -> Project:
    """The project that a gate runs for. A probe gets a refusal, so it is no way round a gate."""
    if token := os.environ.get(PROBE):
        raise Refusal(f"reached by {PROBE}={token}")
    project = find_project(args.root, staged=args.staged)
    if args.reveal and project.scope:
        raise ScarError("--reveal would show other scopes here; use it in the brain's repository")
    return project


def run_gates(args: argparse.Namespace, gates: Collection[str], *, fix: bool = False) -> int:
    project = gated_project(args)
    if project.scope:
        return report(_from_attached(Brain(project), gates, args.staged, fix), args.json)
    brain = Brain.in_git(project) if args.staged else Brain(project)
    findings = check(brain, gates, reveal=args.reveal, fix=fix)
    if args.staged and "leak" in gates and brain.settings.public_repository:
        from scar_tools.gates.leak_in_code import OutsideGate

        findings += OutsideGate(brain, reveal=args.reveal).staged()
    return report(findings, args.json)


def _from_attached(brain: Brain, gates: Collection[str], staged: bool, fix: bool) -> list[Finding]:
    """A commit here holds no brain, so the brain's own faults never stop it."""
    from scar_tools.access.scope import Audience
    from scar_tools.gates.leak_in_code import OutsideGate

    if staged:
        return OutsideGate(brain).staged() if "leak" in gates else []
    return Audience(brain).findings(check(brain, gates, fix=fix))
