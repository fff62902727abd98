"""What a shell command reads, searches and writes, going by its text alone."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from scar_tools.agents.hooks.events import LONGEST_PATH, locate
from scar_tools.text.signatures import programs
from scar_tools.text.signatures.commands import output, shells
from scar_tools.text.signatures.shell import ShellCommand

_GREPS = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
_GREP_VALUE_FLAG = r"-[eABCmtTg]|--(type|exclude|exclude-dir|glob|include)"
_ARCHIVERS = ("tar", "zip", "rsync", "7z")
_CHANGES_FOLDER = ("cd", "pushd", "popd")
_SHOWS_NOTHING = ("mkdir", "touch", "test", "[", "rm", "dirname", "basename", "realpath")
_GIT_SHOWS_NAMES = {"add", "commit", "status", "rm", "mv", "restore", "reset", "check-ignore"}


class Write(NamedTuple):
    path: str
    text: str
    appends: bool


class Effects(NamedTuple):
    """One simple command. Its paths may be globs, and start at `cwd`.

    They are worked out on request, since most commands are asked only what they write.
    """

    command: ShellCommand  # without wrappers, and without a script that it runs
    wrappers: list[str]  # such as `sudo` or `NAME=value`
    words: list[str]  # with variables expanded; never empty
    cwd: str  # for `cd`, where it leads
    variables: dict[str, str]

    @property
    def program(self) -> str:
        return os.path.basename(self.words[0])

    def scar_arguments(self) -> list[str] | None:
        """What follows `scar` and its `--root`, also behind `python -m`, `uvx` or `uv run`."""
        launcher = re.fullmatch(r"py|python[\d.]*|uvx?|pipx|poetry", self.program)
        for place, word in enumerate(self.words if launcher else self.words[:1]):
            if re.fullmatch(r"scar([-_]tools)?(\.exe)?", os.path.basename(word)):
                rest = self.words[place + 1 :]
                if rest[:1] == ["--root"]:
                    return rest[2:]
                return [word for word in rest if not word.startswith("--root=")]
        return None

    def reads(self) -> set[str]:
        """The files whose text it may show."""
        named = {word.value for operator, word in self.command.redirects if operator == "<"}
        return self._paths(named | (set() if self._shows_only_names() else self._operands()))

    def visits(self) -> set[str]:
        """The paths that it lists, enters, or is pointed at by a wrapper or a variable."""
        named = {word.rpartition("=")[2] for word in self.wrappers}
        if self.program in _CHANGES_FOLDER:
            named.add(".")
        elif _sets_variables(self.wrappers, self.words):
            named.add(_assignments(self.words).get("SCAR_ROOT", ""))
        elif self.program in programs.PRINTERS:
            named |= {w.value for w in self.command.words if w.raw == w.value and "*" in w.value}
        elif self._shows_only_names():
            named |= self._operands()
        if self.program == "git":
            named |= {word.rpartition("=")[2] for word in self.words[1:3]}
        return self._paths(named)

    def searches(self) -> Iterator["Search"]:
        """Where it goes down into folders. `find` does so for the command that it wraps too."""
        for words in (self.words, *([self.wrappers] if self.wrappers[:1] == ["find"] else [])):
            name, arguments = os.path.basename(words[0]), words[1:]
            if name == "git" and arguments[:1] == ["grep"]:
                name, arguments = "rg", arguments[1:]
            if roots := _search_roots(name, arguments):
                yield Search(roots, name, arguments)
            elif sources := _copied_folders(name, arguments):
                yield Search(sources, name, [])

    def writes(self) -> Iterator[Write]:
        """The literal text that it sends to files."""
        if not (text := "\n".join(output(self.command.words, self.command.stdin))):
            return
        for operator, word in self.command.redirects:
            if operator in (">", ">>"):
                yield Write(_expanded(word.value, self.variables), text, operator == ">>")
        if programs.program(self.command.words) == "tee":
            paths = (word for word in self.words[1:] if word[:1] != "-")
            yield from (Write(path, text, "-a" in self.words) for path in paths)

    def edits_in_place(self) -> bool:
        editor = self.program in ("sed", "perl", "yq")
        return editor and any(re.match("-[a-z]*i|--in", word) for word in self.words)

    def patch(self) -> str:
        """The text that it gives to `apply_patch`."""
        if programs.program(self.command.words) != "apply_patch":
            return ""
        return "\n".join([*(word.value for word in self.command.words[1:]), *self.command.stdin])

    def _shows_only_names(self) -> bool:
        if self.program == "git":
            return bool(_GIT_SHOWS_NAMES.intersection(self.words[1:4]))
        return self.program == "ls"

    def _operands(self) -> set[str]:
        """The arguments, and parts of arguments, that could be paths."""
        name, words = self.program, self.command.words
        if name in (*_SHOWS_NOTHING, *_CHANGES_FOLDER, *programs.PRINTERS):
            return set()
        if _sets_variables(self.wrappers, self.words) or self.scar_arguments() is not None:
            return set()
        if name in _GREPS or self.words[:2] == ["git", "grep"]:
            return set(_grep_paths(self.words[2 if name == "git" else 1 :]))
        if name not in ("sed", "awk", "jq") and name:  # their quoted files would be blanked too
            words = programs.without_text(words)
        texts = [word.value for word in words[1:]]
        texts += self.command.stdin if name in programs.INTERPRETERS else []
        # A path may follow `HEAD:` or `--file=`, or sit in a line of Python.
        return {part for text in texts for part in (text, *re.split(r"""[:='"(),\s]""", text))}

    def _paths(self, named: set[str]) -> set[str]:
        return {_expanded(part, self.variables) for part in named if part}


class Search(NamedTuple):
    roots: list[str]
    program: str
    arguments: list[str]  # those that may narrow it

    def _flags(self) -> Iterator[tuple[str, str]]:
        parts = (word.split("=", 1) if word[:2] == "--" else [word] for word in self.arguments)
        return pairwise(part for each in parts for part in each)

    def is_shallow(self) -> bool:
        """Whether it goes down two levels at most."""
        limits = ("-maxdepth", "--max-depth", "-L")
        return any(flag in limits and depth in ("0", "1", "2") for flag, depth in self._flags())

    def name_globs(self) -> list[str]:
        """The file names that it keeps to. Empty if it takes any."""
        if {"-not", "!"} & set(self.arguments):
            return []
        names = ("-g", "--glob", "--iglob", "--include", "-name", "-iname")
        by_type = {"rg": ("-t", "--type"), "fd": ("-e", "--extension")}.get(self.program[:2], ())
        globs = [value for flag, value in self._flags() if flag in names and value[:1] != "!"]
        types = (value for flag, value in self._flags() if flag in by_type)
        return globs + [f"*.{name.replace('markdown', 'md')}" for name in types]


def effects_of(text: str, cwd: str) -> Iterator[Effects]:
    """The effects of each command that `text` runs, following `cd` and variables."""
    variables = dict(os.environ)
    for number, lists in enumerate(shells(text)):
        for commands in lists:
            # The current and the previous folder of each subshell, since its `cd` ends with it.
            folders: dict[tuple[int, ...], tuple[str, str]] = {(): (cwd, cwd)}
            for command, wrapper_words in commands:
                outer = command.subshells
                while outer not in folders:
                    outer = outer[:-1]
                here, previous = folders[outer]
                if variables.get("PWD") != here:
                    variables = {**variables, "PWD": here}
                words = [_expanded(word.value, variables) for word in command.words] or [""]
                wrappers = [_expanded(word.value, variables) for word in wrapper_words]
                if _sets_variables(wrappers, words):
                    variables = variables | _assignments(words)
                elif words[0] in _CHANGES_FOLDER:
                    target = words[-1] if words[1:] else "~" if words[0] == "cd" else "-"
                    here, previous = previous if target == "-" else locate(here, target), here
                    folders[command.subshells] = here, previous
                yield Effects(command, wrappers, words, here, variables)
        if not number:  # the scripts that the text runs start where it has moved to
            cwd = folders[()][0]


def _sets_variables(wrappers: list[str], words: list[str]) -> bool:
    return not wrappers and (words[0] == "export" or "=" in words[0])


def _assignments(words: list[str]) -> dict[str, str]:
    assigned = (re.fullmatch(r"(\w+)=(.*)", word) for word in words)
    return {found[1]: found[2][:LONGEST_PATH] for found in assigned if found}


def _expanded(word: str, variables: dict[str, str]) -> str:
    if "$" not in word:
        return word
    word = word.replace("$(pwd)", "$PWD")
    return re.sub(r"\$\{?(\w+)\}?", lambda found: variables.get(found[1], found[0]), word)


def _grep_paths(arguments: list[str]) -> list[str]:
    """The paths among a search's arguments, without its pattern and its exclusions."""
    operands = [
        word
        for before, word in pairwise(["", *arguments])
        if word[:1] not in ("-", "!") and not re.fullmatch(_GREP_VALUE_FLAG, before)
    ]
    flagged = any(re.match("-[ef]|--regexp|--files$", word) for word in arguments)
    return operands if flagged else operands[1:]


def _is_recursive(arguments: list[str]) -> bool:
    return any(re.fullmatch(r"-(?=.*[rR])[a-zA-Z]+|--recursive", word) for word in arguments)


def _search_roots(name: str, arguments: list[str]) -> list[str]:
    operands = [word for word in arguments if word[:1] != "-"]
    if name in _GREPS and ("grep" not in name or _is_recursive(arguments)):
        roots = _grep_paths(arguments)
    elif name == "find":
        tests = (place for place, word in enumerate(arguments) if re.match("-..|[(!]", word))
        roots = arguments[: next(tests, None)]
    elif name in ("fd", "fdfind"):
        roots = operands[1:]
    elif name == "tree" or (name == "ls" and any(re.match(r"-\w*R", word) for word in arguments)):
        roots = operands
    else:
        return []
    return roots or ["."]


def _copied_folders(name: str, arguments: list[str]) -> list[str]:
    """What an archiver, `cp -r` or `diff -r` reads whole."""
    if name not in _ARCHIVERS and not (name in ("cp", "diff") and _is_recursive(arguments)):
        return []
    operands = [word for word in arguments if word[:1] != "-"]
    if name != "tar":
        return operands[:-1] if name in ("cp", "rsync") else operands
    if not re.match(r"-?\w*c|--create", "".join(arguments[:1])):
        return []
    folder = dict(pairwise(arguments)).get("-C", "")
    return [os.path.join(folder, word) for word in operands if word != folder]
