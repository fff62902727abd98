"""Reading and changing git's settings. `Git.config` reads a single value."""

import os
import re

from scar_tools.git.repository import OLDEST_GIT, Git, GitError


def require_version(git: Git) -> str:
    """git's version. Raises GitError if it is too old."""
    found = git.text("version").removeprefix("git version ")
    has, needs = ([*map(int, re.findall(r"\d+", text))] for text in (found, OLDEST_GIT))
    if has < needs:
        raise GitError(f"Scar needs git {OLDEST_GIT} or later, and this is {found}", "upgrade git")
    return found


def local_value(git: Git, key: str) -> str:
    """The value in this clone's own settings file, or an empty string."""
    return git.text("config", "--local", "--get", key, ok=(0, 1))


def set_local(git: Git, key: str, value: str) -> None:
    git.run("config", "--local", key, value)


def unset_local(git: Git, key: str) -> None:
    git.run("config", "--local", "--unset-all", key)


def hooks_paths(git: Git) -> list[str]:
    """Every value of `core.hooksPath`. The last is the one in force."""
    return git.text("config", "--path", "--get-all", "core.hooksPath", ok=(0, 1)).splitlines()


def editor_command(git: Git) -> str:
    """The shell command that git would start to edit a message."""
    return git.text("var", "GIT_EDITOR")


def common_folder(git: Git) -> str:
    """The git directory that all the repository's worktrees share."""
    return os.path.join(git.top, git.text("rev-parse", "--git-common-dir"))


def is_partial_clone(git: Git) -> bool:
    """Whether the clone was made with `--filter`, and so may lack old versions of files."""
    keys = r"^remote\..*\.promisor$|^extensions\.partialclone$"
    return bool(git.text("config", "--get-regexp", keys, ok=(0, 1)))


def ignores_file_modes(git: Git) -> bool:
    return git.text("config", "--type=bool", "--get", "core.fileMode", ok=(0, 1)) == "false"


def superproject(git: Git) -> str:
    """The top of the repository that has this one as a submodule, or an empty string."""
    top = git.text("rev-parse", "--show-superproject-working-tree")
    return top and os.path.realpath(top)
