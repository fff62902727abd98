"""Write a private record of a failure: what happened, its cause and its fix.

Give the parts as flags, or Markdown on stdin. With neither, git's editor opens on a template.
With --commit, the fix gives all but the cause: its message, its files and its changed lines.
"""

import argparse
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.change import read_changes
from scar_tools.brain.formats.editing import edited, render
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.formats.model import AGENT, RECORD_TRIGGERS, Record
from scar_tools.brain.formats.record import filled, record_body
from scar_tools.brain.writing.fix_records import known_record, read_fix
from scar_tools.brain.writing.records import Account, complete_record, with_extract
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.cli.editor import (
    Composer,
    NothingGiven,
    add_sources,
    with_prompts,
    written_result,
)
from scar_tools.cli.options import at_terminal, open_audience
from scar_tools.cli.output import Output
from scar_tools.errors import Malformed
from scar_tools.progress import note
from scar_tools.text.dates import local_today

EXAMPLE = """
scar record --commit HEAD --cause "Today's date came from a UTC timestamp."
scar record --title "The booking button vanished every evening" \\
  --happened "It was hidden from 17:00 on a booking's last day." \\
  --cause "Today's date came from a UTC timestamp." --fix "Use the local date."
scar record < incident.md
"""
_PROMPTS = {
    "title": "what went wrong, in one line",
    "private_terms": "names that must never be published, if any",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("heading", nargs="?", metavar="TITLE", help="the same as --title")
    add("--commit", metavar="REV", help="the fix to fill the record from")
    add("--title", help="what went wrong, in one line")
    add("--happened", "--what-happened", default="", metavar="TEXT", help="what was seen")
    add("--cause", default="", metavar="TEXT", help="why it happened")
    add("--fix", default="", metavar="TEXT", help="what put it right")
    add("--date", help="when it happened (default: today)")
    add("--trigger", type=str.lower, choices=RECORD_TRIGGERS, help="what brought it to light")
    add("--incident", help="an incident's name; records that share one count once")
    add(
        "--private-term",
        action="append",
        metavar="TERM",
        help="a name for the denylist; repeatable",
    )
    add("--told-by", choices=[AGENT], help="an agent's own word; all such records count once")
    add("--scope", help="the client or project that it belongs to")
    add_sources(parser)


def run(args: argparse.Namespace) -> Output:
    brain = open_audience(args).brain
    given = {
        "title": args.title or args.heading,
        "date": args.date,
        "trigger": args.trigger,
        "incident": args.incident,
        "told_by": args.told_by if args.commit is None else None,
        "private_terms": args.private_term,
        "scope": args.scope,
    }
    parts = args.happened, args.cause, args.fix
    body = record_body(*parts) if any(parts) else None
    if args.commit is None:
        composer = Composer(brain.project, _PROMPTS, given, {"date": local_today()})
        written = composer.write(
            args, body, _template, lambda text: Writer(brain).add_record_text(text, args.id)
        )
    else:
        written = _from_fix(brain, args, given, body)
    return written_result(written)


def _from_fix(
    brain: Brain, args: argparse.Namespace, given: dict[str, Any], body: str | None
) -> Written:
    """Write the writer's own words, with what they leave out taken from the fix."""
    fix = read_fix(brain.project, args.commit)
    if known := known_record(brain, fix, args.scope or ""):
        return _completed(brain, known, args)
    account = fix.account()

    def with_fix(text: str) -> str:
        own = frontmatter.parse(text).body.strip("\n") or record_body("", "", "")
        whole = filled(own, happened=account.happened, fix=account.fix)
        return edited(text, {}, whole if read_changes(whole) else with_extract(whole, fix.change))

    def save(text: str) -> Written:
        try:
            return Writer(brain).add_record_text(with_fix(text), args.id)
        except Malformed as error:
            raise Rejected([as_finding("", error)]) from None

    try:
        composer = Composer(brain.project, _PROMPTS, given, account.fields)
        return composer.write(args, body, lambda text: _template(with_fix(text)), save)
    except NothingGiven:
        if at_terminal():
            raise
        return save(render(account.fields | composer.given, ""))


def _completed(brain: Brain, record: Record, args: argparse.Namespace) -> Written:
    """The record that holds the fix already, with any cause and private terms that it lacked."""
    adds_cause = args.cause and not record.cause
    added = "; the cause was added" if adds_cause else "; edit that file to change its words"
    note(f"this fix has a record already{added}")
    more = Account(cause=args.cause, private_terms=args.private_term or ())
    return complete_record(Writer(brain), record, more)


def _template(text: str) -> str:
    headings = record_body("", "", "") + "\n" if text.endswith("\n---\n") else ""
    return with_prompts(text, _PROMPTS) + headings
