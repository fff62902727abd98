"""Report what the commits since REF do to the brain, and run the gates and the scan on them."""

import argparse
import sys

from scar_tools.brain.project import find_project
from scar_tools.checks.review.backtest import COMMITS
from scar_tools.checks.review.formats import FORMATS
from scar_tools.checks.review.reviewer import review
from scar_tools.cli.options import add_json
from scar_tools.errors import ScarError
from scar_tools.git.repository import Git

EXAMPLE = """
scar review --base origin/main
scar review --base origin/main --format github --summary "$GITHUB_STEP_SUMMARY"
scar review --base main --repo ../shop
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", required=True, help="the branch to merge into")
    parser.add_argument(
        "--repo", metavar="PATH", default="", help="backtest on this repository's code"
    )
    parser.add_argument(
        "--commits",
        metavar="N",
        type=int,
        help=f"how many commits to backtest (default: to {COMMITS} before the oldest cited record)",
    )
    parser.add_argument("--format", choices=FORMATS, help="what to print (default: text)")
    add_json(parser)
    parser.add_argument("--summary", metavar="FILE", help="also append Markdown to this file")
    parser.add_argument("--sarif", metavar="FILE", help="also write SARIF 2.1.0 to this file")


def run(args: argparse.Namespace) -> int:
    if args.json and args.format not in (None, "json"):
        raise ScarError(f"--json and --format {args.format} disagree", "give one of them")
    if (args.commits or 0) < 0:
        raise ScarError("--commits cannot be negative", "give 0 to replay none")
    project = find_project(args.root)
    report = review(project, args.base, args.repo, args.commits)
    prefix = Git(project.code_root).prefix
    sys.stdout.write(FORMATS["json" if args.json else args.format or "text"](report, prefix))
    for path, mode, name in ((args.summary, "a", "markdown"), (args.sarif, "w", "sarif")):
        if path:
            with open(path, mode, encoding="utf-8") as file:
                file.write(FORMATS[name](report, prefix))
    return int(not report.passed)
