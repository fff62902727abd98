"""Print a script that completes commands, flags and lesson ids in bash, zsh or fish."""

import argparse
import contextlib
import itertools
import shlex
from collections.abc import Iterable
from typing import Any

from argcomplete.completers import BaseCompleter
from argcomplete.finders import CompletionFinder

from scar_tools.brain.evidence.votes import OUTCOMES
from scar_tools.cli.parser import command_parser
from scar_tools.cli.table import COMMANDS
from scar_tools.errors import ScarError

EXAMPLE = """
eval "$(scar completion bash)"      # in ~/.bashrc
eval "$(scar completion zsh)"       # in ~/.zshrc, after compinit
scar completion fish | source       # in ~/.config/fish/config.fish
"""
# Each script asks Scar itself, so it never goes stale. With no answer, the shell offers files.
_SCRIPTS = {
    "bash": """_scar() {
  local IFS=$'\\n'
  COMPREPLY=($(scar-tools completion bash --words "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _scar scar scar-tools""",
    "zsh": """_scar() {
  local -a found
  found=(${(f)"$(scar-tools completion zsh --words "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _scar scar scar-tools""",
    "fish": """function __scar_words
  set -l current (commandline -ct)
  scar-tools completion fish --words (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c scar -c scar-tools -a '(__scar_words)'""",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=_SCRIPTS, help="the shell to print the script for")
    parser.add_argument("--words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    if args.words is None:
        print(_SCRIPTS[args.shell])
        return 0
    *before, typed = args.words or [""]
    for word in sorted(_candidates(before, typed)):
        if word.startswith(typed):
            print(word)
    return 0


def _candidates(before: list[str], typed: str) -> Iterable[str]:
    if not before:
        return COMMANDS
    if before[0] not in COMMANDS:
        return []
    finder = CompletionFinder(
        command_parser(before[0]),
        always_complete_options=False,
        default_completer=_Values(),
        append_space=False,
    )
    # `run` filters by the typed prefix, so argcomplete is told only whether that starts a flag.
    line = f"{shlex.join(before[1:])} {'-' if typed.startswith('-') else ''}"
    lines = (finder.rl_complete(line, number) or "" for number in itertools.count())
    return [text.rpartition(" ")[2] for text in itertools.takewhile(bool, lines)]


class _Values(BaseCompleter):
    """Completes the arguments that have no fixed choices."""

    def __call__(self, *, action: argparse.Action, **_: Any) -> list[str]:
        if action.dest == "outcome":
            return list(OUTCOMES)
        names_lesson = action.dest in ("lesson", "cite", "member") or (
            action.dest == "id" and not action.option_strings
        )
        return _lesson_ids() if names_lesson else []


def _lesson_ids() -> list[str]:
    from scar_tools.brain.access.scope import Audience
    from scar_tools.brain.brain import Brain
    from scar_tools.brain.project import find_project

    with contextlib.suppress(ScarError):
        return list(Audience(Brain(find_project())).lessons)
    return []
