"""Let this brain serve another repository, without adding a file to it.

Its commits are checked for known mistakes, and for every denylist term but its own scope's.
With no PATH, list them.
"""

import argparse

from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import print_json
from scar_tools.cli.setup_output import as_json, print_changes, print_proof
from scar_tools.errors import ScarError
from scar_tools.install.attachment import attach, attachments_of, detach
from scar_tools.text.terminal import printable

EXAMPLE = """
scar attach ~/work/shop --scope shop
scar attach --remove ~/work/shop
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the other repository")
    parser.add_argument(
        "--scope", metavar="NAME", help="whose it is; a client's repositories share one"
    )
    parser.add_argument("--remove", action="store_true", help="undo it, for PATH or for here")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.remove:
        return _remove(args)
    project = find_project(args.root)
    if args.path is None:
        if args.scope:
            raise ScarError("name the repository too: scar attach PATH --scope NAME")
        rows = attachments_of(project)
        if args.json:
            print_json({"attached": [row._asdict() for row in rows]})
        else:
            lines = (printable(f"{row.scope}  {row.path}") for row in rows)
            print("\n".join(lines) or "No repository is attached.")
        return 0
    row, changes, checks = attach(project, args.path, args.scope or "")
    if args.json:
        print_json(as_json(changes.listed, changes.notes, checks) | row._asdict())
    else:
        print(printable(f"{row.path} is attached, in the scope {row.scope}"))
        print_changes(changes.listed, changes.notes)
        print_proof(checks)
    return 0


def _remove(args: argparse.Namespace) -> int:
    changes = detach(args.path or ".")
    if args.json:
        print_json(as_json(changes.listed, changes.notes, []))
    else:
        print(printable(f"{changes.top} is no longer attached"))
        print_changes(changes.listed, changes.notes)
    return 0
