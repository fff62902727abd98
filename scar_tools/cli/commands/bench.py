"""Score recall against the brain's own queries, and fail below the floors in scar.toml.

It also fails when a recall or the kernel does not fit its token budget.
"""

import argparse
import os

from scar_tools.agents.kernel import kernel_of
from scar_tools.brain.brain import Brain
from scar_tools.cli.options import add_json, open_audience, read_input
from scar_tools.cli.output import paint, print_findings, print_json
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.recall import bench
from scar_tools.recall.recaller import Recaller
from scar_tools.text.tokens import count_tokens
from scar_tools.text.wording import plural

EXAMPLE = """
scar bench
scar bench queries.jsonl --no-encoder
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        help='a {"query", "expect": [ids]} a line (default bench.jsonl at the root); - reads stdin',
    )
    parser.add_argument("--no-encoder", action="store_true", help="rank by keywords alone")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    audience = open_audience(args)
    brain = audience.brain
    name = args.file or brain.settings.recall.bench_file
    cases = bench.read_cases(read_input(args.file or _inside(brain.project.root, name)), name)
    cases = bench.visible_cases(audience, cases)
    report = bench.run(Recaller(brain, watch=False, encoder=not args.no_encoder), cases, name)
    report.measures.append(_kernel_measure(brain))
    if args.json:
        measures = [{**measure._asdict(), "passed": measure.passed} for measure in report.measures]
        findings = [finding._asdict() for finding in report.findings]
        summary = {"passed": report.passed, "queries": len(cases)}
        print_json({**summary, "measures": measures, "findings": findings})
    else:
        print_findings(report.findings)
        print(plural(len(cases), "query", "queries"))
        for measure in report.measures:
            print(_line(measure))
    return int(not report.passed)


def _kernel_measure(brain: Brain) -> bench.Measure:
    """The kernel cuts to keep its budget; here, having to cut more than titles counts as over."""
    kernel = kernel_of(brain)
    tokens = max(kernel.needed, count_tokens(kernel.text))
    return bench.Measure("kernel_tokens", tokens, brain.settings.budgets.kernel, is_ceiling=True)


def _inside(root: str, name: str) -> str:
    """A cloned repository's settings must not point Scar at a file outside it."""
    path = os.path.realpath(os.path.join(root, name))
    if not below(path, root):
        raise ScarError("scar.toml: `recall.bench_file` must be a file inside the repository")
    if not os.path.exists(path):
        raise ScarError(f"there is no {name}; make it, and {bench.SHAPE}")
    return path


def _line(measure: bench.Measure) -> str:
    if measure.value is None:
        return f"{measure.name:14}not measured: there is no such query"
    bound = f"{'at most' if measure.is_ceiling else 'at least'} {measure.bound:g}"
    verdict = paint("ok", "green") if measure.passed else paint("FAILED", "red")
    return f"{measure.name:14}{round(measure.value, 3):<7g}{bound:15}{verdict}"
