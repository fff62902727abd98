"""Preview exactly what lessons would make public, then set `visibility: public`.

With --share they stay private, and the repositories that use this brain get them. In a public
repository, a lesson's records are previewed and published with it.
"""

import argparse
import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience, held_back, is_shared
from scar_tools.brain.formats.paths import is_local
from scar_tools.brain.writing.validation import refuse_included
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, finding_lines, paint
from scar_tools.cli.preview_output import NEEDS_YES, add_yes, agreed, can_ask, print_shared
from scar_tools.errors import Refusal, ScarError
from scar_tools.publish.preview import Preview, Release
from scar_tools.text.terminal import printable

EXAMPLE = """
scar publish utc-day --dry-run
scar publish utc-day stale-cache
scar publish --share --all
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "ids", nargs="*", metavar="ID", help="lessons or rules; in a public repository, records too"
    )
    add("--share", action="store_true", help="only for attached and including repositories")
    add("--all", action="store_true", help="with --share, each private lesson with no scope")
    add("--dry-run", action="store_true", help="preview, and change nothing")
    add_yes(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    records = _local_records(audience, args.ids)
    lessons = _chosen(audience, args, [name for name in args.ids if name not in records])
    release = Release(audience.brain, lessons, records.values(), share=args.share)
    with contextlib.redirect_stdout(sys.stderr if args.json else sys.stdout):
        for line in _whole_preview(release) if can_ask() or not args.json else ():
            print(line)
    change, error = release.is_pending and not args.dry_run, None
    if change and not args.yes and (can_ask() or release.needs_yes):
        change = agreed("Share this?" if args.share else "Make it public?")
        error = None if change else Refusal("it stays private", "" if can_ask() else NEEDS_YES)
    if change:
        release.apply()
    if any(shown.findings for shown in release.previews):
        state = "shared" if args.share else "public"
        error = Refusal(f"a lesson may not be {state} as it stands", "fix it and try again")
    rows = [_as_json(shown, change, args.share) for shown in release.previews]
    fit = [shown for shown in release.previews if not shown.findings]
    lines = [f"{shown.lesson.id} {_result(shown, change, args.share)}" for shown in fit]
    lines += [f"{path} is now public" for path in release.records if change]
    data = rows[0] if len(args.ids) == len(rows) == 1 else {"lessons": rows}
    data["records"] = [{"path": path, "text": text} for path, text in release.records.items()]
    return Output(data, "No lesson is held back." if args.all and not rows else lines, error=error)


def _local_records(audience: Audience, references: list[str]) -> dict[str, str]:
    """The ids of the unpublished records that are named, by the reference to each."""
    visible = VisibleRecords(audience)
    named = {each: visible.find_record(each) for each in references if not audience.resolve(each)}
    return {
        each: name for each, name in named.items() if name and is_local(visible.records[name].path)
    }


def _chosen(audience: Audience, args: argparse.Namespace, references: list[str]) -> list[str]:
    if bool(args.ids) == args.all or (args.all and not args.share):
        raise ScarError("name the lessons, or give --share --all")
    if args.share and audience.settings.public_repository:
        raise Refusal("this repository is public, so only public lessons leave it", "publish them")
    if args.all and audience.restricted:
        raise Refusal("lessons are shared from the brain's own repository", "run this there")
    if args.all:
        return [facts.id for facts in held_back(audience.brain)]
    names = [audience.lesson(reference).id for reference in references]
    for facts in (audience.lessons[name] for name in names):
        refuse_included(audience.brain, facts.path)
        if args.share and facts.scope and not is_shared(audience.settings, facts):
            fix = "in the brain's own repository, remove its `scope` first"
            raise Refusal(f"`{facts.id}` belongs to one scope", fix)
    return names


def _whole_preview(release: Release) -> Iterator[str]:
    for shown in release.previews:
        yield from _preview(release, shown)
    for path, text in release.records.items():
        yield paint(printable(f"This private record becomes public, at {path}:"), "yellow")
        yield f"\n{printable(text)}"


def _preview(release: Release, shown: Preview) -> Iterator[str]:
    if shown.findings:
        yield from finding_lines(shown.findings)
        return
    name = shown.lesson.id
    place = f"Shared as {name}" if release.share else f"Public at lessons/{name}/"
    yield paint(f"{place}, with {shown.evidence}:", "bold")
    yield f"\n{printable(shown.text)}"
    if shown.shared:
        print_shared(release.brain, shown.shared, sys.stdout)
    if shown.quoted:
        lines = ", ".join(map(str, _quoted_lines(shown)))
        heading = "It repeats words of the private record that was imported with it:"
        yield f"{paint(heading, 'yellow')} see {shown.lesson.path}, line {lines}\n"
    if shown.mentions:
        yield f"{paint('It names ids that are not public:', 'yellow')} {' '.join(shown.mentions)}\n"


def _quoted_lines(shown: Preview) -> list[int]:
    return sorted({line for quoted in shown.quoted for line in quoted.lines})


def _result(shown: Preview, applied: bool, share: bool) -> str:
    state = "shared" if share else "public"
    if applied and shown.is_pending:
        then = "" if share else ", and `scar build` puts it on the site"
        return f"is now {state}; commit it{then}"
    return "stays private" if shown.changes else f"is {state} already"


def _as_json(shown: Preview, applied: bool, share: bool) -> dict[str, Any]:
    changed = applied and shown.is_pending
    return {
        "id": "" if shown.findings else shown.lesson.id,
        "published": (changed and not share) or shown.lesson.public,
        "changed": changed,
        "text": shown.text,
        "shared": [detail._asdict() for detail in shown.shared],
        "mentions": shown.mentions,
        "quoted_lines": _quoted_lines(shown),
        "findings": [finding.as_json() for finding in shown.findings],
    }
