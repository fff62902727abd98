"""Whether a tool call in a client's repository would look at the brain, which has every client."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import TYPE_CHECKING

from scar_tools.agents.hooks.arguments import GREPS, possible_paths, scar_arguments, searched
from scar_tools.agents.hooks.tool_calls import ToolCall, locate
from scar_tools.brain.attachments import user_folder
from scar_tools.brain.project import Project
from scar_tools.files import below
from scar_tools.git.repository import find_top, main_worktree

if TYPE_CHECKING:
    from scar_tools.text.signatures.shell import Command, Word

# A command with none of these stays inside the folder that it is run in.
_LEAVES = r"\.\.|[~$\\]|(?<![\w.*])/|\b(?:cd|pushd)\b"
_SHOWS_NOTHING = ("mkdir", "touch", "test", "[", "rm", "dirname", "basename", "realpath")
_ARCHIVERS = ("tar", "zip", "rsync", "7z")
_LISTERS = ("find", "fd", "fdfind", "tree")
_FILTERS = ("-g", "--glob", "--iglob", "--include", "-name", "-iname")
_TYPES = ("-t", "--type", "-e", "--extension")
_BRAIN_FILES = ("lesson.md", "denylist.txt", "attached.json")


class BrainLooks:
    def __init__(self, project: Project, cwd: str) -> None:
        self.project = project
        self.own = find_top(cwd) or cwd
        top = find_top(project.root) or project.root
        tops = {top, main_worktree(top)}
        if below(self.own, top) is not None:  # such as a home folder that is kept in git
            inner = os.path.relpath(project.root, top)
            tops = {os.path.join(each, part) for each in tops for part in (inner, ".git")}
        places = {*tops, project.local, os.path.join(user_folder(), "attached.json")}
        if named := os.environ.get("SCAR_DENYLIST"):
            places.add(locate(cwd, named))
        self.private = [os.path.realpath(place) for place in places]

    def made_by(self, call: ToolCall) -> bool:
        if any(self._reaches(path, recursive=True) for path in call.reads):
            return True
        if call.command and self._reaches(call.cwd):
            return True
        names = (
            "scar",
            self.project.settings.paths.brain,
            *(os.path.basename(place) for place in self.private),
        )
        outside = below(call.cwd, self.own) is None or re.search(_LEAVES, call.command)
        if outside or any(name in call.command for name in names):
            return any(self._in_shell(call))
        return False

    def _reaches(self, path: str, *, recursive: bool = False) -> bool:
        """Whether a path or glob is in a private place or, if `recursive`, above one."""
        for place in self.private:
            if below(path, self.own) is not None and below(place, self.own) is None:
                continue  # this repository may itself lie inside the brain's
            wanted, parts = (
                os.path.normcase(each).rstrip(os.sep).split(os.sep) for each in (place, path)
            )
            fixed = parts[: parts.index("**")] if "**" in parts else parts
            if not all(a == b or fnmatchcase(a, b) for a, b in zip(wanted, fixed, strict=False)):
                continue
            if len(fixed) >= len(wanted):
                # `../*` also names the brain's folder, but shows no file in it.
                if recursive or len(parts) > len(wanted) or parts == wanted:
                    return True
            elif "**" in parts:
                if _may_match(parts[-1]) and below(path, self.own) is None:
                    return True
            elif recursive and path != self.own:
                return True
        return False

    def _in_shell(self, call: ToolCall) -> Iterator[bool]:
        from scar_tools.text.signatures.commands import command_lists

        # As a substitution, a subshell is a list of its own, so its `cd` ends with it.
        text = re.sub(r"(?<![$<])\((\s*cd\s[^()]*)\)", r"$(\1)", call.command)
        variables = {**os.environ, "PWD": call.cwd}
        for commands in command_lists(text):
            cwd = previous = call.cwd
            for command, layers in commands:
                words = [_expanded(word.value, variables) for word in layers[-1]] or [""]
                wrappers = [_expanded(w.value, variables) for w in command.words[: -len(words)]]
                assigned = (re.fullmatch(r"(\w+)=(.*)", word) for word in (*wrappers, *words))
                values = {found[1]: found[2] for found in assigned if found}
                if not wrappers and (words[0] == "export" or "=" in words[0]):
                    variables |= values
                    yield "SCAR_ROOT" in values and self._reaches(locate(cwd, values["SCAR_ROOT"]))
                elif words[0] in ("cd", "pushd", "popd"):
                    target = words[-1] if words[1:] else "~" if words[0] == "cd" else "-"
                    cwd, previous = previous if target == "-" else locate(cwd, target), cwd
                    variables["PWD"] = cwd
                    yield self._reaches(cwd)
                else:
                    yield any(self._reaches(locate(cwd, w.rpartition("=")[2])) for w in wrappers)
                    yield wrappers[:1] == ["find"] and self._descends(wrappers, cwd)
                    yield self._looks(command._replace(words=layers[-1]), words, cwd, variables)

    def _looks(
        self, command: "Command", words: list[str], cwd: str, variables: dict[str, str]
    ) -> bool:
        name = os.path.basename(words[0])
        named = {word.value for operator, word in command.redirects if operator == "<"}
        if (arguments := scar_arguments(words)) is not None:
            # From elsewhere, Scar would answer as it does for another scope, or for none.
            moved = main_worktree(find_top(cwd) or cwd) != main_worktree(self.own)
            moved = moved and below(cwd, self.own) is None and "--version" not in arguments
            if moved or (arguments[:1] == ["attach"] and any("--s" in word for word in arguments)):
                return True
            named |= {word.rpartition("=")[2] for word in words[1:] if self.project.scope}
        elif name in ("echo", "printf"):
            named |= {word.value for word in command.words if _is_glob(word)}
        elif name not in _SHOWS_NOTHING:
            named |= possible_paths(command, name, [word.value for word in command.words] or [""])
        if name == "git":
            named |= {word.rpartition("=")[2] for word in words[1:3]}
        paths = (locate(cwd, _expanded(part, variables)) for part in named if part)
        return any(map(self._reaches, paths)) or self._descends(words, cwd)

    def _descends(self, words: list[str], cwd: str) -> bool:
        """Whether a command goes down into the brain from a folder above it."""
        name, arguments = os.path.basename(words[0]), words[1:]
        deep = any(re.fullmatch(r"-[a-zA-Z]*[rR][a-zA-Z]*|--recursive", word) for word in arguments)
        operands = [word for word in arguments if word[:1] != "-"]
        if name in GREPS and (deep or "grep" not in name):
            roots = searched(arguments)
        elif name == "find":
            roots = arguments[
                : next((n for n, w in enumerate(arguments) if re.match("-..|[(!]", w)), None)
            ]
        elif name in _LISTERS or (name == "ls" and any(re.match(r"-\w*R", w) for w in arguments)):
            roots = operands[1:] if name.startswith("fd") else operands
        elif name in _ARCHIVERS or (name in ("cp", "diff") and deep):
            if name == "tar" and "-C" in arguments[:-1]:
                folder = arguments[arguments.index("-C") + 1]
                cwd, operands = locate(cwd, folder), [w for w in operands if w != folder]
            reads = name != "tar" or re.match(r"-?\w*c|--create", "".join(arguments[:1]))
            sources = operands[:-1] if name in ("cp", "rsync") else operands
            return bool(reads) and any(
                self._reaches(locate(cwd, s), recursive=True) for s in sources
            )
        else:
            return False
        if _is_narrowed(name, arguments):
            return False
        return any(self._reaches(locate(cwd, root), recursive=True) for root in roots or ["."])


def _is_narrowed(name: str, arguments: list[str]) -> bool:
    """Whether a search keeps to files that a brain has none of, or to the top of its folder."""
    split = [
        part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    pairs = list(pairwise(split))
    if any(flag in ("-maxdepth", "--max-depth", "-L") and depth in "012" for flag, depth in pairs):
        return True
    globs = [value for flag, value in pairs if flag in _FILTERS and value[:1] != "!"]
    types = _TYPES[:2] if name == "rg" else _TYPES[2:] if name.startswith("fd") else ()
    globs += [f"*.{value.replace('markdown', 'md')}" for flag, value in pairs if flag in types]
    return bool(globs) and not {"-not", "!"} & set(arguments) and not any(map(_may_match, globs))


def _may_match(glob: str) -> bool:
    """Whether a pattern for file names can match those of a brain."""
    name = glob.rpartition("/")[2].lower()
    stem, _, suffixes = name.rpartition(".")
    if re.search(r"[*?]", stem) and re.search(r"\b(?:md|txt)\b", suffixes):
        return True
    return (name[-1:] == "*" and not stem) or any(fnmatchcase(file, name) for file in _BRAIN_FILES)


def _is_glob(word: "Word") -> bool:
    return word.raw == word.value and "*" in word.value


def _expanded(word: str, variables: dict[str, str]) -> str:
    word = word.replace("$(pwd)", "$PWD")
    return re.sub(r"\$\{?(\w+)\}?", lambda found: variables.get(found[1], found[0]), word)
