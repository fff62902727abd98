"""Score recall against the brain's own queries, and fail below the floors in scar.toml.

It also fails when a recall does not fit its token budget, or the opening briefing that an
agent gets (`kernel_tokens`) does not fit its own.
"""

import argparse

from scar_tools.agents.bench import default_file, measure_brain
from scar_tools.cli.options import add_json, open_audience, read_input
from scar_tools.cli.output import paint, print_findings, print_json
from scar_tools.recall import bench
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
    name = args.file or audience.settings.recall.bench_file
    cases = bench.read_cases(read_input(args.file or default_file(audience.project)), name)
    cases = bench.visible_cases(audience, cases)
    report = measure_brain(audience, cases, name, encoder=not args.no_encoder)
    if args.json:
        measures = [{**measure._asdict(), "passed": measure.passed} for measure in report.measures]
        findings = [finding.as_json() for finding in report.findings]
        summary = {"passed": report.passed, "queries": len(cases)}
        print_json({**summary, "measures": measures, "findings": findings})
    else:
        print_findings(report.findings)
        print(plural(len(cases), "query", "queries"))
        for measure in report.measures:
            print(_line(measure))
    return int(not report.passed)


def _line(measure: bench.Measure) -> str:
    if measure.value is None:
        return f"{measure.name:14}not measured: there is no such query"
    bound = f"{'at most' if measure.is_ceiling else 'at least'} {measure.bound:g}"
    verdict = paint("ok", "green") if measure.passed else paint("FAILED", "red")
    return f"{measure.name:14}{round(measure.value, 3):<7g}{bound:15}{verdict}"
