"""Run the signatures over code. A rule's hit is an error, and a lesson's is a warning."""

import argparse
import os

from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project, find_project
from scar_tools.cli.options import add_json
from scar_tools.cli.output import print_findings, print_json
from scar_tools.findings import errors
from scar_tools.git.changes import INDEX, WORK
from scar_tools.git.commits import merge_bases
from scar_tools.git.repository import Git
from scar_tools.progress import warn
from scar_tools.scan.changes import scan_change
from scar_tools.scan.files import scan_paths
from scar_tools.scan.run import Hit, Scan, log_hits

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
    only.add_argument("--staged", action="store_true", help="only the lines that a commit adds")
    only.add_argument("--base", metavar="REF", help="only the lines added since branching from REF")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = find_project(args.root, staged=args.staged)
    # An attached repository's index says nothing about a brain that lives elsewhere.
    from_index = args.staged and project.code_root == project.root
    if project.unattached and not args.paths:
        warn("this scans the brain's repository; `scar attach` lets it scan the one you are in")
    scan = Scan(Brain.in_git(project) if from_index else Brain(project))
    if args.staged or args.base is not None:
        git = Git(project.code_root)
        parents = git.parents() if args.staged else merge_bases(git, args.base)
        hits = scan_change(scan, git, parents, INDEX if args.staged else WORK)
        hits = _under(project, args.paths, hits) if args.paths else hits
    else:
        hits = scan_paths(scan, args.paths)
    log_hits(project, hits)
    findings = scan.findings(hits)
    if args.json:
        print_json({"findings": [f._asdict() for f in findings], "hits": list(map(_json, hits))})
    else:
        print_findings(findings)
    return int(bool(errors(findings)))


def _under(project: Project, paths: list[str], hits: list[Hit]) -> list[Hit]:
    root = project.code_root
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in paths)
    return [hit for hit in hits if os.path.join(root, *hit.path.split("/"), "").startswith(folders)]


def _json(hit: Hit) -> dict[str, object]:
    reason = hit.waiver.reason if hit.waiver else ""
    place = {"id": hit.lesson, "path": hit.path, "line": hit.line}
    told = {**place, "rule": hit.is_rule, "waived": hit.waived, "reason": reason}
    return told | {"likely_false_alarm": hit.likely_false_alarm}
