"""Look for a failure in a tool's output, or a correction in a message, on stdin.

What is found goes to the inbox, and stays on this machine. The exit code is 0 either way.
"""

import argparse
import sys

from scar_tools.brain.formats.model import RECORD_TRIGGERS
from scar_tools.capture.detect.detector import in_text
from scar_tools.capture.detect.output import keep_ends
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.errors import ScarError
from scar_tools.text.decode import decode_lossy
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
pytest 2>&1 | scar detect
echo "No, that's wrong: I meant the staging database" | scar detect user
scar detect deployment --exit-code 1 < deploy.log
"""
_SYNONYMS = {
    "tests": "test",
    "correction": "user",
    "message": "user",
    "http": "api",
    "traceback": "error",
    "rollback": "deployment",
    "deploy": "deployment",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "type",
        nargs="?",
        metavar="TYPE",
        type=_type_named,
        choices=(*RECORD_TRIGGERS, "output"),
        help="what the text is: output (or test, api, error, deployment or migration, to look for "
        "that first), user (a person's message), self (an agent's), or manual (file it as it is)",
    )
    add("--exit-code", type=int, metavar="N", help="the exit code of what printed the text")
    add("--command", default="", help="the command that printed the text")
    add("--dry-run", action="store_true", help="say what was found, and file nothing")
    add_json(parser)


def _type_named(name: str) -> str:
    """Return the type that a name's first word stands for, as in `test-failure`."""
    word = name.lower().replace("_", "-").partition("-")[0]
    return _SYNONYMS.get(word, word)


def run(args: argparse.Namespace) -> Output:
    if not sys.stdin or sys.stdin.isatty():
        raise ScarError("detect reads stdin", "pipe text in, as in `pytest 2>&1 | scar detect`")
    text = _read()  # first, so that the command before the pipe can always finish
    brain = open_audience(args).brain
    found = in_text(text, brain.settings.detect, args.type or "", args.exit_code, args.command)
    if not found:
        return Output({"detected": False})
    from scar_tools.capture.inbox.observe import cleaned, observe

    filed = observe(brain, found, dry_run=args.dry_run)
    title = cleaned(brain, found).title
    told = {"key": filed.key, "trigger": found.trigger, "title": title, "count": filed.seen}
    verb = "Would note" if args.dry_run else "Noted"
    said = f"{verb} {filed.key} (seen {plural(filed.seen, 'time')}): {printable(title)}"
    return Output({"detected": True, **told}, said)


def _read() -> str:
    """The start and end of stdin, which is read to its end however long it is."""
    kept = bytearray()
    while chunk := sys.stdin.buffer.read(1 << 20):
        keep_ends(kept, chunk)
    return decode_lossy(bytes(kept))
