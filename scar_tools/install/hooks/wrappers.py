"""Hooks that run whatever `core.hooksPath` says, and whichever branch is checked out.

An included settings file, which wins, points git at a folder of wrapper scripts. They run Scar's
lines and then the original hook. The owner's setting stays, so husky can write it again.
"""

import contextlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from scar_tools.git.repository import main_worktree
from scar_tools.install.edits.blocks import block, without_block
from scar_tools.install.edits.plan import EditPlan, insert_lines
from scar_tools.install.hooks import scripts
from scar_tools.install.repository import WRAPPERS, Repository

_FIND_ORIGINAL = f"""\
theirs=$(git config --path --get-all core.hooksPath | grep -v '/{WRAPPERS}$' | tail -n 1)
hook="${{theirs:-$(git rev-parse --git-common-dir)/hooks}}/$(basename "$0")"
"""
_RUN_ORIGINAL = 'if [ -x "$hook" ]; then exec "$hook" "$@"; fi\n'
# These get a wrapper in case the owner adds them later. git's other hooks run too often for that,
# or change what git does by existing.
_ALWAYS_WRAPPED = """
    applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
    commit-msg post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc
"""


class Wrappers:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.folder = repository.git_folder / WRAPPERS
        self._config = repository.git_folder / "config"

    def add(self, changes: EditPlan, lines: Mapping[str, str]) -> None:
        """`lines` has the shell code to run first, by the name of the hook."""
        found = self.repository.hooks.glob("*-*")
        originals = (path.name for path in found if not path.suffix and path.is_file())
        for name in sorted({*_ALWAYS_WRAPPED.split(), *originals, *lines}):
            text = _FIND_ORIGINAL + lines.get(name, "") + _RUN_ORIGINAL
            changes.put(self.folder / name, scripts.HEAD + text, executable=True)
        # A relative path survives a move, but starts elsewhere in each linked worktree.
        main = main_worktree(str(self.repository.top))
        relative = Path(os.path.relpath(self.folder, main)).as_posix()
        for name, path in {"config": self.folder.as_posix(), "main": relative}.items():
            path = path if "/" in path else f"./{path}"
            quoted = re.sub(r'["\\]', r"\\\g<0>", path).replace("\n", r"\n")
            changes.put(self.folder / name, f'[core]\n\thooksPath = "{quoted}"\n')
        changes.edit(self._config, self._with_include)
        changes.collapse(self.folder)

    def _with_include(self, text: str) -> str:
        """git's settings with the include last, so that it wins, for linked worktrees too."""
        here = re.sub(r"[^\w/.: -]+", "*", self.repository.git_folder.as_posix())
        anywhere = "**/" + here.rpartition("/")[2]
        files = {anywhere: "main", here: "config", f"{here}/worktrees/": "config"}
        include = '[includeIf "gitdir:{}"]\n\tpath = ' + WRAPPERS + "/{}\n"
        lines = block("", "".join(include.format(*pair) for pair in files.items()))
        if lines in text and self.repository.hooks_in_force == self.folder:
            return text
        text = without_block(text, "")
        return insert_lines(text, len(text), lines)

    def turn_off(self, changes: EditPlan) -> None:
        """The scripts stay, since a git that is running now still looks for them."""
        if self.folder.is_dir():
            changes.edit(self._config, lambda text: without_block(text, ""))

    def remove(self, changes: EditPlan) -> None:
        if not self.folder.is_dir():
            return
        self.turn_off(changes)
        for path in sorted(self.folder.iterdir()):
            if path.name in ("config", "main") or scripts.text_of(path).endswith(_RUN_ORIGINAL):
                changes.delete(path)
        changes.later("removed", changes.name(self.folder), self._remove_folder)
        changes.collapse(self.folder)

    def _remove_folder(self) -> None:
        with contextlib.suppress(OSError):  # another tool has put a hook there
            self.folder.rmdir()
