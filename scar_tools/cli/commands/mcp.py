"""Run the MCP server on stdio. It needs the `mcp` extra, and `scar connect` sets it up."""

import argparse
import os

from scar_tools.agents.harnesses import HARNESSES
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
    folders = (os.environ.get(row.project_variable) for row in HARNESSES.values())
    make_server(Tools(args.root, next(filter(None, folders), None))).run()
    return 0
