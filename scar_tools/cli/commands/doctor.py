"""Prove that the git hooks and the agents' hooks fire here. It commits and changes nothing."""

import argparse

from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.cli.setup_output import trial_lines
from scar_tools.install.doctor import examine

EXAMPLE = """
scar doctor
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    checks = examine(find_project(args.root))
    ok = all(check.ok for check in checks)
    data = {"passed": ok, "checks": [check.as_json() for check in checks]}
    return Output(data, trial_lines(checks), int(not ok))
