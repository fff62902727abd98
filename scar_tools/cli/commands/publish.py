"""Preview exactly what a lesson would make public, then set `visibility: public`."""

import argparse
import sys

from scar_tools.brain.brain import Brain
from scar_tools.cli.options import add_json, at_terminal, open_audience
from scar_tools.cli.output import paint, print_findings, print_json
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


def run(args: argparse.Namespace) -> int:
    brain = open_audience(args).brain
    shown = preview(brain, args.id)
    lesson = shown.lesson
    if not args.json:
        _print_preview(brain, shown)
    done_already = lesson.public and not shown.quoted
    change = not (shown.findings or done_already or args.dry_run)
    if change and not args.yes and at_terminal() and not agreed():
        raise Refusal("the lesson stays as it was" if lesson.public else "the lesson stays private")
    unseen = change and shown.quoted and not (args.yes or at_terminal())
    if change := change and not unseen:
        make_public(brain, shown)
    if args.json:
        _print_json(shown, change)
    if shown.findings:
        raise Refusal("the lesson may not be public as it stands", "fix it and try again")
    if unseen:
        raise Refusal("it repeats words of its own record", "read the preview, then pass --yes")
    if not args.json:
        done = "is now public; commit it, and `scar build` puts it on the site"
        unchanged = "is public already" if lesson.public else "stays private"
        print(f"{lesson.id} {done if change else unchanged}")
    return 0


def _print_preview(brain: Brain, shown: Preview) -> None:
    if shown.findings:
        print_findings(shown.findings)
        return
    print(paint(f"Public at lessons/{shown.lesson.id}/, with {shown.evidence}:", "bold"))
    print(f"\n{printable(shown.text)}")
    if shown.shared:
        print_shared(brain, shown.shared, sys.stdout)
    if shown.quoted:
        lines = ", ".join(map(str, _quoted_lines(shown)))
        heading = "It repeats words of the private record that was imported with it:"
        print(paint(heading, "yellow"), f"see {shown.lesson.path}, line {lines}", end="\n\n")
    if shown.mentions:
        print(paint("It names ids that are not public:", "yellow"), *shown.mentions, end="\n\n")


def _quoted_lines(shown: Preview) -> list[int]:
    return sorted({line for quoted in shown.quoted for line in quoted.lines})


def _print_json(shown: Preview, changed: bool) -> None:
    print_json(
        {
            "id": "" if shown.findings else shown.lesson.id,
            "published": changed or shown.lesson.public,
            "changed": changed,
            "text": shown.text,
            "shared": [detail._asdict() for detail in shown.shared],
            "mentions": shown.mentions,
            "quoted_lines": _quoted_lines(shown),
            "findings": [finding.as_json() for finding in shown.findings],
        }
    )
