"""Running Scar's hooks through pre-commit, or through prek, which reads the same settings."""

import os
import re
import shlex
import shutil
import sys
import tomllib
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import yaml

from scar_tools.errors import ScarError
from scar_tools.findings import Check
from scar_tools.git.commits import recent_authors
from scar_tools.install.edits import toml_file, yaml_file
from scar_tools.install.edits.blocks import without_block
from scar_tools.install.edits.plan import CREATED, EditPlan
from scar_tools.install.edits.yaml_file import load
from scar_tools.install.hooks import precommit_config as settings
from scar_tools.install.hooks import probe, scripts
from scar_tools.install.hooks.folders import HookFolder
from scar_tools.install.hooks.manager import (
    HOOKS,
    MERGE,
    PUSH,
    RUN_INIT,
    SINGLE_GATES,
    STAGES,
    Hook,
    Manager,
    failed,
    probe_result,
    unproven,
)
from scar_tools.install.repository import is_program
from scar_tools.install.source import InstallSource
from scar_tools.progress import note

_DEFAULT_FILE = ".pre-commit-config.yaml"
_NAMES = ("prek.toml", _DEFAULT_FILE, ".pre-commit-config.yml")  # in the order that prek tries them
_EMPTY = f"{CREATED}repos: []\n"
_MARK = b"# Installed by `scar init`, and so taken out by `scar uninstall`.\n"
_FIRST_RUN, _CACHED_RUN = 600, 10  # seconds: the first builds an environment


class PreCommit(Manager):
    """A merge is gated by a plain script, since a new stage would run the owner's hooks too."""

    @cached_property
    def file(self) -> Path:
        paths = (self.repository.top / name for name in _NAMES)
        return next(filter(Path.exists, paths), self.repository.top / _DEFAULT_FILE)

    def _config(self, changes: EditPlan | None = None) -> settings.Config:
        text = (changes or self.repository.changes()).read(self.file) or ""
        try:
            return tomllib.loads(text) if self.file.suffix == ".toml" else load(text)
        except tomllib.TOMLDecodeError as error:
            raise ScarError(f"{self.file.name} is not valid TOML: {error}") from None
        except ScarError as error:
            raise ScarError(f"{self.file.name} {error.problem}", error.fix) from None

    def _ids(self) -> set[str]:
        own = settings.own_hooks(self._config(), self.repository.prefix)
        return {hook["id"] for _, _, hook in own}

    def is_set_up(self) -> bool:
        return bool(self._ids())

    def _has_single_gates(self) -> bool:
        present = self._ids()
        return HOOKS[0].id not in present and any(hook.id in present for hook in SINGLE_GATES)

    def _hooks(self, stages: Sequence[str]) -> list[Hook]:
        """The hooks that belong at `stages`. Beside the single gates, `scar` would run twice."""
        every = (*SINGLE_GATES, *HOOKS[1:]) if self._has_single_gates() else HOOKS
        return [hook for hook in every if hook.stage in stages]

    def _missing(self, stages: Sequence[str]) -> list[Hook]:
        present = self._ids()
        return [hook for hook in self._hooks(stages) if hook.id not in present]

    def add(self, changes: EditPlan, stages: Sequence[str], source: InstallSource | None) -> None:
        repository, managed = self.repository, [stage for stage in stages if stage != MERGE]
        if missing := self._missing(managed):
            new_entry = settings.entry(missing, repository.prefix, self._usable(source))
            self._add_entry(changes, new_entry, managed)
        if self._has_single_gates():
            changes.notes.append(
                f"Scar's single gates in {self.file.name} stay. To run one hook in their place, "
                "run `scar uninstall`, then `scar init`."
            )
        if repository.hooks_path:
            return
        # pre-commit tells its hooks of one ref a push, and of none that has no new commit.
        for stage in (stage for stage in stages if stage in (MERGE, PUSH)):
            lines = scripts.shell_lines(stage, repository.prefix)
            scripts.add_lines(changes, scripts.editable_script(repository.hooks / stage), lines)
        hooks = [repository.hooks / stage for stage in managed]
        new = [hook for hook in hooks if scripts.editable_script(hook) == hook or _is_stale(hook)]
        for hook in new:
            is_foreign = os.path.lexists(hook) and scripts.editable_script(hook) == hook
            if is_foreign and os.path.lexists(scripts.legacy(hook)):
                name = changes.name(scripts.legacy(hook))
                raise ScarError(f"pre-commit would overwrite {name}", "move it, and run this again")
            if is_foreign:
                changes.notes.append(
                    f"Your {hook.name} hook still runs, as {scripts.legacy(hook).name}. If a tool "
                    "writes it, run `scar doctor` after that tool's next install."
                )
            action = "changed" if os.path.lexists(hook) else "created"
            changes.later(action, changes.name(hook), partial(self._install, changes, hook, new))

    def _usable(self, source: InstallSource | None) -> InstallSource | None:
        """pre-commit.ci clones even a repository that it skips, and fails if it has no access."""
        return None if source and self._is_hosted else source

    def pin(self, changes: EditPlan, source: InstallSource) -> None:
        if not self.file.exists():
            return
        prefix, is_toml = self.repository.prefix, self.file.suffix == ".toml"
        config = self._config(changes)
        own = list(settings.own_hooks(config, prefix))
        entries = {at: config["repos"][at] for at, _, _ in own}
        remote = {at: entry for at, entry in entries.items() if entry.get("repo") != "local"}
        if remote != entries and self._usable(source):
            ids = {hook["id"] for _, _, hook in own}
            hooks = [hook for hook in (*SINGLE_GATES, *HOOKS) if hook.id in ids]
            changes.edit(self.file, self._without_entry)
            stages = list(dict.fromkeys(hook.stage for hook in hooks))
            self._add_entry(changes, settings.entry(hooks, prefix, source), stages)
            return
        set_value = toml_file.set_value if is_toml else yaml_file.set_value
        for at, entry in remote.items():
            for key, value in (("repo", source.url), ("rev", source.revision)):
                if entry.get(key) != value:
                    changes.edit(
                        self.file, partial(set_value, path=("repos", at, key), value=value)
                    )

    def _without_entry(self, text: str) -> str:
        undo = without_block if self.file.suffix == ".toml" else settings.without_entry
        return undo(text, self.repository.prefix)

    def _add_entry(self, changes: EditPlan, new: settings.Config, stages: Sequence[str]) -> None:
        if self.file.suffix == ".toml":
            prefix, tables = self.repository.prefix, {"repos": [new]}
            changes.edit(self.file, lambda text: toml_file.add_in_block(text, prefix, tables))
            return
        if not self.file.exists():
            changes.create(self.file, _EMPTY)
        hosted = self._is_hosted
        changes.edit(self.file, lambda text: settings.with_entry(text, new, stages, hosted))

    @cached_property
    def _is_hosted(self) -> bool:
        """Whether pre-commit.ci runs here, going by its settings, badge or bot's commits."""
        if "ci" in self._config():
            return True
        readmes = self.repository.top.glob("README*")
        if any("results.pre-commit.ci" in scripts.text_of(readme) for readme in readmes):
            return True
        return "pre-commit-ci[bot]" in recent_authors(self.repository.git, 500)

    def _install(self, changes: EditPlan, hook: Path, hooks: list[Path]) -> None:
        """One run installs all of `hooks`. pre-commit is importable, if not always on PATH."""
        if hook != hooks[0]:
            return
        ours = [
            h for h in hooks if not scripts.runner_of(h) or _MARK.decode() in scripts.text_of(h)
        ]
        module = [sys.executable, "-P", "-m", "pre_commit"]
        tool = module if self.file.name == _DEFAULT_FILE else [shutil.which("prek") or "prek"]
        # A branch from before Scar has no settings, and must still take commits.
        argv = [*tool, "install", "--allow-missing-config", *(f"-t{each.name}" for each in hooks)]
        for stale in (
            each for each in hooks if scripts.runner_of(each) == "prek" and tool is module
        ):
            stale.unlink()  # or pre-commit would keep it as the owner's own hook
        code, output = probe.run_tool(argv, self.repository.top, probe.TIMEOUT, {})
        if code:
            changes.notes.append(f"pre-commit could not install its hooks: {probe.reason(output)}")
            names = [changes.name(each) for each in hooks]
            changes.listed = [change for change in changes.listed if change.path not in names]
        for each in ours:
            if scripts.editable_script(each) != each and _MARK not in each.read_bytes():
                each.write_bytes(each.read_bytes() + _MARK)

    def remove(self, changes: EditPlan) -> None:
        if "scar" in (changes.read(self.file) or ""):
            changes.edit(self.file, self._without_entry)
            changes.delete_if_only(self.file, _EMPTY)
        left = changes.read(self.file) or ""
        # Hooks that came after Scar's, or another brain's, rely on what it installed.
        if left.startswith(CREATED.strip()) or re.search(r"\bid\W+scar\b", left):
            return
        self.remove_installed(changes, without_settings=self.file.exists() and not left)

    def remove_installed(self, changes: EditPlan, *, without_settings: bool = False) -> None:
        """Plan to remove the hooks that `init` installed, or that would fail without settings."""
        for hook in (self.repository.git_folder / "hooks" / stage for stage in STAGES):
            text = scripts.text_of(hook)
            needs_file = (
                scripts.editable_script(hook) != hook and "--skip-on-missing-config" not in text
            )
            if _MARK.decode() in text or (needs_file and without_settings):
                action = "changed" if changes.read(scripts.legacy(hook)) else "removed"
                changes.later(action, changes.name(hook), partial(_uninstall, hook))

    def prove(self, stage: str, *, fetch: bool = True) -> Check:
        hook = self.repository.hooks / stage
        if stage == MERGE:
            return self._prove_merge()
        if lost := [each.id for each in self._missing([stage])]:
            return failed(stage, f"{self.file.name} lacks {', '.join(lost)}", RUN_INIT)
        if self.repository.hooks_path and scripts.editable_script(hook) == hook:
            detail = f"core.hooksPath is {self.repository.hooks_path}, which Scar leaves alone"
            fix = f"have its {stage} run `pre-commit run --hook-stage {stage}`, or unset it"
            return failed(stage, detail, fix)
        if absent := self.absent(stage, RUN_INIT):
            return absent
        if scripts.editable_script(hook) == hook:
            return failed(stage, "another hook has taken the place of pre-commit's", RUN_INIT)
        return self._unstartable(scripts.legacy(hook), stage) or self._probe(hook, stage, fetch)

    def _unstartable(self, legacy: Path, stage: str) -> Check | None:
        """A failed check if pre-commit, which reads a legacy script's first line, would crash."""
        found = re.match(r"#! *(/\S+)", scripts.text_of(legacy))
        program = found[1] if found and os.access(legacy, os.X_OK) else ""
        if program in ("", "/usr/bin/env") or os.path.isfile(program):
            return None
        name = self.repository.changes().name(legacy)
        fix = f"make its first line #!/usr/bin/env {os.path.basename(program)}"
        return failed(stage, f"{name} starts with {program}, which is not here", fix)

    def _prove_merge(self) -> Check:
        check = HookFolder(self.repository, self.repository.hooks).prove(MERGE)
        if check.ok or not self.repository.hooks_path:
            return check
        return check._replace(fix=f"have the {MERGE} of core.hooksPath run `scar check --hook`")

    def _probe(self, hook: Path, stage: str, fetch: bool) -> Check:
        config = self._config()
        hooks = self._hooks([stage])
        name = next((each for each in hooks if "leak" in each.words), hooks[0]).id
        own = settings.own_hooks(config, self.repository.prefix)
        repo = next(config["repos"][at] | {"hooks": [h]} for at, _, h in own if h["id"] == name)
        url, seconds = str(repo.get("repo")), probe.TIMEOUT
        if url != "local" and not fetch:
            return unproven(stage, f"it would fetch {url}", "run `scar doctor`")
        if url != "local":
            seconds = _FIRST_RUN if self._reachable(url) else _CACHED_RUN
        files = {self.file.name: _as_text(self.file, config | {"repos": [repo]})}
        problem = probe.in_scratch(self.repository, hook, stage, files, seconds)
        if problem and seconds == _CACHED_RUN:
            fix = "commits fail until it is; check the address, then run `scar doctor` when online"
            return unproven(stage, f"{url} could not be reached", fix)
        runner = scripts.runner_of(hook)
        fix = f"{RUN_INIT}; if that does not help, `{runner} install -t {stage}`"
        if "different Python" in problem:
            fix = (
                f"give Scar's hooks in {self.file.name} a `language_version` of python3.11 or later"
            )
        if problem == probe.TOO_OLD and url != "local":
            fix = "run `scar init --source URL@REV` with this release's revision"
        return probe_result(stage, runner, problem, fix)

    def _reachable(self, url: str) -> bool:
        if url not in self._reached:
            self._reached[url] = probe.reachable(self.repository, url)
            if self._reached[url]:
                note("running the hook; its first run installs Scar, which can take a minute")
        return self._reached[url]

    @cached_property
    def _reached(self) -> dict[str, bool]:
        return {}


def _is_stale(hook: Path) -> bool:
    """Whether a generated hook can start neither the program that installed it nor one on PATH."""
    runner = scripts.runner_of(hook)
    named = re.search(r"(?m)^(?:INSTALL_PYTHON|PREK)=(.+)", scripts.text_of(hook))
    program = "".join(shlex.split(named[1])) if named else ""
    if not program or program == sys.executable:
        return False
    if not os.access(program, os.X_OK):
        return not is_program(runner)
    argv = [program, "-c", "import pre_commit"]
    return runner == "pre-commit" and probe.run_tool(argv, hook.parent, probe.TIMEOUT, {})[0] != 0


def _as_text(file: Path, config: settings.Config) -> str:
    return toml_file.dumps(config) if file.suffix == ".toml" else yaml.safe_dump(config)


def _uninstall(hook: Path) -> None:
    if os.path.lexists(scripts.legacy(hook)):
        scripts.legacy(hook).replace(hook)
    else:
        hook.unlink()
