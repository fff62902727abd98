"""Add Scar's hooks and MCP server to the settings of Claude Code or Codex, keeping the rest."""

import argparse
import importlib.util
import shutil

from scar_tools.agents.harnesses import PROGRAM
from scar_tools.cli.agent_output import change_connection, configure_connection
from scar_tools.install.agents.connect import connect
from scar_tools.progress import warn

EXAMPLE = """
scar connect claude
scar connect codex --user
"""
_NEXT = {
    "claude": "Claude Code: start a new session, trust the folder, and approve the `scar` server.",
    "codex": "Codex: trust the project, then approve each hook in /hooks, or it skips them.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    configure_connection(parser)


def run(args: argparse.Namespace) -> int:
    names = change_connection(args, connect)
    if not importlib.util.find_spec("mcp"):
        warn("the hooks will work, but the MCP server needs Scar's `mcp` extra")
    if not args.user and not shutil.which(PROGRAM):
        warn(f"{PROGRAM} is not on PATH, so the agent will not find it; add it, or pass --user")
    if not args.json:
        print(*(_NEXT[name] for name in names), "`scar doctor` proves delivery.", sep="\n")
    return 0
