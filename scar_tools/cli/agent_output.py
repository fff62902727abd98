"""What `connect` and `disconnect` share."""

import argparse
from collections.abc import Callable

from scar_tools.agents.harnesses import HARNESSES, listed
from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import print_json
from scar_tools.errors import Refusal
from scar_tools.install.agents.settings import AgentSettings


def configure_connection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("harness", nargs="?", choices=HARNESSES, help=f"{listed()} (default: all)")
    parser.add_argument(
        "--user", action="store_true", help="change your own settings, not the repository's"
    )
    add_json(parser)


def change_connection(
    args: argparse.Namespace, change: Callable[[AgentSettings], list[str]]
) -> list[str]:
    """Apply `change` to each harness that was named, print the files, and return the names."""
    root = None
    if not args.user:
        project = find_project(args.root)
        if project.scope:
            raise Refusal("Scar adds no file to an attached repository", "pass --user")
        root = project.root
    names = [args.harness] if args.harness else list(HARNESSES)
    changed = [path for name in names for path in change(AgentSettings(HARNESSES[name], root))]
    if args.json:
        print_json({"changes": [{"action": "changed", "path": path} for path in changed]})
    else:
        print("\n".join(f"changed {path}" for path in changed) or "Nothing needed changing.")
    return names
