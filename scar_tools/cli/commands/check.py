"""Run lint, cap and leak, and change nothing. Prints nothing when all is well."""

import argparse

from scar_tools.cli.gate_output import configure_gate, run_gates

EXAMPLE = """
scar check
scar check --staged
"""


def configure(parser: argparse.ArgumentParser) -> None:
    configure_gate(parser)


def run(args: argparse.Namespace) -> int:
    return run_gates(args, ("lint", "cap", "leak"))
