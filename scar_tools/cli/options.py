"""Flags and input that several commands share."""

import argparse
import sys

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import find_project
from scar_tools.errors import ScarError
from scar_tools.limits import INPUT_BYTES, TooLarge, read_within
from scar_tools.text.decode import decode


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def open_audience(args: argparse.Namespace) -> Audience:
    """What this repository may see of the brain of `--root`, SCAR_ROOT or the current folder."""
    return Audience(Brain(find_project(args.root)))


def read_input(name: str, limit: int = INPUT_BYTES) -> str:
    """The text of a file, or of stdin for `-`, however it was saved."""
    shown = "stdin" if name == "-" else name
    try:
        if name == "-":
            data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        else:
            data = read_within(name, limit)
    except OSError as error:
        raise ScarError(f"could not read {shown}: {error.strerror}") from None
    if len(data) > limit:
        raise TooLarge(shown, limit)
    return decode(data, shown)


def at_terminal() -> bool:
    """Whether stdin and stdout are a terminal, so that a prompt can be answered."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
