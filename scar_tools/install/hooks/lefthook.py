"""Running Scar's hooks through lefthook.

They are scripts, not commands: lefthook skips a command when it sees no changed file.
"""

import json
import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from scar_tools.errors import ScarError
from scar_tools.findings import Check
from scar_tools.install.edits import json_file, toml_file
from scar_tools.install.edits.blocks import has_block, without_block
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.edits.settings_file import parse_settings
from scar_tools.install.edits.yaml_file import add_key, delete, load
from scar_tools.install.hooks import probe, scripts
from scar_tools.install.hooks.manager import (
    PUSH,
    RUN_INIT,
    STAGES,
    Manager,
    failed,
    probe_result,
)
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource
from scar_tools.text.decode import line_end

_SCRIPT = "scar-tools.sh"
_INSTALL = "run `lefthook install`, and unset LEFTHOOK"
_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_JSON = (".json", ".jsonc")
_SUFFIXES = (".yml", ".yaml", ".toml", *_JSON)


def lefthook_file(repository: Repository) -> Path | None:
    paths = (repository.top / f"{stem}{suffix}" for stem in _STEMS for suffix in _SUFFIXES)
    return next(filter(Path.is_file, paths), None)


class Lefthook(Manager):
    def __init__(self, repository: Repository, file: Path) -> None:
        super().__init__(repository)
        self.file = file

    def _config(self) -> dict[str, Any]:
        text = self.repository.changes().read(self.file) or ""
        try:
            is_yaml = self.file.suffix in (".yml", ".yaml")
            comments = self.file.suffix in _JSON
            return (
                load(text) if is_yaml else parse_settings(self.file.name, text, comments=comments)
            )
        except (ScarError, ValueError) as error:
            raise ScarError(f"{self.file.name}: {error}") from None

    def _script(self, stage: str) -> Path:
        folder = str(self._config().get("source_dir") or ".lefthook")
        return self.repository.top / folder / stage / _SCRIPT

    def _job(self, stage: str) -> Any:
        found: Any = self._config()
        for key in (stage, "scripts", _SCRIPT):
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def _runs(self, stage: str) -> bool:
        text = scripts.text_of(self._script(stage))
        return bool(self._job(stage)) and has_block(text, self.repository.prefix)

    def is_set_up(self) -> bool:
        return any(map(self._runs, STAGES))

    def owns(self, path: str) -> bool:
        return "lefthook" in path or path in (self._config().get("extends") or ())

    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        for stage in stages:
            lines = scripts.shell_lines(stage, self.repository.prefix)
            scripts.add_lines(changes, self._script(stage), lines, sourced=True)
            if not self._job(stage):
                changes.edit(self.file, partial(self._with_job, stage))
        self._sync(changes, stages)

    def _with_job(self, stage: str, text: str) -> str:
        job = {"runner": "sh"} | ({"use_stdin": True} if stage == PUSH else {})
        if self.file.suffix == ".toml":
            return toml_file.add_in_block(text, "", {stage: {"scripts": {_SCRIPT: job}}})
        if self.file.suffix not in _JSON:
            return add_key(text, (stage, "scripts", _SCRIPT), job)
        try:
            return json_file.added(text, (stage, "scripts", _SCRIPT), job)
        except ValueError as error:
            raise ScarError(f"cannot be edited: {error}") from None

    def _sync(self, changes: EditPlan, stages: Sequence[str]) -> None:
        """Have lefthook add its hook for a new stage, if it is in use and overwrites none."""
        top, hooks = self.repository.top, self.repository.hooks
        new = [hooks / stage for stage in stages if scripts.runner_of(hooks / stage) != "lefthook"]
        in_use = any(scripts.runner_of(hook) == "lefthook" for hook in hooks.glob("*"))
        path = os.pathsep.join([os.environ.get("PATH", ""), str(top / "node_modules/.bin")])
        tool = shutil.which("lefthook", path=path)
        if tool and new and in_use and not any(map(os.path.lexists, new)):
            install = partial(probe.run_tool, [tool, "install"], top, probe.TIMEOUT, {})
            changes.later("created", changes.name(new[0]), install)

    def remove(self, changes: EditPlan) -> None:
        for stage in reversed(STAGES):
            scripts.remove_lines(changes, self._script(stage), self.repository.prefix)
            if self._job(stage) and changes.read(self._script(stage)) is None:
                changes.edit(self.file, partial(self._without_job, stage))
                self._remove_idle_hook(changes, stage)

    def _remove_idle_hook(self, changes: EditPlan, stage: str) -> None:
        """Plan to delete lefthook's own hook for a stage that only Scar used."""
        config, hook = self._config(), self.repository.hooks / stage
        only_scar = config[stage] == {"scripts": {_SCRIPT: self._job(stage)}}
        more = {"extends", "remotes"} & config.keys() or any(
            self.file.parent.glob("*lefthook-local*")
        )
        ours = hook.is_relative_to(self.repository.git_folder)
        if only_scar and ours and not more and scripts.runner_of(hook) == "lefthook":
            changes.delete(hook)

    def _without_job(self, stage: str, text: str) -> str:
        if self.file.suffix == ".toml":
            return without_block(text, "")
        if self.file.suffix in _JSON:
            return json_file.removed(text, (stage, "scripts", _SCRIPT)) or "{}" + line_end(text)
        settings = load(text)[stage]
        depth = 3 if len(settings["scripts"]) > 1 else 2 if len(settings) > 1 else 1
        return delete(text, (stage, "scripts", _SCRIPT)[:depth])

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        hook = self.repository.hooks / stage
        if not self._runs(stage):
            return failed(stage, f"{self.file.name} does not run Scar", RUN_INIT)
        if absent := self.absent(stage, _INSTALL):
            return absent
        if scripts.runner_of(hook) != "lefthook":
            return failed(stage, "another hook has taken the place of lefthook's", _INSTALL)
        others = ("commands", "jobs", "scripts", "setup")
        own = {key: value for key, value in self._config()[stage].items() if key not in others}
        files = {
            "lefthook.yml": json.dumps({stage: own | {"scripts": {_SCRIPT: self._job(stage)}}}),
            f".lefthook/{stage}/{_SCRIPT}": scripts.text_of(self._script(stage)),
            f"{self.repository.prefix}scar.toml": "",
        }
        problem = probe.in_scratch(self.repository, hook, stage, files, probe.TIMEOUT)
        return probe_result(stage, "lefthook", problem, _INSTALL)
