"""The hooks of a repository that a brain elsewhere serves. Only its `.git` may change.

Where `core.hooksPath` leads out of `.git`, Scar cannot join those scripts. An included settings
file then sends git to a folder of Scar's, whose scripts go on to the ones that git would have run.
The owner's own setting stays, so husky can write it again, and it rules if the repository is moved.
"""

import contextlib
import re
from collections.abc import Sequence

from scar_tools.edits.blocks import block, without_block
from scar_tools.edits.plan import Changes, insert_lines
from scar_tools.findings import Check
from scar_tools.git.config import hooks_paths
from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.base import failed
from scar_tools.install.hooks.folders import HookFolder, husky_folder
from scar_tools.install.repository import Repository
from scar_tools.install.source import Source

_DETOUR = "scar-hooks"
_ONWARD = f"""\
theirs=$(git config --path --get-all core.hooksPath | grep -v '/{_DETOUR}$' | tail -n 1)
hook="${{theirs:-$(git rev-parse --git-common-dir)/hooks}}/$(basename "$0")"
if [ -x "$hook" ]; then exec "$hook" "$@"; fi
"""
# These are passed on even if the owner adds them later. The rest of git's hooks run too often for
# that, or change what git does by being there.
_USUAL = """
    applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
    commit-msg post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc
"""


class Attached(HookFolder):
    attached = True
    again = install = "run `scar attach` again"

    def __init__(self, repository: Repository) -> None:
        self._plain = HookFolder(repository, repository.git_folder / "hooks")
        self._detour = repository.git_folder / _DETOUR
        self._config = repository.git_folder / "config"
        # husky sets the path at the first `npm install`, which may be yet to come.
        elsewhere = repository.hooks != self._plain.folder or husky_folder(repository)
        super().__init__(repository, self._detour if elsewhere else self._plain.folder)

    def add(self, changes: Changes, stages: Sequence[str], source: Source | None) -> None:
        if self.folder != self._detour:
            super().add(changes, stages, source)
            return
        self._plain.remove(changes)
        for name in sorted({*_USUAL.split(), *self._theirs()}):
            lines = scripts.shell_lines(name, "", attached=True) if name in stages else ""
            changes.put(self._detour / name, scripts.HEAD + lines + _ONWARD, executable=True)
        quoted = re.sub(r'["\\]', r"\\\g<0>", self._detour.as_posix()).replace("\n", r"\n")
        changes.put(self._detour / "config", f'[core]\n\thooksPath = "{quoted}"\n')
        changes.edit(self._config, self._with_include)
        changes.collapse(self._detour)

    def _theirs(self) -> list[str]:
        """The names of the scripts that git would run without Scar."""
        values = hooks_paths(self.repository.git)
        others = [value for value in values if not value.endswith(f"/{_DETOUR}")]
        folder = self.repository.top / others[-1] if others else self._plain.folder
        return [path.name for path in folder.glob("*-*") if not path.suffix and path.is_file()]

    def _with_include(self, text: str) -> str:
        """Last, so that it wins. The second pattern is for linked worktrees."""
        here = re.sub(r"[^\w/.: -]+", "*", self.repository.git_folder.as_posix())
        include = '[includeIf "gitdir:{}"]\n\tpath = ' + f"{_DETOUR}/config\n"
        lines = block("", include.format(here) + include.format(f"{here}/worktrees/"))
        if lines in text and self.repository.hooks == self._detour:
            return text
        text = without_block(text, "")
        return insert_lines(text, len(text), lines)

    def is_set_up(self) -> bool:
        return self._plain.is_set_up() or self._detour.is_dir()

    def remove(self, changes: Changes) -> None:
        self._plain.remove(changes)
        if not self._detour.is_dir():
            return
        changes.edit(self._config, lambda text: without_block(text, ""))
        for path in sorted(self._detour.iterdir()):
            if path.name == "config" or scripts.text_of(path).endswith(_ONWARD):
                changes.delete(path)
        changes.later("removed", changes.name(self._detour), self._remove_folder)
        changes.collapse(self._detour)

    def _remove_folder(self) -> None:
        with contextlib.suppress(OSError):  # another tool has put a hook there
            self._detour.rmdir()

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        if self.repository.hooks != self.folder:
            folder = self.repository.changes().name(self.repository.hooks)
            return failed(stage, f"git runs the hooks of {folder}, without Scar", self.again)
        return super().prove(stage)
