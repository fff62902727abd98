"""The argument parser of each command, and the overview of them all."""

import argparse
import importlib
import os
import sys
from typing import Any, NoReturn

from scar_tools.checks.gates.table import GATES
from scar_tools.cli.table import COMMANDS, DAILY, GROUPS, module_name
from scar_tools.errors import join_message

# What people type for a job that another command does.
_INSTEAD = {
    **dict.fromkeys(("rename", "mv"), "edit ID --rename NEW"),
    **dict.fromkeys(("retire", "delete", "remove", "rm"), "edit ID --retire"),
    "ls": "list",
    "search": "recall TASK",
}


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str, **options: Any) -> None:
        # Left to itself argparse imports shutil to learn the width, on every run.
        columns = os.environ.get("COLUMNS", "")
        super().__init__(prog, width=int(columns) if columns.isdecimal() else 92, **options)

    def _set_color(self, *args: Any, **options: Any) -> None:
        # From Python 3.14 this imports the colour themes, which takes 20 ms. Only help needs them.
        self._colour_choice = args, options

    def __getattr__(self, name: str) -> Any:
        if name in ("_theme", "_decolor"):
            args, options = self._colour_choice
            super()._set_color(*args, **options)  # type: ignore[misc]
        return object.__getattribute__(self, name)


class Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        # An abbreviated flag would stop working when a later release adds one that starts alike.
        defaults: dict[str, Any] = {"formatter_class": _Formatter, "allow_abbrev": False}
        super().__init__(*args, **defaults | options)
        self.add_argument(
            "--root",
            metavar="DIR",
            default=argparse.SUPPRESS,
            help="the folder with scar.toml (default: SCAR_ROOT, or the nearest above)",
        )

    def error(self, message: str) -> NoReturn:
        from scar_tools.text.ids import suggestion

        if message.startswith("unrecognized arguments: -"):
            hint = suggestion(message.split()[2], self._option_string_actions)
            message = join_message(message, hint=hint)
        self.exit(2, f"{self.prog}: error: {message}\nSee `{self.prog} --help`.\n")


def load(command: str) -> Any:
    """A command's module, or its like: `__doc__`, `EXAMPLE`, `configure` and `run`."""
    if command in GATES and GATES[command].help:
        from scar_tools.cli.gate_output import GateCommand

        return GateCommand(GATES[command])
    return importlib.import_module(module_name(command))


def command_parser(command: str) -> Parser:
    module = load(command)
    examples = "".join(f"\n  {line}" for line in module.EXAMPLE.strip("\n").split("\n"))
    parser = Parser(f"scar {command}", description=module.__doc__, epilog=f"examples:{examples}")
    module.configure(parser)
    return parser


def overview(*, every: bool) -> str:
    lines = [
        "usage: scar [--root DIR] COMMAND [ARGUMENTS]",
        "",
        "Scar keeps what your team learned the hard way in git, and brings it up in time.",
        "",
        "Begin with `scar init`. After a bug fix, `scar teach --commit HEAD` makes a lesson of it.",
    ]
    for group, commands in GROUPS.items():
        lines += ["", f"{group}:"]
        lines += (
            f"  {name:<12}{text}" for name, text in commands.items() if every or name in DAILY
        )
    lines.append("")
    if not every:
        lines.append(
            f"`scar help --all` also lists the other {len(COMMANDS) - len(DAILY)} commands."
        )
    lines.append("`scar COMMAND --help` has its flags and an example. `scar --version` also works.")
    return "\n".join(lines)


def unknown_command(word: str) -> int:
    from scar_tools.text.ids import suggestion

    instead = f"use `scar {_INSTEAD[word]}`" if word in _INSTEAD else ""
    hint = instead or suggestion(word, COMMANDS) or "`scar help --all` lists them"
    print(f"scar: error: no command `{word}`; {hint}", file=sys.stderr)
    return 2
