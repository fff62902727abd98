"""Let this brain serve another repository, without adding a file to it.

Its commits are checked for known mistakes, and for every denylist term but its own scope's.
With no PATH, list them.
"""

import argparse

from scar_tools.brain.access.scope import held_back_warnings
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.cli.setup_output import as_json, change_lines, proof_lines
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


def run(args: argparse.Namespace) -> Output:
    if args.remove:
        return _remove(args)
    project = find_project(args.root)
    if args.path is None:
        if args.scope:
            raise ScarError("name the repository too: scar attach PATH --scope NAME")
        rows = attachments_of(project)
        lines = [printable(f"{row.scope}  {row.path}") for row in rows]
        return Output(
            {"attached": [row.shown() for row in rows]}, lines or "No repository is attached."
        )
    row, changes, checks = attach(project, args.path, args.scope or "")
    changes.notes.extend(found.message for found in held_back_warnings(Brain(project)))
    said = printable(f"{row.path} is attached, in the scope {row.scope}")
    return Output(
        as_json(changes.listed, changes.notes, checks) | row.shown(),
        [said, *change_lines(changes.listed, changes.notes), *proof_lines(checks)],
    )


def _remove(args: argparse.Namespace) -> Output:
    changes = detach(args.path or ".")
    said = printable(f"{changes.top} is no longer attached")
    lines = [said, *change_lines(changes.listed, changes.notes)]
    return Output(as_json(changes.listed, changes.notes, []), lines)
