"""Run the MCP server on stdio. It needs the `mcp` extra, and `scar connect` sets it up."""

import argparse
import os

from scar_tools.errors import ScarError

EXAMPLE = """
scar mcp
"""


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: argparse.Namespace) -> int:
    from scar_tools.agents.tools import Tools

    try:
        from scar_tools.agents.server import make_server
    except ImportError:
        raise ScarError(
            "the MCP SDK is missing", "install Scar again with its `mcp` extra"
        ) from None
    make_server(Tools(args.root, os.environ.get("CLAUDE_PROJECT_DIR"))).run()
    return 0
