"""Print a script that completes commands, flags and lesson ids in bash, zsh or fish."""

import argparse
import contextlib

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
_TAKE_A_LESSON = ("show", "learn", "publish", "promote", "demote")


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


def _candidates(before: list[str], typed: str) -> list[str]:
    if not before:
        return list(COMMANDS)
    if before[0] not in COMMANDS:
        return []
    actions = [a for a in command_parser(before[0])._actions if a.help != argparse.SUPPRESS]
    flags = {flag: action for action in actions for flag in action.option_strings}
    if typed.startswith("-"):
        return list(flags)
    if before[-1] in flags and flags[before[-1]].nargs != 0:
        return list(flags[before[-1]].choices or ())
    place = len([word for word in before if not word.startswith("-")])
    if place == 1 and before[0] in _TAKE_A_LESSON:
        return _lesson_ids()
    if place == 2 and before[0] == "learn":
        from scar_tools.evidence.votes import OUTCOMES

        return list(OUTCOMES)
    positionals = [action for action in actions if not action.option_strings]
    return [word for action in positionals[place - 1 : place] for word in action.choices or ()]


def _lesson_ids() -> list[str]:
    from scar_tools.access.scope import Audience
    from scar_tools.brain.brain import Brain
    from scar_tools.brain.project import find_project

    with contextlib.suppress(ScarError):
        return list(Audience(Brain(find_project())).lessons)
    return []
