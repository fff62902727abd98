"""Run the checks over code. A rule's hit is an error, and a lesson's is a warning."""

import argparse

from scar_tools.brain.project import find_project
from scar_tools.checks.scan.project import scan_project
from scar_tools.checks.scan.scanner import Hit
from scar_tools.cli.gate_output import add_hook, is_hook, run_hook
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output, finding_lines
from scar_tools.findings import errors

EXAMPLE = """
scar scan src/
scar scan --staged
scar scan --base origin/main
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: all the code)"
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--staged", action="store_true", help="only the hits that a commit brings in")
    only.add_argument("--base", metavar="REF", help="only the hits added since branching from REF")
    add_json(parser)
    add_hook(parser)


def run(args: argparse.Namespace) -> Output:
    if is_hook(args) and not (args.paths or (args.json and args.hook is None)):
        return run_hook(args, ["scan"])
    project = find_project(args.root, staged=args.staged)
    findings, hits = scan_project(project, args.paths, staged=args.staged, base=args.base)
    return Output(
        lambda: {"findings": [f.as_json() for f in findings], "hits": list(map(_json, hits))},
        finding_lines(findings),
        int(bool(errors(findings))),
    )


def _json(hit: Hit) -> dict[str, object]:
    reason = hit.waiver.reason if hit.waiver else ""
    place = {"id": hit.lesson, "path": hit.path, "line": hit.line}
    told = {**place, "rule": hit.is_rule, "waived": hit.waived, "reason": reason}
    return told | {"likely_false_alarm": hit.likely_false_alarm}
