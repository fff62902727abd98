"""Preview exactly what a lesson would make public, then set `visibility: public`."""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.cli.options import add_json, at_terminal, open_audience
from scar_tools.cli.output import Output, emit, finding_lines, paint
from scar_tools.cli.preview_output import agreed, print_shared
from scar_tools.errors import Refusal
from scar_tools.publish.preview import Preview, make_public, preview
from scar_tools.text.terminal import printable

EXAMPLE = """
scar publish utc-day --dry-run
scar publish utc-day
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a lesson or rule")
    parser.add_argument("--dry-run", action="store_true", help="preview, and change nothing")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask at a terminal")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    brain = open_audience(args).brain
    shown = preview(brain, args.id)
    lesson = shown.lesson
    emit(args, Output(text=_preview(brain, shown)))
    done_already = lesson.public and not shown.quoted
    change = not (shown.findings or done_already or args.dry_run)
    if change and not args.yes and at_terminal() and not agreed():
        raise Refusal("the lesson stays as it was" if lesson.public else "the lesson stays private")
    unseen = change and shown.quoted and not (args.yes or at_terminal())
    if change := change and not unseen:
        make_public(brain, shown)
    data = _as_json(shown, change)
    if shown.findings:
        unfit = Refusal("the lesson may not be public as it stands", "fix it and try again")
        return Output(data, error=unfit)
    if unseen:
        unread = Refusal("it repeats words of its own record", "read the preview, then pass --yes")
        return Output(data, error=unread)
    done = "is now public; commit it, and `scar build` puts it on the site"
    unchanged = "is public already" if lesson.public else "stays private"
    return Output(data, f"{lesson.id} {done if change else unchanged}")


def _preview(brain: Brain, shown: Preview) -> Iterator[str]:
    if shown.findings:
        yield from finding_lines(shown.findings)
        return
    yield paint(f"Public at lessons/{shown.lesson.id}/, with {shown.evidence}:", "bold")
    yield f"\n{printable(shown.text)}"
    if shown.shared:
        print_shared(brain, shown.shared, sys.stdout)
    if shown.quoted:
        lines = ", ".join(map(str, _quoted_lines(shown)))
        heading = "It repeats words of the private record that was imported with it:"
        yield f"{paint(heading, 'yellow')} see {shown.lesson.path}, line {lines}\n"
    if shown.mentions:
        yield f"{paint('It names ids that are not public:', 'yellow')} {' '.join(shown.mentions)}\n"


def _quoted_lines(shown: Preview) -> list[int]:
    return sorted({line for quoted in shown.quoted for line in quoted.lines})


def _as_json(shown: Preview, changed: bool) -> dict[str, Any]:
    return {
        "id": "" if shown.findings else shown.lesson.id,
        "published": changed or shown.lesson.public,
        "changed": changed,
        "text": shown.text,
        "shared": [detail._asdict() for detail in shown.shared],
        "mentions": shown.mentions,
        "quoted_lines": _quoted_lines(shown),
        "findings": [finding.as_json() for finding in shown.findings],
    }
