"""What `connect` and `disconnect` share."""

import argparse
import os
from collections.abc import Callable

from scar_tools.agents.harnesses import Harness, harness
from scar_tools.agents.hooks.respond import HARNESSES
from scar_tools.brain.project import find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import print_json
from scar_tools.errors import Refusal


def configure_connection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "harness", nargs="?", choices=HARNESSES, help="Claude Code or Codex (default: both)"
    )
    parser.add_argument(
        "--user", action="store_true", help="change your own settings, not the repository's"
    )
    add_json(parser)


def change_connection(
    args: argparse.Namespace, change: Callable[[Harness, str | None], list[str]]
) -> list[str]:
    """Apply `change` to each harness that was named, print the files, and return the names."""
    root = None
    if not args.user:
        project = find_project(args.root)
        if project.scope:
            raise Refusal("Scar adds no file to an attached repository; pass --user")
        root = project.root
    names = [args.harness] if args.harness else list(HARNESSES)
    changed = [path for name in names for path in change(harness(name, root), root)]
    shown = [os.path.relpath(path, root).replace(os.sep, "/") if root else path for path in changed]
    if args.json:
        print_json({"changes": [{"action": "changed", "path": path} for path in shown]})
    else:
        print("\n".join(f"changed {path}" for path in shown) or "Nothing needed changing.")
    return names
