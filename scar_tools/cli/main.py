"""The entry point: choose the command, run it, and turn each failure into a message and a code."""

import atexit
import contextlib
import gc
import io
import os
import sys

from scar_tools import __version__
from scar_tools.errors import ScarError, describe, report_to_doctor


def program() -> int:
    """Run `main` with less garbage collection, which a short process does not need."""
    gc.set_threshold(200_000)
    ended: list[int] = []
    atexit.register(_end_at_once, ended)  # the first handler to be registered runs last
    ended.append(main())
    _drop_output()
    return ended[0]


def _end_at_once(codes: list[int]) -> None:
    """Exit without freeing each module and object, which takes a twentieth of a hook's time."""
    if codes:
        with contextlib.suppress(OSError, ValueError, AttributeError):  # closed, or never opened
            sys.stderr.flush()
        os._exit(codes[0])


def main(argv: list[str] | None = None) -> int:
    _prepare_streams()
    words = _command_first(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
        return _hook(words[1:])
    try:
        code = _dispatch(words)
        sys.stdout.flush()
    except ScarError as error:
        print(f"scar: {'refused' if error.exit_code == 1 else 'error'}: {error}", file=sys.stderr)
        report_to_doctor(error.located_problem, error.fix)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _drop_output()
        return 141
    except Exception as error:
        print(f"scar: error: {describe(error)}", file=sys.stderr)
        _drop_output()
        return 2
    return code


def _dispatch(words: list[str]) -> int:
    from scar_tools.cli import parser
    from scar_tools.cli.table import COMMANDS

    if not words and "_ARGCOMPLETE" in os.environ:  # called by the script of `scar completion`
        parser.load("completion").complete()
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    if not words or words[0] in ("-h", "--help", "--all"):
        print(parser.overview(every="--all" in words))
        return 0
    if words[0] in ("-V", "--version"):
        print(f"scar-tools {__version__}")
        return 0
    if words[0] not in COMMANDS:
        return parser.unknown_command(words[0])
    try:
        args = parser.command_parser(words[0]).parse_args(words[1:])
    except SystemExit as stop:
        return int(stop.code or 0)
    args.root = getattr(args, "root", None)
    result = parser.load(words[0]).run(args)
    if isinstance(result, int):  # the command has no result of its own, only an exit code
        return result
    from scar_tools.cli.output import emit

    return emit(args, result)


def _hook(words: list[str]) -> int:
    """Run `scar hook` and return 0 whatever fails: to an agent, exit 2 blocks the step."""
    with contextlib.suppress(BaseException):
        from scar_tools.cli.commands.hook import answer

        answer(words)
        sys.stdout.flush()
    _drop_output()
    return 0


def _command_first(words: list[str]) -> list[str]:
    """The arguments with a leading `--root DIR` moved behind the command."""
    taken = 2 if words[:1] == ["--root"] else int(bool(words) and words[0].startswith("--root="))
    return words[taken : taken + 1] + words[:taken] + words[taken + 1 :]


def _prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _drop_output() -> None:
    """If stdout cannot take what is buffered, keep Python from saying so again as it exits."""
    try:
        sys.stdout.flush()
    except (OSError, ValueError):
        with contextlib.suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
