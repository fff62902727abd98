"""What `connect` and `disconnect` share."""

import argparse
import os
from collections.abc import Callable

from scar_tools.agents.harnesses import HARNESSES, Harness, listed
from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.errors import Refusal
from scar_tools.install.agents.settings_paths import AgentFiles, of_project, of_user


def configure_connection(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "harness", nargs="?", choices=HARNESSES, help=f"{listed()} (default: {default})"
    )
    parser.add_argument(
        "--user", action="store_true", help="change your own settings, not the repository's"
    )
    add_json(parser)


def change_connection(
    args: argparse.Namespace, change: Callable[[AgentFiles], list[str]], default: list[Harness]
) -> tuple[list[Harness], Output]:
    """Apply `change` to the harness that was named, or else to `default`, and list the files."""
    harnesses = [HARNESSES[args.harness]] if args.harness else default
    if args.user:
        changed = [path for row in harnesses for path in change(of_user(row))]
    else:
        project = find_project(args.root)
        if project.scope:
            raise Refusal("Scar adds no file to an attached repository", "pass --user")
        every = (files for row in harnesses for files in of_project(row, project))
        changed = [os.path.relpath(path, project.root) for files in every for path in change(files)]
    changed = list(dict.fromkeys(path.replace(os.sep, "/") for path in changed))
    return harnesses, Output(
        {"changes": [{"action": "changed", "path": path} for path in changed]},
        [f"changed {path}" for path in changed] or "Nothing needed changing.",
    )
