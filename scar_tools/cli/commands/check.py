import argparse

from scar_tools.checks.gates.table import BRAIN_GATES, BRAIN_GATES_IN_WORDS, GATES
from scar_tools.cli.gate_output import configure_gate, run_gates
from scar_tools.cli.output import Output

__doc__ = f"""\
Run {BRAIN_GATES_IN_WORDS}, and change nothing. Prints nothing when all is well.

With --hook it is the commit hook: it also runs the scan, and cap may lower a confidence.
"""
EXAMPLE = """
scar check
scar check --staged
"""


def configure(parser: argparse.ArgumentParser) -> None:
    configure_gate(parser)


def run(args: argparse.Namespace) -> Output:
    if args.hook is not None:
        return run_gates(args, GATES, fix=True)
    return run_gates(args, BRAIN_GATES)
