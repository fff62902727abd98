"""Choosing among the ways that a repository can run its hooks."""

from collections.abc import Iterator
from pathlib import Path

from scar_tools.install.hooks.folders import HookFolder, Husky, husky_folder, team_folder
from scar_tools.install.hooks.lefthook import Lefthook, lefthook_file
from scar_tools.install.hooks.manager import COMMIT, Manager
from scar_tools.install.hooks.precommit import PreCommit
from scar_tools.install.hooks.scripts import runner_of
from scar_tools.install.repository import Repository


def manager_of(repository: Repository) -> Manager:
    """The hook manager that the repository uses, else pre-commit."""
    if runner_of(repository.hooks / COMMIT) in ("pre-commit", "prek"):
        return PreCommit(repository)
    return _others(repository)[0] if _others(repository) else PreCommit(repository)


def gated_roots(repository: Repository) -> Iterator[Path]:
    """The folders of brains with hooks. Another tracked `scar.toml` may be a sample, or disused."""
    roots = (repository.top / prefix for prefix in sorted(repository.brains()))
    return (root for root in roots if manager_of(Repository(root)).is_set_up())


def every_manager(repository: Repository) -> list[Manager]:
    """The hook managers that may hold Scar's lines, in the order to remove them."""
    folders = {repository.git_folder / "hooks", repository.top / ".husky"}
    others = _others(repository)
    folders -= {manager.folder for manager in others if isinstance(manager, HookFolder)}
    plain = [HookFolder(repository, folder) for folder in sorted(folders)]
    return [*others, *plain, PreCommit(repository)]


def _others(repository: Repository) -> list[Manager]:
    found: list[Manager] = []
    husky, lefthook = husky_folder(repository), lefthook_file(repository)
    if lefthook:
        found.append(Lefthook(repository, lefthook))
    if husky:
        found.insert(0 if repository.hooks_path else len(found), Husky(repository, husky))
    elif folder := team_folder(repository):
        found.append(HookFolder(repository, folder))
    return found
