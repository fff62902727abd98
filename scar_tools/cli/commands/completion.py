"""Print a script that completes commands, flags and lesson ids in bash, zsh or fish."""

import argparse
import contextlib
import os
from typing import Any

import argcomplete
from argcomplete.completers import BaseCompleter, FilesCompleter

from scar_tools.brain.evidence.votes import OUTCOMES
from scar_tools.cli.parser import Parser, load
from scar_tools.cli.table import COMMANDS
from scar_tools.errors import ScarError

EXAMPLE = """
eval "$(scar completion bash)"      # in ~/.bashrc
eval "$(scar completion zsh)"       # in ~/.zshrc, after compinit
scar completion fish | source       # in ~/.config/fish/config.fish
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shell", choices=("bash", "zsh", "fish"), help="the shell to print the script for"
    )


def run(args: argparse.Namespace) -> int:
    names = ["scar", "scar-tools"]
    print(argcomplete.shellcode(names, shell=args.shell, argcomplete_script="scar-tools"))
    return 0


def complete() -> None:
    """Answer the script, and exit. Only a command that is on the line is imported."""
    typed = os.environ.get("COMP_LINE", "").split()
    parser = Parser("scar")
    commands = parser.add_subparsers()
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in typed:
            load(name).configure(command)
    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=_Values())


class _Values(BaseCompleter):
    """Completes the arguments that have no fixed choices."""

    def __call__(self, *, action: argparse.Action, prefix: str, **_: Any) -> list[str]:
        if action.dest == "outcome":
            return list(OUTCOMES)
        names_lesson = action.dest in ("lesson", "cite", "member") or (
            action.dest == "id" and not action.option_strings
        )
        return _lesson_ids() if names_lesson else list(FilesCompleter()(prefix))


def _lesson_ids() -> list[str]:
    from scar_tools.brain.access.scope import Audience
    from scar_tools.brain.brain import Brain
    from scar_tools.brain.project import find_project

    with contextlib.suppress(ScarError):
        return list(Audience(Brain(find_project())).lessons)
    return []
