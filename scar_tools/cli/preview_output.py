"""Showing what a lesson shares with records before it is made public, and asking."""

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import TextIO

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.access.shared_details import Shared
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import edited
from scar_tools.brain.writing.validation import asks_to_share, is_public
from scar_tools.cli.options import at_terminal
from scar_tools.cli.output import paint
from scar_tools.progress import warn
from scar_tools.text.terminal import printable

NEEDS_YES = "a person must read the preview, then pass --yes"


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="agree to what the preview lists")


def print_shared(brain: Brain, shared: Iterable[Shared], file: TextIO) -> None:
    """Through a pipe an agent or a log may be reading, so a record is named by its handle."""
    visible = VisibleRecords(Audience(brain))
    heading = "Also in records; check that none identifies a client:"
    print(paint(heading, "yellow") if file is sys.stdout else heading, file=file)
    for kind, text, name in shared:
        is_piped = name in visible.records and not at_terminal()
        record = visible.handle(visible.record(name)) if is_piped else name
        print(printable(f"  {kind:<10}  {text}  {record and f'({record})'}".rstrip()), file=file)
    print(file=file)


def can_ask() -> bool:
    """Whether a person is at the keyboard. The output may go through a pager."""
    return bool(sys.stdin) and sys.stdin.isatty()


def agreed(question: str = "Make it public?") -> bool:
    """A person's answer. With nobody to ask, it is no."""
    if not can_ask():
        return False
    sys.stdout.flush()
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def approver(brain: Brain, args: argparse.Namespace) -> Callable[[str, list[Shared]], bool]:
    """A function that shows a change to a lesson which others get, and asks for a yes."""

    def approve(change: str, shared: list[Shared]) -> bool:
        if change:
            print(printable(change), file=sys.stderr)
        if shared:
            print_shared(brain, shared, sys.stderr)
        return args.yes or agreed("Make this change?")

    return approve


def previewed(brain: Brain, text: str, name: str, shared: list[Shared], yes: bool) -> str:
    """A new lesson's text, made private unless a person agrees to what it shares with records.

    The details are also added to `shared`.
    """
    if not (is_public(text) or asks_to_share(text)):
        return text
    from scar_tools.publish.preview import shared_by_draft

    shared += shared_by_draft(brain, text, name)
    if not shared:
        return text
    print_shared(brain, shared, sys.stderr)
    if yes or agreed():
        return text
    warn("the lesson is saved as private; `scar publish` makes it public")
    return edited(text, {"visibility": "private", "shared": ""})
