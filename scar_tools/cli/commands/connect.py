"""Add Scar's hooks and MCP server to the settings of a coding agent, keeping the rest."""

import argparse
import importlib.util
import shutil

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.cli.agent_output import change_connection, configure_connection
from scar_tools.cli.output import Output, emit
from scar_tools.install.agents.connect import connect
from scar_tools.install.agents.entries import PROGRAM
from scar_tools.progress import warn

EXAMPLE = """
scar connect claude
scar connect codex --user
"""
_DEFAULT = [row for row in HARNESSES.values() if row.by_default]


def configure(parser: argparse.ArgumentParser) -> None:
    configure_connection(parser, " and ".join(row.name for row in _DEFAULT))


def run(args: argparse.Namespace) -> Output:
    harnesses, changes = change_connection(args, connect, _DEFAULT)
    emit(args, changes)
    if not importlib.util.find_spec("mcp"):
        warn("the hooks will work, but the MCP server needs Scar's `mcp` extra")
    if not args.user and not shutil.which(PROGRAM):
        warn(f"{PROGRAM} is not on PATH, so the agent will not find it; add it, or pass --user")
    lines = []
    for row in harnesses:
        lines.append(f"{row.title}: {row.after_connect}.")
        if row.reads == "start" and not args.user:
            other = "--user or Scar's plugin" if row.plugins_file else "--user"
            lines += [
                f"  Started in a sub-folder, it does not read these files. {other} covers that."
            ]
    return Output(text=[*lines, "`scar doctor` checks that the hooks and the server answer."])
