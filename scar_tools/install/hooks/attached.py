"""The hooks of a repository that a brain elsewhere serves. Only its `.git` may change.

Scar's lines go in `.git/hooks`, which `core.hooksPath` can turn off at any time. So an included
settings file, which wins, points git at a folder of wrapper scripts. They run Scar and then the
original hook. The owner's setting stays, so husky can write it again.
"""

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from scar_tools.findings import Check
from scar_tools.git.config import hooks_paths
from scar_tools.git.repository import main_worktree
from scar_tools.install.edits.blocks import block, without_block
from scar_tools.install.edits.plan import EditPlan, insert_lines
from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.folders import HookFolder
from scar_tools.install.hooks.manager import failed
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource

_WRAPPERS = "scar-hooks"
_FIND_ORIGINAL = f"""\
theirs=$(git config --path --get-all core.hooksPath | grep -v '/{_WRAPPERS}$' | tail -n 1)
hook="${{theirs:-$(git rev-parse --git-common-dir)/hooks}}/$(basename "$0")"
"""
_RUN_ORIGINAL = 'if [ -x "$hook" ]; then exec "$hook" "$@"; fi\n'
_IF_ORIGINAL_RUNS_SCAR = """\
if [ -z "$theirs" ] && [ -x "$hook" ] && grep -q 'git config scar.command' "$hook"; then
  exec "$hook" "$@"
fi
"""
# The settings of tools that refuse to install their hooks while `core.hooksPath` is set.
_NEEDS_PLAIN = (".pre-commit-config.y*ml", "prek.toml", "lefthook.*", ".lefthook.*")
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
        self._plain.attached = True
        self._plain.fix_missing_lines = self._plain.fix_not_installed = self.fix_missing_lines
        self._config = repository.git_folder / "config"
        values = hooks_paths(repository.git)
        self._theirs = [value for value in values if not value.endswith(f"/{_WRAPPERS}")]
        self._is_linked = self._plain.folder.is_symlink()
        needs_plain = any(any(repository.top.glob(name)) for name in _NEEDS_PLAIN)
        # husky sets the path at the first `npm install`, which may be yet to come.
        elsewhere = self._theirs or self._is_linked or (repository.top / ".husky").is_dir()
        is_plain = needs_plain and not elsewhere
        super().__init__(repository, self._plain.folder if is_plain else self._wrappers)

    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        if not self._is_linked:
            self._plain.add(changes, stages, source)
        if self.folder != self._wrappers:
            self._remove_wrappers(changes)
            return
        for name in sorted({*_ALWAYS_WRAPPED.split(), *self._original_hooks()}):
            lines = scripts.shell_lines(name, "", attached=True) if name in stages else ""
            text = _FIND_ORIGINAL + (lines and _IF_ORIGINAL_RUNS_SCAR + lines) + _RUN_ORIGINAL
            changes.put(self._wrappers / name, scripts.HEAD + text, executable=True)
        # A relative path survives a move, but starts elsewhere in each linked worktree.
        main = main_worktree(str(self.repository.top))
        relative = Path(os.path.relpath(self._wrappers, main)).as_posix()
        for name, path in {"config": self._wrappers.as_posix(), "main": relative}.items():
            path = path if "/" in path else f"./{path}"
            quoted = re.sub(r'["\\]', r"\\\g<0>", path).replace("\n", r"\n")
            changes.put(self._wrappers / name, f'[core]\n\thooksPath = "{quoted}"\n')
        changes.edit(self._config, self._with_include)
        changes.collapse(self._wrappers)

    def _original_hooks(self) -> list[str]:
        """The names of the scripts that git would run without Scar."""
        folder = self.repository.top / self._theirs[-1] if self._theirs else self._plain.folder
        return [path.name for path in folder.glob("*-*") if not path.suffix and path.is_file()]

    def _with_include(self, text: str) -> str:
        """git's settings with the include last, so that it wins, for linked worktrees too."""
        here = re.sub(r"[^\w/.: -]+", "*", self.repository.git_folder.as_posix())
        anywhere = "**/" + here.rpartition("/")[2]
        files = {anywhere: "main", here: "config", f"{here}/worktrees/": "config"}
        include = '[includeIf "gitdir:{}"]\n\tpath = ' + _WRAPPERS + "/{}\n"
        lines = block("", "".join(include.format(*pair) for pair in files.items()))
        if lines in text and self.repository.hooks == self._wrappers:
            return text
        text = without_block(text, "")
        return insert_lines(text, len(text), lines)

    def is_set_up(self) -> bool:
        return self._plain.is_set_up() or self._wrappers.is_dir()

    def remove(self, changes: EditPlan) -> None:
        self._plain.remove(changes)
        self._remove_wrappers(changes)

    def _remove_wrappers(self, changes: EditPlan) -> None:
        if not self._wrappers.is_dir():
            return
        changes.edit(self._config, lambda text: without_block(text, ""))
        for path in sorted(self._wrappers.iterdir()):
            if path.name in ("config", "main") or scripts.text_of(path).endswith(_RUN_ORIGINAL):
                changes.delete(path)
        changes.later("removed", changes.name(self._wrappers), self._remove_folder)
        changes.collapse(self._wrappers)

    def _remove_folder(self) -> None:
        with contextlib.suppress(OSError):  # another tool has put a hook there
            self._wrappers.rmdir()

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        if self.repository.hooks == self._plain.folder:
            return self._plain.prove(stage)
        if self.repository.hooks != self.folder:
            folder = self.repository.changes().name(self.repository.hooks)
            return failed(
                stage, f"git runs the hooks of {folder}, without Scar", self.fix_missing_lines
            )
        return super().prove(stage)
