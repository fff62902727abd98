"""Whether a tool call in a client's repository would look at the brain, which has every client."""

import os
import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from scar_tools.agents.hooks.events import locate
from scar_tools.agents.hooks.tool_calls import ToolCall
from scar_tools.brain.attachments import user_folder
from scar_tools.brain.project import Project
from scar_tools.files import below, fold_case
from scar_tools.git.repository import find_top, main_worktree

if TYPE_CHECKING:
    from scar_tools.agents.hooks.shell_effects import Effects, Search

# A command with none of these stays inside the folder that it is run in.
_LEAVES = r"\.\.|[~$\\]|(?<![\w.*])/|\b(?:cd|pushd)\b"
_BRAIN_FILES = ("lesson.md", "denylist.txt", "attached.json")


class BrainAccessGuard:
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

    def denies(self, call: ToolCall) -> bool:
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
        if outside or any(fold_case(name) in fold_case(call.command) for name in names):
            from scar_tools.agents.hooks.shell_effects import effects_of

            return any(map(self._looks, effects_of(call.command, call.cwd)))
        return False

    def _reaches(self, path: str, *, recursive: bool = False) -> bool:
        """Whether a path or glob is in a private place or, if `recursive`, above one."""
        for place in self.private:
            if below(path, self.own) is not None and below(place, self.own) is None:
                continue  # this repository may itself lie inside the brain's
            wanted, parts = (fold_case(each).rstrip(os.sep).split(os.sep) for each in (place, path))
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

    def _looks(self, effects: "Effects") -> bool:
        cwd, named = effects.cwd, effects.reads() | effects.visits()
        if (arguments := effects.scar_arguments()) is not None:
            # From elsewhere, Scar would answer as it does for another scope, or for none.
            moved = main_worktree(find_top(cwd) or cwd) != main_worktree(self.own)
            moved = moved and below(cwd, self.own) is None and "--version" not in arguments
            if moved or (arguments[:1] == ["attach"] and any("--s" in word for word in arguments)):
                return True
            named |= {word.rpartition("=")[2] for word in effects.words[1:] if self.project.scope}
        if any(self._reaches(locate(cwd, path)) for path in named if path):
            return True
        roots = (root for each in effects.searches() if _may_find(each) for root in each.roots)
        return any(self._reaches(locate(cwd, root), recursive=True) for root in roots)


def _may_find(search: "Search") -> bool:
    """Whether a search goes deep enough to find a brain's files, and takes their names."""
    globs = search.name_globs()
    return not search.is_shallow() and (not globs or any(map(_may_match, globs)))


def _may_match(glob: str) -> bool:
    """Whether a pattern for file names can match those of a brain."""
    name = glob.rpartition("/")[2].lower()
    stem, _, suffixes = name.rpartition(".")
    if re.search(r"[*?]", stem) and re.search(r"\b(?:md|txt)\b", suffixes):
        return True
    return (name[-1:] == "*" and not stem) or any(fnmatchcase(file, name) for file in _BRAIN_FILES)
