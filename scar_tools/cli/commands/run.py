"""Run a command, and note in the inbox if it fails.

Its streams, signals and exit code pass through untouched, with or without a brain. Scar adds a
line of its own only when stderr is a terminal.
"""

import argparse
import shlex
import sys

from scar_tools.capture.detect.passthrough import RelayedRun, mirror_exit, run_through
from scar_tools.errors import ScarError
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar run -- pytest -x
scar run -- sh -c 'make migrate && make deploy'
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "scar run [--root DIR] [--quiet] -- COMMAND [ARGUMENT ...]"
    parser.add_argument("--quiet", action="store_true", help="add no line, even at a terminal")
    parser.add_argument(
        "argv", nargs=argparse.REMAINDER, metavar="COMMAND", help="run as given, with no shell"
    )


def run(args: argparse.Namespace) -> int:
    argv = args.argv[args.argv[:1] == ["--"] :]
    if not argv:
        raise ScarError("name the command to run, as in `scar run -- pytest`")
    try:
        finished = run_through(argv)
    except OSError as error:
        absent = isinstance(error, FileNotFoundError)
        reason = "command not found" if absent else error.strerror
        print(f"scar: {printable(argv[0])}: {reason}", file=sys.stderr)
        return 127 if absent else 126  # as a shell has it
    try:
        note = "" if finished.interrupted else _capture(args, argv, finished)
    except ScarError as error:
        note = f"nothing was noted: {error}"
    except Exception as error:  # a bug in Scar must not change the command's exit code
        note = f"nothing was noted: {type(error).__name__}"
    if note and not args.quiet and sys.stderr and sys.stderr.isatty():
        print(f"scar: {printable(note)}", file=sys.stderr, flush=True)
    return mirror_exit(finished.code)


def _capture(args: argparse.Namespace, argv: list[str], finished: RelayedRun) -> str:
    from scar_tools.capture.inbox.capture import capture
    from scar_tools.cli.options import open_audience

    if not (filed := capture(open_audience(args).brain, shlex.join(argv), finished)):
        return ""
    return f"noted (seen {plural(filed.seen, 'time')}); see `scar inbox show {filed.key}`"
