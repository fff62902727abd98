"""The hooks of a repository that a brain elsewhere serves. Only its `.git` may change.

If `core.hooksPath` is outside `.git`, Scar cannot edit those scripts. An included settings file
then points git at a folder of wrapper scripts, which run Scar and then the original hook. The
owner's setting stays, so husky can write it again, and it applies if the repository is moved.
"""

import contextlib
import re
from collections.abc import Sequence

from scar_tools.findings import Check
from scar_tools.git.config import hooks_paths
from scar_tools.install.edits.blocks import block, without_block
from scar_tools.install.edits.plan import EditPlan, insert_lines
from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.folders import HookFolder, husky_folder
from scar_tools.install.hooks.manager import failed
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource

_WRAPPERS = "scar-hooks"
_RUN_ORIGINAL = f"""\
theirs=$(git config --path --get-all core.hooksPath | grep -v '/{_WRAPPERS}$' | tail -n 1)
hook="${{theirs:-$(git rev-parse --git-common-dir)/hooks}}/$(basename "$0")"
if [ -x "$hook" ]; then exec "$hook" "$@"; fi
"""
# These get a wrapper in case the owner adds them later. git's other hooks run too often for that,
# or change what git does by existing.
_ALWAYS_WRAPPED = """
    applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
    commit-msg post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc
"""


class Attached(HookFolder):
    attached = True
    fix_missing_lines = fix_not_installed = "run `scar attach` again"

    def __init__(self, repository: Repository) -> None:
        self._plain = HookFolder(repository, repository.git_folder / "hooks")
        self._wrappers = repository.git_folder / _WRAPPERS
        self._config = repository.git_folder / "config"
        # husky sets the path at the first `npm install`, which may be yet to come.
        elsewhere = repository.hooks != self._plain.folder or husky_folder(repository)
        super().__init__(repository, self._wrappers if elsewhere else self._plain.folder)

    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        if self.folder != self._wrappers:
            super().add(changes, stages, source)
            return
        self._plain.remove(changes)
        for name in sorted({*_ALWAYS_WRAPPED.split(), *self._original_hooks()}):
            lines = scripts.shell_lines(name, "", attached=True) if name in stages else ""
            changes.put(
                self._wrappers / name, scripts.HEAD + lines + _RUN_ORIGINAL, executable=True
            )
        quoted = re.sub(r'["\\]', r"\\\g<0>", self._wrappers.as_posix()).replace("\n", r"\n")
        changes.put(self._wrappers / "config", f'[core]\n\thooksPath = "{quoted}"\n')
        changes.edit(self._config, self._with_include)
        changes.collapse(self._wrappers)

    def _original_hooks(self) -> list[str]:
        """The names of the scripts that git would run without Scar."""
        values = hooks_paths(self.repository.git)
        others = [value for value in values if not value.endswith(f"/{_WRAPPERS}")]
        folder = self.repository.top / others[-1] if others else self._plain.folder
        return [path.name for path in folder.glob("*-*") if not path.suffix and path.is_file()]

    def _with_include(self, text: str) -> str:
        """git's settings with the include last, so that it wins, for linked worktrees too."""
        here = re.sub(r"[^\w/.: -]+", "*", self.repository.git_folder.as_posix())
        include = '[includeIf "gitdir:{}"]\n\tpath = ' + f"{_WRAPPERS}/config\n"
        lines = block("", include.format(here) + include.format(f"{here}/worktrees/"))
        if lines in text and self.repository.hooks == self._wrappers:
            return text
        text = without_block(text, "")
        return insert_lines(text, len(text), lines)

    def is_set_up(self) -> bool:
        return self._plain.is_set_up() or self._wrappers.is_dir()

    def remove(self, changes: EditPlan) -> None:
        self._plain.remove(changes)
        if not self._wrappers.is_dir():
            return
        changes.edit(self._config, lambda text: without_block(text, ""))
        for path in sorted(self._wrappers.iterdir()):
            if path.name == "config" or scripts.text_of(path).endswith(_RUN_ORIGINAL):
                changes.delete(path)
        changes.later("removed", changes.name(self._wrappers), self._remove_folder)
        changes.collapse(self._wrappers)

    def _remove_folder(self) -> None:
        with contextlib.suppress(OSError):  # another tool has put a hook there
            self._wrappers.rmdir()

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        if self.repository.hooks != self.folder:
            folder = self.repository.changes().name(self.repository.hooks)
            return failed(
                stage, f"git runs the hooks of {folder}, without Scar", self.fix_missing_lines
            )
        return super().prove(stage)
