"""Where a brain keeps what stays on this machine.

Its home is in git's common directory, which `git clean` and packaging tools leave alone, and
`.scar/local` is a link to it. Every command comes here, so the usual case only reads that link.
"""

import contextlib
import os
import re

from scar_tools.brain.formats.paths import STATE
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.git.repository import find_top, git_folders


def home_folder(root: str) -> str:
    """The home of `.scar/local/`, which worktrees share; empty if there is no repository."""
    top = find_top(root)
    folders = git_folders(top) if top else None
    return os.path.join(_in_git_folder(folders[1], top, root), "local") if top and folders else ""


def cache_folder(root: str) -> str:
    """Each worktree's own cache. It holds private text too, so it is in the git directory."""
    top = find_top(root)
    if top and (folders := git_folders(top)):
        return os.path.join(_in_git_folder(folders[0], top, root), "cache")
    return os.path.join(root, STATE, "cache")


def make_state_folder(folder: str) -> str:
    """Make a folder of private state. Under `.scar/`, the file that git ignores it by is first."""
    state = os.path.dirname(folder)
    in_tree = os.path.basename(state) == STATE
    if in_tree and (os.path.islink(state) or os.path.islink(folder)):
        raise ScarError(f"{state} is, or holds, a symbolic link", "remove it")
    try:
        if in_tree:
            hide_from_git(state)
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise ScarError(f"could not make {folder}: {error.strerror}") from None
    return folder


def hide_from_git(state: str) -> None:
    ignore = os.path.join(state, ".gitignore")
    if not os.path.exists(ignore) or not os.path.getsize(ignore):
        write_atomically(ignore, b"*\n")


def link_to_some_home(path: str) -> str:
    """Where `path` leads if it is a link that Scar made, even a broken one; else empty."""
    target = _link_target(path)
    parts = target.split(os.sep)
    is_home = parts[-1] == "local" and (parts[-2] == "scar" or parts[-4:-2] == ["scar", "brains"])
    return target if is_home else ""


def had_denylist(root: str, kind: str = "local") -> bool:
    """Whether this clone has had an untracked denylist that nobody has emptied since."""
    return any(map(os.path.exists, _denylist_marks(root, kind)))


def remember_denylist(root: str, present: bool, kind: str = "local") -> None:
    for mark in _denylist_marks(root, kind):
        with contextlib.suppress(OSError, ScarError):  # a read-only checkout
            if not present:
                os.unlink(mark)
            elif not os.path.exists(mark) and not os.path.islink(state := os.path.dirname(mark)):
                if os.path.basename(state) == STATE:
                    hide_from_git(state)
                write_atomically(mark, b"")


def _denylist_marks(root: str, kind: str) -> set[str]:
    """One mark outlasts `git clean`, and the other the loss of the git directory."""
    folders = os.path.dirname(home_folder(root)), os.path.join(root, STATE)
    return {os.path.join(folder, f"had-{kind}-denylist") for folder in folders if folder}


def _in_git_folder(git_folder: str, top: str, root: str) -> str:
    if (prefix := os.path.relpath(root, top)) == os.curdir:
        return os.path.join(git_folder, "scar")
    return os.path.join(
        git_folder, "scar", "brains", prefix.replace("+", "+2B").replace(os.sep, "++")
    )


def _link_target(path: str) -> str:
    try:
        return os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
    except OSError:
        return ""


def ignores_state(rules: str, folder: str = "") -> bool:
    """Whether a `.gitignore` has a line for the `.scar/` in `folder`, which ends in a slash."""
    return bool(re.search(rf"(?m)^(\*\*/|/?{re.escape(folder)})?\.scar(/\*{{0,2}})?[ \r]*$", rules))
