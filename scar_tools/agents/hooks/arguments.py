"""Which of a shell command's arguments are paths, and which are Scar's."""

import itertools
import os
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scar_tools.text.signatures.shell import Command

GREPS = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
_VALUE_FLAGS = (
    "-e",
    "-A",
    "-B",
    "-C",
    "-m",
    "-t",
    "-T",
    "--type",
    "--exclude",
    "--exclude-dir",
    "-g",
    "--glob",
    "--include",
)


def possible_paths(command: "Command", name: str, words: list[str]) -> set[str]:
    from scar_tools.text.signatures import programs

    if name in GREPS or words[:2] == ["git", "grep"]:
        return set(searched(words[2 if name == "git" else 1 :]))
    if name not in ("sed", "awk", "jq") and name:  # their quoted files would be blanked too
        words = [word.value for word in programs.without_text(command.words)]
    texts = words[1:] + (command.stdin if name in programs.INTERPRETERS else [])
    # A path may follow `HEAD:` or `--file=`, or sit in a line of Python.
    return {part for text in texts for part in (text, *re.split(r"""[:='"(),\s]""", text))}


def searched(arguments: list[str]) -> list[str]:
    """The paths among a search's arguments, without its pattern and its exclusions."""
    pairs = itertools.pairwise(["", *arguments])
    operands = [w for before, w in pairs if w[:1] not in ("-", "!") and before not in _VALUE_FLAGS]
    flagged = any(re.match("-[ef]|--regexp|--files$", word) for word in arguments)
    return operands if flagged else operands[1:]


def scar_arguments(words: list[str]) -> list[str] | None:
    """What follows `scar` and its `--root`, also behind `python -m`, `uvx` or `uv run`."""
    launcher = re.fullmatch(r"py|python[\d.]*|uvx?|pipx|poetry", os.path.basename(words[0]))
    for place, word in enumerate(words if launcher else words[:1]):
        if re.fullmatch(r"scar([-_]tools)?(\.exe)?", os.path.basename(word)):
            rest = words[place + 1 :]
            return rest[2:] if rest[:1] == ["--root"] else [w for w in rest if w[:7] != "--root="]
    return None
