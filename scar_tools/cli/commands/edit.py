"""Edit, rename or retire a lesson or rule. With no flags, git's editor opens on it.

The change passes the same gates as a new lesson, and a changed check is run on the code.
Examples replace those that it had, and an empty --pattern removes the check.
After a rename the old id still works, so votes, references, waivers and the site's address follow.
"""

import argparse
import os
import sys
from itertools import chain
from typing import Any

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.access.shared_details import Shared, newly_shared
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.fields import text_of
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.writing.validation import asks_to_share, is_public
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.cli.check_flags import add_check_flags, check_parts
from scar_tools.cli.editor import through_editor
from scar_tools.cli.lesson_output import check_json, check_text
from scar_tools.cli.options import add_json, at_terminal, open_audience, read_input
from scar_tools.cli.output import Output, print_findings
from scar_tools.cli.preview_output import NEEDS_YES, add_yes, approver
from scar_tools.curation.upkeep.editing import (
    after_edit,
    editable,
    free_name,
    rename,
    rename_unused_draft,
    revised_signature,
)
from scar_tools.errors import Refusal
from scar_tools.text.terminal import printable

EXAMPLE = """
scar edit utc-day
scar edit utc-day --action "Build the day key from local date components."
scar edit utc-day --rename local-day-key
scar edit utc-day --retire
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help="a lesson or rule")
    add("--rename", metavar="NEW", help="give it this id")
    status = parser.add_mutually_exclusive_group().add_argument
    for flag, value, text in (
        ("--retire", "retired", "stop recalling and enforcing it; the file and its votes stay"),
        ("--restore", "active", "undo --retire"),
    ):
        status(flag, dest="status", action="store_const", const=value, help=text)
    add("--title", help="the claim, in one line")
    add("--action", help="what to do instead")
    add("--mechanism", help="why the failure happens")
    add("--trigger", action="append", metavar="TASK", help="add a trigger; repeatable")
    add_check_flags(parser)
    add("--no-fix", action="store_true", help="take the rewrite out of the check")
    add("--path", action="append", metavar="GLOB", help="files that the check reads; repeatable")
    add("--file", help="replace the whole file with this one; - is stdin")
    add_yes(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    if args.rename and (moved := rename_unused_draft(audience.brain, args.id, args.rename)):
        status = audience.lesson(moved.id).status
        return Output({"id": moved.id, "path": moved.path, "status": status}, moved.path)
    brain, old = audience.brain, editable(audience, args.id)
    name = old.id if args.rename is None else free_name(brain, old, args.rename)
    written = _edited(brain, old, name, args)
    new, warnings = after_edit(brain, old, written.id)
    print_findings([*written.warnings, *warnings], sys.stderr)
    told = {"id": new.id, "path": new.path, "status": new.status}
    heading = printable(new.path) + (" (retired)" if new.status == "retired" else "")
    return Output(
        lambda: told | check_json(brain, new.id),
        chain([heading], check_text(brain, new.id) if new.signature != old.signature else ()),
    )


class _NeedsYes(Exception):
    def __init__(self, shared: list[Shared]) -> None:
        self.shared = shared


def _edited(brain: Brain, lesson: Lesson, name: str, args: argparse.Namespace) -> Written:
    writer, changes = Writer(brain), _changes(brain, lesson, args)

    def attempt(parts: dict[str, Any], *, approved: bool) -> Written:
        with writer.change():
            written = writer.edit(lesson.path, **parts)
            new = editable(Audience(brain), written.id)._replace(id=name)
            if not approved and (shared := newly_shared(brain, lesson, new)):
                raise _NeedsYes(shared)
            return written if name == lesson.id else rename(brain, lesson.id, name)

    def edit(**parts: Any) -> Written:
        """An edit that lets out a record's details is taken back until a person agrees."""
        try:
            return attempt(parts, approved=False)
        except _NeedsYes as needs:
            # Read again, so that an edit during the question is noticed.
            editable(Audience(brain), lesson.id)
            if not approver(brain, args)("", needs.shared):
                raise Refusal("the lesson stays as it was", NEEDS_YES) from None
        return attempt(parts, approved=True)

    text = _still_private(lesson, read_input(args.file)) if args.file else None
    if changes or args.trigger or text is not None or args.rename is not None:
        extend = {"triggers": args.trigger} if args.trigger else {}
        return edit(changes=changes, extend=extend, text=text)
    if not (at_terminal() or os.environ.get("GIT_EDITOR")):
        raise Refusal("there is nothing to change", "give flags, or run it at a terminal")
    before = brain.tree.read(lesson.path)

    def save(text: str) -> Written:
        if brain.tree.read(lesson.path) != before:
            raise Refusal(f"{lesson.path} changed while the editor was open")
        return edit(text=_still_private(lesson, text))

    return through_editor(brain.project, text_of(before), save, unchanged_is_fine=True)


def _still_private(lesson: Lesson, text: str) -> str:
    """The text, unless it would make the lesson public or shared without a preview."""
    if (is_public(text) and not lesson.public) or (asks_to_share(text) and not lesson.shared):
        raise Refusal(
            "an edit does not publish or share", f"keep it private, then `scar publish {lesson.id}`"
        )
    return text


def _changes(brain: Brain, lesson: Lesson, args: argparse.Namespace) -> dict[str, Any]:
    def given(*keys: str) -> dict[str, Any]:
        return {key: value for key in keys if (value := getattr(args, key)) is not None}

    changes = given("title", "action", "mechanism", "status")
    if changes.get("status") == "active":
        changes["status"] = ""  # the default needs no line
    parts = check_parts(args) | ({"paths": args.path} if args.path else {})
    parts |= {"fix": None} if args.no_fix else {}
    if args.pattern == "":
        changes["signature"] = ""
    elif parts:
        changes["signature"] = revised_signature(brain, lesson, parts)
    return changes
