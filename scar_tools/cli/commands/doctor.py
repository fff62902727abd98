"""Prove that the git hooks and the agents' hooks fire here. It commits and changes nothing."""

import argparse

from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import print_json
from scar_tools.cli.setup_output import print_checks
from scar_tools.install.doctor import examine

EXAMPLE = """
scar doctor
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    checks = examine(find_project(args.root))
    ok = all(check.ok for check in checks)
    if args.json:
        print_json({"passed": ok, "checks": [check.as_json() for check in checks]})
    else:
        print_checks(checks)
    return int(not ok)
