"""Write a lesson, from a fix or by hand. It is private unless you say otherwise.

Give its parts as flags, or Markdown on stdin. With neither, git's editor opens on a template.
With --commit it also writes the fix's record, verifies the check on the code before and after,
and takes its examples from there. By hand at a terminal, teaching counts as your confirmation.
"""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience, only_one
from scar_tools.brain.access.shared_details import Shared
from scar_tools.brain.formats.model import KINDS
from scar_tools.brain.writing.outcomes import learn
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.cli.check_flags import add_check_flags, with_flags
from scar_tools.cli.editor import (
    Composer,
    add_sources,
    with_prompts,
)
from scar_tools.cli.fix_teaching import named_incident, teach_from_fix
from scar_tools.cli.lesson_output import check_json, check_text
from scar_tools.cli.options import at_terminal, open_audience
from scar_tools.cli.output import Output, print_findings
from scar_tools.cli.preview_output import add_yes, previewed
from scar_tools.curation.distill.duplicates import refuse_exact_copy
from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.text.dates import local_today
from scar_tools.text.ids import with_prefix

EXAMPLE = """
scar teach --commit HEAD
scar teach item_3f9a
scar teach "A date sliced from toISOString is a day ahead in the evening" \\
  --action "Build the day key from local date components." \\
  --trigger "compare today with an end date" --trigger "last day has passed"
scar teach < lesson.md
"""
_PROMPTS = {
    "title": "the claim, in one line",
    "mechanism": "why the failure happens",
    "action": "what to do instead",
    "triggers": "two or more tasks that should bring it to mind, with commas between",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument

    def many(flag: str, metavar: str, text: str) -> None:
        add(flag, action="append", metavar=metavar, help=f"{text}; repeatable")

    add("heading", nargs="?", metavar="TITLE|KEY", help="the title, or an inbox item's key")
    add(
        "--commit",
        metavar="REV",
        help="the fix to record, or its key; --mechanism is its cause",
    )
    add("--cite", metavar="LESSON", help="with --commit, add the record to this lesson instead")
    add("--title", help=_PROMPTS["title"])
    add("--action", help=_PROMPTS["action"])
    add("--mechanism", help=_PROMPTS["mechanism"])
    many("--trigger", "TASK", "a task that should bring it to mind; give two or more")
    many("--record", "ID", "a record that it rests on")
    many("--tag", "TAG", "a tag")
    many("--path", "GLOB", "files that its check reads, or else that it bears on")
    add("--category", help="the kind of mistake, such as wrong-framing")
    add("--confidence", help="low, medium, high or a number; capped at what is earned")
    add("--kind", choices=KINDS, help="a lesson (default), a meta lesson or a strength")
    many("--member", "ID", "a lesson that a meta lesson sums up")
    add("--always", action="store_true", help="it bears on every task")
    add_check_flags(parser)
    add("--body", default="", metavar="TEXT", help="free Markdown")
    add("--scope", help="the client or project that it belongs to")
    add("--public", action="store_true", help="publish it, if it passes the leak gate")
    add_yes(parser)
    add_sources(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    brain = audience.brain
    _expand_prefixes(audience, args)
    incident = named_incident(brain, args)
    if incident:
        return teach_from_fix(audience, args, incident, _fields(args), _PROMPTS)
    if args.cite:
        raise ScarError("--cite needs a --commit", "for a record, use `scar distill --cite`")
    defaults = {"visibility": "private", "origin": "manual", "created": local_today()}
    shared: list[Shared] = []

    def save(text: str) -> Written:
        text = with_flags(text, args)
        refuse_exact_copy(VisibleRecords(audience), text)
        text = previewed(brain, text, args.id, shared, args.yes)
        return Writer(brain).add_lesson_text(text, args.id)

    written = Composer(brain.project, _PROMPTS, _fields(args), defaults).write(
        args,
        args.body if args.action or args.body else None,
        lambda text: with_prompts(text, _PROMPTS),
        save,
    )
    print_findings(written.warnings, sys.stderr)
    if at_terminal() and (new := audience.lessons.get(written.id)) and new.origin == "manual":
        try:
            learn(brain, written.id, "confirm", "cli")
        except ScarError as error:
            warn(f"the lesson is saved, but not your confirmation: {error}")
    told = {"id": written.id, "path": written.path, "shared": [one._asdict() for one in shared]}

    def text() -> Iterator[str]:
        yield written.path
        for line in check_text(brain, written.id):  # on stderr, so that a script reads one path
            print(line, file=sys.stderr)

    return Output(lambda: told | check_json(brain, written.id), text())


def _expand_prefixes(audience: Audience, args: argparse.Namespace) -> None:
    """Replace each prefix of an id by the id. What fits none is left for lint to report."""
    visible = VisibleRecords(audience)

    def record(name: str) -> str:
        known = visible.find_record(name) or visible.starting_with(name)
        return visible.record(name).id if known else name

    def member(name: str) -> str:
        fits = [] if audience.resolve(name) else with_prefix(name, audience.lessons)
        return only_one(name, fits) or name

    args.record = list(map(record, _listed(args.record) or ()))
    args.member = list(map(member, _listed(args.member) or ()))


def _fields(args: argparse.Namespace) -> dict[str, Any]:
    return {
        "title": args.title or args.heading,
        "visibility": args.public and "public",
        "kind": args.kind,
        "mechanism": args.mechanism,
        "action": args.action,
        "triggers": _listed(args.trigger),
        "records": args.record,
        "members": args.member,
        "confidence": args.confidence,
        "category": args.category,
        "tags": _listed(args.tag),
        "always": args.always,
        "scope": args.scope,
    }


def _listed(values: list[str] | None) -> list[str] | None:
    """One value with commas is a list, as it is in a file."""
    if values and len(values) == 1:
        return [item.strip() for item in values[0].split(",") if item.strip()]
    return values
