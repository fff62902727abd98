"""The repository being set up: where its files and hooks are, and how its hooks find Scar."""

import os
import shutil
import sys
import sysconfig
from functools import cached_property
from pathlib import Path

from scar_tools.edits.plan import Changes
from scar_tools.git.repository import Git

COMMAND_KEY = "scar.command"


class Repository:
    def __init__(self, root: str | Path) -> None:
        self.git = Git(str(root))
        self.top = Path(self.git.top)
        self.prefix = self.git.prefix
        self.root = self.top / self.prefix

    @cached_property
    def git_folder(self) -> Path:
        return (self.top / self.git.text("rev-parse", "--git-common-dir")).resolve()

    @cached_property
    def hooks(self) -> Path:
        """The folder whose hooks git runs in this worktree."""
        return Path(self.git.path("hooks")).resolve()

    @cached_property
    def hooks_path(self) -> str:
        return self.git.config("core.hooksPath")

    @cached_property
    def _tracked(self) -> list[str]:
        return self.git.names("ls-files", "-z")

    def changes(self) -> Changes:
        return Changes(self.top, self.git_folder)

    def has(self, path: Path) -> bool:
        """Whether this name is taken, if only in the index, as in a sparse checkout."""
        if os.path.lexists(path):
            return True
        name = path.relative_to(self.top).as_posix()
        return any(each == name or each.startswith(f"{name}/") for each in self._tracked)

    def ignores(self, path: Path) -> bool:
        name = "./" + path.relative_to(self.top).as_posix()
        return bool(self.git.run("check-ignore", "--no-index", "--", name, ok=(0, 1, 128)))

    def brains(self) -> list[str]:
        """The prefix of each tracked `scar.toml`."""
        found = (name.rpartition("scar.toml") for name in self._tracked)
        return [head for head, name, rest in found if name and not rest and head[-1:] in ("", "/")]

    def command(self) -> str:
        """What the local hooks would run here, or an empty string."""
        named = self.git.config(COMMAND_KEY)
        return named if is_program(named) else shutil.which("scar-tools") or ""

    def remember_command(self, changes: Changes) -> None:
        """A graphical git client has a bare PATH, so this clone notes where Scar is."""
        if not is_program(self.git.config(COMMAND_KEY)):
            setting = ("config", "--local", COMMAND_KEY, _own_command())
            changes.later("set", f"git config {COMMAND_KEY}", lambda: self.git.run(*setting))

    def forget_command(self, changes: Changes) -> None:
        if self.git.text("config", "--local", "--get", COMMAND_KEY, ok=(0, 1)):
            unset = ("config", "--local", "--unset-all", COMMAND_KEY)
            changes.later("removed", f"git config {COMMAND_KEY}", lambda: self.git.run(*unset))


def is_program(command: str) -> bool:
    return bool(command and (shutil.which(command) or shutil.which(command.partition(" ")[0])))


def _own_command() -> str:
    beside = os.path.dirname(os.path.abspath(sys.argv[0]))
    found = shutil.which(
        "scar-tools", path=os.pathsep.join([sysconfig.get_path("scripts"), beside])
    )
    return Path(found).as_posix() if found else f"{Path(sys.executable).as_posix()} -m scar_tools"
