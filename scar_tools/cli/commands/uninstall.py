"""Take out the hooks and generated configuration. The brain and its scar.toml stay.

In an attached repository it does what `scar attach --remove` does.
"""

import argparse

from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import print_json
from scar_tools.cli.setup_output import as_json, print_changes
from scar_tools.install.uninstall import uninstall
from scar_tools.text.terminal import printable

EXAMPLE = """
scar uninstall --dry-run
scar uninstall
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = find_project(args.root)
    changes = uninstall(project, dry_run=args.dry_run)
    if args.json:
        print_json(as_json(changes.listed, changes.notes, []))
        return 0
    verb = "Would take" if args.dry_run else "Took"
    done = f"{verb} Scar out of {project.code_root}"
    print(printable(done) if changes.listed else "Nothing was left to take out")
    kept = "The brain and its scar.toml stay."
    print_changes(changes.listed, [*changes.notes, kept])
    return 0
