"""The hooks of a repository that a brain elsewhere serves. Only its `.git` may change.

Scar's lines go in `.git/hooks`, which `core.hooksPath` can turn off at any time. So they go in
wrappers too, unless the repository's own hook manager would refuse those.
"""

from collections.abc import Sequence
from pathlib import Path

from scar_tools.findings import Check
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks import scripts, watch
from scar_tools.install.hooks.folders import HookFolder
from scar_tools.install.hooks.manager import failed
from scar_tools.install.hooks.wrappers import Wrappers
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource

_IF_ORIGINAL_RUNS_SCAR = """\
if [ -z "$theirs" ] && [ -x "$hook" ] && grep -q 'git config scar.command' "$hook"; then
  exec "$hook" "$@"
fi
"""


class Attached(HookFolder):
    attached = True
    fix_missing_lines = fix_not_installed = "run `scar attach` again"

    def __init__(self, repository: Repository) -> None:
        self._plain = HookFolder(repository, repository.git_folder / "hooks")
        self._wrappers = Wrappers(repository)
        self._plain.attached = True
        self._plain.fix_missing_lines = self._plain.fix_not_installed = self.fix_missing_lines
        self._is_linked = self._plain.folder.is_symlink()
        super().__init__(repository, self._wrappers.folder)

    def _must_be_plain(self) -> bool:
        refuses = any(any(self.repository.top.glob(name)) for name in watch.NEEDS_PLAIN)
        return refuses and not (self._is_linked or watch.expects_hooks_path(self.repository))

    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        if not self._is_linked:
            self._plain.add(changes, stages, source)
        if self._must_be_plain():
            watch.add_watch(changes, self.repository)
            self._wrappers.turn_off(changes)
            return
        if not self._is_linked:
            watch.remove_watch(changes, self.repository)
        lines = {
            s: _IF_ORIGINAL_RUNS_SCAR + scripts.shell_lines(s, "", attached=True) for s in stages
        }
        self._wrappers.add(changes, lines | {watch.WATCHING[0]: watch.LINES})

    def is_set_up(self) -> bool:
        return self._plain.is_set_up() or self.folder.is_dir()

    def remove(self, changes: EditPlan) -> None:
        self._plain.remove(changes)
        watch.remove_watch(changes, self.repository)
        self._wrappers.remove(changes)

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        in_force = self.repository.hooks_in_force
        if in_force == self._plain.folder:
            return self._plain.prove(stage)
        if in_force != self.folder:
            folder = self.repository.changes().name(in_force)
            return failed(
                stage, f"git runs the hooks of {folder}, without Scar", self.fix_missing_lines
            )
        return super().prove(stage)

    @property
    def installed(self) -> Path:
        return self.repository.hooks_in_force
