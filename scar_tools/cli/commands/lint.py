"""Check that every file of the brain is well formed, and that the ids in it exist."""

import argparse

from scar_tools.cli.gate_output import configure_gate, run_gates

EXAMPLE = """
scar lint
scar lint --staged
"""


def configure(parser: argparse.ArgumentParser) -> None:
    configure_gate(parser)


def run(args: argparse.Namespace) -> int:
    return run_gates(args, ("lint",))
