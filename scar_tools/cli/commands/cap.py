"""Rewrite each declared confidence that is above its ceiling. Exits 1 if it changed a file."""

import argparse

from scar_tools.cli.gate_output import configure_gate, run_gates

EXAMPLE = """
scar cap
scar cap --staged
"""


def configure(parser: argparse.ArgumentParser) -> None:
    configure_gate(parser)


def run(args: argparse.Namespace) -> int:
    return run_gates(args, ("cap",), fix=True)
