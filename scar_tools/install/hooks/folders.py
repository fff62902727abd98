"""Running Scar's hooks from a folder of scripts: husky's, a team's own, or that under `.git`."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from scar_tools.findings import Check
from scar_tools.git.config import ignores_file_modes
from scar_tools.git.worktree import mark_executable
from scar_tools.install.edits.blocks import has_block
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks import probe, scripts
from scar_tools.install.hooks.manager import RUN_INIT, STAGES, Manager, failed, probe_result
from scar_tools.install.repository import COMMAND_KEY, Repository
from scar_tools.install.source import InstallSource


class HookFolder(Manager):
    """A folder whose scripts git runs itself."""

    through = "a hook script"
    sourced = False
    attached = False
    fix_not_installed = RUN_INIT

    def __init__(self, repository: Repository, folder: Path) -> None:
        super().__init__(repository)
        self.folder = folder

    def _script(self, stage: str) -> Path:
        return scripts.editable_script(self.folder / stage)

    def _has_lines(self, stage: str) -> bool:
        return has_block(scripts.text_of(self._script(stage)), self.repository.prefix)

    def is_set_up(self) -> bool:
        return any(map(self._has_lines, STAGES))

    def owns(self, path: str) -> bool:
        return (self.repository.top / path).is_relative_to(self.folder)

    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        for stage in stages:
            lines = scripts.shell_lines(stage, self.repository.prefix, attached=self.attached)
            scripts.add_lines(changes, self._script(stage), lines, sourced=self.sourced)
            self._record_mode(changes, self._script(stage))

    def _record_mode(self, changes: EditPlan, script: Path) -> None:
        """Where git ignores file modes, as on Windows, it would commit a hook that cannot run."""
        repository, name = self.repository, changes.name(script)
        is_shared = not self.sourced and not script.is_relative_to(repository.git_folder)
        if is_shared and ignores_file_modes(repository.git):
            modes = [entry.mode for entry in repository.git.staged([name], conflicts=True)]
            if modes == ["100644"] or not os.path.lexists(script):
                changes.later("changed", name, partial(mark_executable, repository.git, name))

    def remove(self, changes: EditPlan) -> None:
        for stage in STAGES:
            for script in (self.folder / stage, scripts.legacy(self.folder / stage)):
                scripts.remove_lines(changes, script, self.repository.prefix)

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        hook = scripts.editable_script(self.installed / stage)
        if not self._has_lines(stage):
            name = self.repository.changes().name(self._script(stage))
            return failed(stage, f"{name} does not run Scar", self.fix_missing_lines)
        if not self.installed.is_relative_to(self.folder):
            return failed(
                stage, "git does not run these scripts in this clone", self.fix_not_installed
            )
        if absent := self.absent(stage, self.fix_not_installed):
            return absent
        if not self.repository.command():  # the rest of the script would run
            return failed(
                stage, f"neither {COMMAND_KEY} nor PATH leads to Scar", self.fix_missing_lines
            )
        problem = probe.in_place(self.repository, hook, stage)
        return probe_result(stage, self.through, problem, self.fix_not_installed)


class Husky(HookFolder):
    """Husky writes `_/` anew on each install, and runs the scripts beside it."""

    through = "husky"
    sourced = True
    fix_not_installed = "run `npx husky` in this worktree, and unset HUSKY"


def husky_folder(repository: Repository) -> Path | None:
    """husky's folder of scripts, even before it is installed: it would turn other hooks off."""
    hooks, usual = repository.hooks, repository.top / ".husky"
    if not repository.hooks_path:
        return usual if usual.is_dir() else None
    if not hooks.is_relative_to(repository.top):
        return None
    if hooks.name == "_":
        return hooks.parent
    return hooks if hooks.name == ".husky" or (hooks / "_/husky.sh").exists() else None


def team_folder(repository: Repository) -> Path | None:
    """`core.hooksPath`, if it is this repository's own and no tool generates it."""
    hooks = repository.hooks
    if not repository.hooks_path or os.path.isfile(hooks):
        return None
    if hooks == repository.git_folder / "hooks":
        return hooks
    inside = hooks.is_relative_to(repository.top) and not hooks.is_relative_to(
        repository.git_folder
    )
    return hooks if inside and not repository.ignores(hooks / STAGES[0]) else None
