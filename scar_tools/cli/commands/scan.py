"""Run the checks over code. A rule's hit is an error, and a lesson's is a warning."""

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING

from scar_tools.brain.project import find_project
from scar_tools.checks.scan.project import hits_of, scan_of
from scar_tools.checks.scan.scanner import Hit, Scan, log_hits
from scar_tools.cli.gate_output import add_hook, is_hook, run_hook
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output, finding_lines, print_findings
from scar_tools.findings import Finding, errors
from scar_tools.progress import note
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

if TYPE_CHECKING:
    from scar_tools.checks.scan.rewrites import Rewritten

EXAMPLE = """
scar scan src/
scar scan --staged
scar scan --fix
scar scan --base origin/main
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: all the code)"
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--staged", action="store_true", help="only the hits that a commit brings in")
    only.add_argument("--base", metavar="REF", help="only the hits added since branching from REF")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--fix", action="store_true", help="apply the rewrites, and scan again")
    how.add_argument("--diff", action="store_true", help="print the rewrites as a patch")
    add_json(parser)
    add_hook(parser)


def run(args: argparse.Namespace) -> Output:
    rewriting = args.fix or args.diff
    if is_hook(args) and not (args.paths or rewriting or (args.json and args.hook is None)):
        return run_hook(args, ["scan"])
    project = find_project(args.root, staged=args.staged)
    scan = scan_of(project, args.paths, staged=args.staged)
    find = partial(hits_of, scan, args.paths, staged=args.staged, base=args.base)
    hits = find()
    files, warnings = _rewrite(args, scan, hits) if rewriting else ([], [])
    if args.fix and files:
        hits = find()
    log_hits(project, hits)
    findings = sorted([*scan.findings(hits), *warnings])
    patch = "".join(file.diff() for file in files) if args.diff else ""

    def data() -> dict[str, object]:
        found = {"findings": [f.as_json() for f in findings], "hits": list(map(_json, hits))}
        changed = [{"path": file.path, "places": file.places} for file in files]
        return {**found, **({"rewritten": changed, "diff": patch or None} if rewriting else {})}

    if args.diff and not args.json:  # only the patch goes to stdout, so that it can be applied
        _print_patch(patch)
        print_findings(
            [f for f in findings if f.code not in ("scan.rule", "scan.lesson")], sys.stderr
        )
    return Output(data, "" if args.diff else finding_lines(findings), int(bool(errors(findings))))


def _rewrite(
    args: argparse.Namespace, scan: Scan, hits: list[Hit]
) -> "tuple[list[Rewritten], list[Finding]]":
    from scar_tools.checks.scan.rewrites import rewrites

    files, warnings = rewrites(scan, hits)
    for file in files if args.fix else ():
        file.write()
    places = plural(sum(file.places for file in files), "place")
    done = f"rewrote {places}" if args.fix else f"--fix would rewrite {places}"
    done += f" in {plural(len(files), 'file')}"
    if not args.json:
        note(done + ("; stage them, and scan again" if args.fix and args.staged and files else ""))
    return files, warnings


def _print_patch(patch: str) -> None:
    if sys.stdout.isatty():
        patch = printable(patch.replace("\r\n", "\n"))
    sys.stdout.buffer.write(patch.encode("utf-8", "surrogateescape"))


def _json(hit: Hit) -> dict[str, object]:
    reason = hit.waiver.reason if hit.waiver else ""
    place = {"id": hit.lesson, "path": hit.path, "line": hit.line}
    told = {**place, "rule": hit.is_rule, "waived": hit.waived, "reason": reason}
    return told | {"likely_false_alarm": hit.likely_false_alarm, "fix": hit.fix}
