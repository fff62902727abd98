"""The repository being set up: where its files and hooks are, and how its hooks find Scar."""

import os
import re
import shutil
import sys
import sysconfig
from functools import cached_property, partial
from pathlib import Path

from scar_tools import __version__
from scar_tools.findings import PROBE
from scar_tools.git import config, worktree
from scar_tools.git.repository import Git
from scar_tools.install.edits.plan import EditPlan
from scar_tools.processes import TimedOut, run_with_limit

COMMAND_KEY = "scar.command"
WRAPPERS = "scar-hooks"  # a folder in the git directory
_START_SECONDS = 60  # a wrapper such as `uv run` may install Scar first


class Repository:
    def __init__(self, root: str | Path) -> None:
        self.git = Git(str(root))
        self.top = Path(self.git.top)
        self.prefix = self.git.prefix
        self.root = self.top / self.prefix

    @cached_property
    def git_folder(self) -> Path:
        return Path(config.common_folder(self.git)).resolve()

    @cached_property
    def hooks_in_force(self) -> Path:
        """The folder whose hooks git runs in this worktree."""
        return Path(self.git.path("hooks")).resolve()

    @cached_property
    def hooks(self) -> Path:
        """The same, as it would be without Scar's wrappers, which run these hooks in turn."""
        if self.hooks_in_force.name != WRAPPERS:
            return self.hooks_in_force
        return (self.top / (self.hooks_path or self.git_folder / "hooks")).resolve()

    @cached_property
    def hooks_path(self) -> str:
        """The owner's `core.hooksPath`."""
        values = ["", *config.hooks_paths(self.git)]
        return [value for value in values if not value.endswith(f"/{WRAPPERS}")][-1]

    @cached_property
    def _tracked(self) -> list[str]:
        return worktree.tracked(self.git)

    def changes(self) -> EditPlan:
        return EditPlan(self.top, self.git_folder)

    def has(self, path: Path) -> bool:
        """Whether `path` exists on disk or, as in a sparse checkout, only in the index."""
        if os.path.lexists(path):
            return True
        name = path.relative_to(self.top).as_posix()
        return any(each == name or each.startswith(f"{name}/") for each in self._tracked)

    def keeps(self, path: Path) -> bool:
        """The same, but false for a file that was deleted since the commit, as by `uninstall`."""
        name = path.relative_to(self.top).as_posix()
        return os.path.lexists(path) or worktree.is_sparse(self.git, name)

    def ignores(self, path: Path) -> bool:
        return worktree.matches_ignore_rule(self.git, path.relative_to(self.top).as_posix())

    def brains(self) -> list[str]:
        """The prefix of each tracked `scar.toml`."""
        found = (name.rpartition("scar.toml") for name in self._tracked)
        return [head for head, name, rest in found if name and not rest and head[-1:] in ("", "/")]

    def command(self) -> str:
        """What the local hooks would run here, or an empty string."""
        named = self.git.config(COMMAND_KEY)
        return named if is_program(named) else shutil.which("scar-tools") or ""

    def remember_command(self, changes: EditPlan) -> None:
        """Plan to store Scar's path in git's settings, as a graphical client has a short PATH."""
        named, own = self.git.config(COMMAND_KEY), _own_command()
        if named != own and not self._runs_hook(named):
            step = partial(config.set_local, self.git, COMMAND_KEY, own)
            changes.later("set", f"git config {COMMAND_KEY}", step)

    def _runs_hook(self, command: str) -> bool:
        """Whether the command, which may be the user's own wrapper, reaches this release."""
        if not command.strip():
            return False
        argv = [command] if os.path.isfile(self.top / command) else command.split()
        argv, env = [*argv, "check", "--hook"], {**os.environ, PROBE: "reached"}
        try:
            done = run_with_limit(argv, _START_SECONDS, cwd=self.top, env=env, merge_stderr=True)
        except (OSError, TimedOut):
            return False
        return f"{PROBE}=reached in Scar {__version__}".encode() in done.stdout

    def forget_command(self, changes: EditPlan) -> None:
        if config.local_value(self.git, COMMAND_KEY):
            step = partial(config.unset_local, self.git, COMMAND_KEY)
            changes.later("removed", f"git config {COMMAND_KEY}", step)


def is_program(command: str) -> bool:
    """Whether the command can start. A script cannot, once its virtual environment has moved."""
    found = command and (shutil.which(command) or shutil.which(command.partition(" ")[0]))
    if not found:
        return False
    with open(found, "rb") as file:
        # pip writes the second form for a Python whose path is long or has a space.
        named = re.match(
            rb"#!(?:/bin/sh\n'''exec' [\"']?(/[^\"'\n]+?)[\"']? \"|(/\S+))", file.read(4096)
        )
    return not named or os.path.exists(named[1] or named[2])


def _own_command() -> str:
    beside = os.path.dirname(os.path.abspath(sys.argv[0]))
    found = shutil.which(
        "scar-tools", path=os.pathsep.join([sysconfig.get_path("scripts"), beside])
    )
    return Path(found).as_posix() if found else f"{Path(sys.executable).as_posix()} -m scar_tools"
