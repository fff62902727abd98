"""Take out the hooks and generated configuration. The brain and its scar.toml stay.

In an attached repository it does what `scar attach --remove` does.
"""

import argparse

from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.cli.setup_output import as_json, change_lines
from scar_tools.install.uninstall import leave_clone, uninstall
from scar_tools.text.terminal import printable

EXAMPLE = """
scar uninstall --dry-run
scar uninstall
scar uninstall --this-clone
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--this-clone", action="store_true", help="take out only the hooks under .git"
    )
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    project = find_project(args.root)
    changes = (leave_clone if args.this_clone else uninstall)(project, dry_run=args.dry_run)
    verb = "Would take" if args.dry_run else "Took"
    done = f"{verb} Scar out of {project.code_root}"
    said = printable(done) if changes.listed else "Nothing was left to take out"
    notes = [*changes.notes, "The brain and its scar.toml stay."]
    lines = [said, *change_lines(changes.listed, notes)]
    return Output(as_json(changes.listed, changes.notes, []), lines)
