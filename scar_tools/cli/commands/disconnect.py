"""Take Scar's hooks and MCP server out of the settings of a coding agent."""

import argparse

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.cli.agent_output import change_connection, configure_connection
from scar_tools.cli.output import Output
from scar_tools.install.agents.connect import disconnect

EXAMPLE = """
scar disconnect claude
"""


def configure(parser: argparse.ArgumentParser) -> None:
    configure_connection(parser, "all")


def run(args: argparse.Namespace) -> Output:
    return change_connection(args, disconnect, list(HARNESSES.values()))[1]
