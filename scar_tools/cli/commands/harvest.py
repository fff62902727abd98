"""Find reverts, fixes of recent commits and security fixes in git, and file each in the inbox."""

import argparse
import gc
from collections import Counter
from collections.abc import Iterator

from scar_tools.capture.harvest.harvester import Harvest, harvest
from scar_tools.capture.inbox.fingerprints import KEY_PREFIX
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar harvest --since '6 months'
scar harvest --repo ../shop --dry-run
"""
_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--since", default="", metavar="WHEN", help="a date, an age such as 30d, or a revision"
    )
    parser.add_argument("--repo", default="", metavar="PATH", help="read this repository's history")
    parser.add_argument("--dry-run", action="store_true", help="list them, and file nothing")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    gc.disable()  # a history is many small objects and no cycles, so collecting only costs time
    try:
        result = harvest(
            open_audience(args).brain, repo=args.repo, since=args.since, dry_run=args.dry_run
        )
    finally:
        gc.enable()
    return Output(
        lambda: {name: [row._asdict() for row in rows] for name, rows in result._asdict().items()},
        _text(result, args.dry_run),
    )


def _text(result: Harvest, dry_run: bool) -> Iterator[str]:
    shown = sorted(result.created, key=lambda item: item.at)
    for item in shown if dry_run else shown[-_SHOWN:]:
        line = f"{KEY_PREFIX}{item.key}  {item.at[:10]}  {item.kind:6}  {item.commit[:8]}"
        yield printable(f"{line}  {item.subject[:100]}", lines=False)
    for reason, count in Counter(row.reason for row in result.skipped).items():
        yield printable(f"skipped {plural(count, 'commit')}, which --json lists: {reason}")
    yield _summary(result, dry_run)


def _summary(result: Harvest, dry_run: bool) -> str:
    before = f"; {len(result.unchanged):,} filed or recorded before" if result.unchanged else ""
    if not result.created:
        return f"Found nothing new{before}."
    reverts = sum(item.kind == "revert" for item in result.created)
    counts = (
        f"{plural(reverts, 'revert')} and {plural(len(result.created) - reverts, 'fix', 'fixes')}"
    )
    if dry_run:
        return f"Would file {counts}{before}."
    return f"Filed {counts}{before}. `scar inbox` lists them, and `scar teach KEY` makes a lesson."
