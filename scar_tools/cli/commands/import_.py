"""Bring in the lessons and postmortems that a team already has. The source is only read."""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sized
from typing import TextIO

from scar_tools.brain.access.shared_details import Shared
from scar_tools.capture.importers import scar_brain
from scar_tools.capture.importers.formats import ast_grep
from scar_tools.capture.importers.formats.table import BY_NAME
from scar_tools.capture.importers.importer import import_path
from scar_tools.capture.importers.publishing import Approved
from scar_tools.capture.importers.report import Imported, ImportReport, SharedDetail
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.cli.preview_output import NEEDS_YES, add_yes, agreed, can_ask, print_shared
from scar_tools.progress import warn
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar import . --dry-run
scar import . --with-fixes
scar import ../service --format brain
scar import docs/solutions --format solutions --public
"""
_FORMATS = sorted([*BY_NAME, ast_grep.NAME, scar_brain.NAME])
_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a repository, a folder or one file")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=_FORMATS,
        metavar="F",
        help=f"read this format only, rather than tell by content: {', '.join(_FORMATS)}",
    )
    parser.add_argument(
        "--scope",
        default="",
        help="the client or project that it belongs to (default: the attached repository's)",
    )
    parser.add_argument(
        "--public", action="store_true", help="make public each lesson that passes the leak gate"
    )
    parser.add_argument(
        "--with-fixes",
        action="store_true",
        help="record the commit that fixed each lesson's bug, where git shows one, and cite it",
    )
    parser.add_argument("--dry-run", action="store_true", help="show the plan, and write nothing")
    add_yes(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    def imported(dry_run: bool, approved: Approved) -> ImportReport:
        options = {"format": args.format or "", "scope": args.scope, "with_fixes": args.with_fixes}
        brain = open_audience(args).brain
        return import_path(
            brain, args.path, public=args.public, approved=approved, dry_run=dry_run, **options
        )

    asks, shown = args.public and not (args.yes or args.dry_run), list[SharedDetail]()
    if asks and can_ask() and (shown := imported(True, None).shared):
        _preview(args, shown, sys.stderr)
    question = "Make the listed lessons public too? On a no, they are imported as private."
    approved = {(row.kind, row.text) for row in shown} if shown and agreed(question) else set()
    report = imported(args.dry_run, approved if asks else None)
    if asks and (unseen := [row for row in report.shared if row not in shown]):
        _preview(args, unseen, sys.stderr)
        warn(f"the listed lessons are not published; {NEEDS_YES}")

    def text() -> Iterator[str]:
        if report.shared and not asks:
            _preview(args, report.shared, sys.stdout)
        yield from map(printable, _details(report, args.dry_run))
        yield _summary(report, args.dry_run)

    data = {name: [row._asdict() for row in rows] for name, rows in vars(report).items()}
    return Output(data, text())


def _preview(args: argparse.Namespace, shared: list[SharedDetail], file: TextIO) -> None:
    rows = (Shared(row.kind, f"{row.text}  in {row.id}", row.record) for row in shared)
    print_shared(open_audience(args).brain, rows, file)


def _details(report: ImportReport, dry_run: bool) -> Iterable[str]:
    for verb, rows in (("create", report.new if dry_run else []), ("update", report.updated)):
        word = f"would {verb}" if dry_run else f"{verb}d"
        yield from (f"{word} {row.layer} {row.id}  ({row.source})" for row in rows)
    places = ((s.reason, f"{s.source}: {s.entry}" if s.entry else s.source) for s in report.skipped)
    yield from _grouped("skipped", places)
    yield from _grouped("kept private", ((row.reason, row.source) for row in report.kept_private))
    yield from _grouped("warning", ((row.reason, row.source) for row in report.warnings))
    for source, encoding in report.encodings:
        yield f"not Unicode: {source} was read as {encoding}; if that is wrong, save it as UTF-8"
    for added in report.evidence:
        counts = (added.records, "record"), (added.votes, "vote")
        gained = " and ".join(plural(*count) for count in counts if count[0])
        yield f"{added.id} {'would gain' if dry_run else 'gains'} {gained}"
    if cited := [row for row in report.fixes if row.record]:
        verb = "would cite" if dry_run else "linked to"
        yield f"{plural(len(cited), 'lesson')} {verb} a fix commit; next, `scar distill --improve`"
    elif report.fixes:
        yield f"{plural(len(report.fixes), 'lesson')} could cite a fix commit: add --with-fixes"
    for row in report.settings:
        state = f"not set, as {row.reason}" if not row.applied else "set in scar.toml"
        would = "would be " if dry_run and row.applied else ""
        yield f"setting {row.key} = {row.value}: {would}{state}"


def _grouped(label: str, rows: Iterable[tuple[str, str]]) -> Iterable[str]:
    places = defaultdict(list)
    for reason, place in rows:
        places[reason].append(place)
    for reason, listed in places.items():
        yield f"{label}: {reason}"
        yield from (f"  {place}" for place in listed[:_SHOWN])
        if len(listed) > _SHOWN:
            yield f"  and {len(listed) - _SHOWN:,} more, which --json lists"


def _summary(report: ImportReport, dry_run: bool) -> str:
    counts: dict[str, Sized] = {
        "updated": report.updated,
        "unchanged": report.unchanged,
        "skipped": report.skipped,
        "kept private": report.kept_private,
    }
    rest = "".join(f"; {len(rows):,} {name}" for name, rows in counts.items() if rows)
    if not report.created and not rest:
        return "Found nothing to import; --format reads files that are not recognised."
    return f"{'Would create' if dry_run else 'Created'} {_counted(report.new)}{rest}."


def _counted(rows: list[Imported]) -> str:
    layers = Counter(row.layer for row in rows)
    return (
        " and ".join(plural(count, layer) for layer, count in sorted(layers.items())) or "nothing"
    )
