"""Where a brain keeps what stays on this machine.

What cannot be rebuilt has one home, in the user's data directory. Every command comes here, so
each clone notes that folder in its git directory, and the usual case only reads the note.
"""

import contextlib
import json
import os
from typing import Any, NamedTuple

from scar_tools.brain.formats.paths import LOCAL, STATE
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.git.identity import is_shallow, remote_address
from scar_tools.git.repository import find_top, git_folders, head_stamp, main_worktree

ALIKE = "alike.txt"


class Checkout(NamedTuple):
    """A brain's place in one working tree."""

    root: str
    top: str
    own: str  # the folder for this brain in the worktree's git directory
    shared: str  # likewise, in the git directory that all worktrees share

    @property
    def prefix(self) -> str:
        return os.path.relpath(self.root, self.top).replace(os.sep, "/")

    def former_folders(self) -> list[str]:
        """Where earlier releases kept the state, oldest content first."""
        main = os.path.normpath(os.path.join(main_worktree(self.top), self.prefix))
        in_tree = (os.path.normpath(os.path.join(r, LOCAL)) for r in (main, self.root))
        folders = dict.fromkeys((os.path.join(self.shared, "local"), *in_tree))
        return list(filter(os.path.lexists, folders))

    def noted(self) -> dict[str, Any]:
        """`homes` has one folder for each data directory, as a container has its own."""
        try:
            with open(os.path.join(self.shared, "home.json"), "rb") as file:
                stored = json.loads(file.read())
            return {"homes": list(stored["homes"]), "stamp": list(stored["stamp"])}
        except (OSError, ValueError, LookupError, TypeError):
            return {"homes": [], "stamp": []}

    def noted_home(self) -> str:
        """The home, unless it has gone or the repository may have a new identity since."""
        noted = self.noted()
        if noted["stamp"] != self._stamp(settled=len(noted["stamp"]) == 1):
            return ""
        return next(filter(os.path.isdir, noted["homes"]), "")

    def note_home(self, home: str, *, settled: bool) -> None:
        """Until a repository is `settled` by its first commit, each move of HEAD counts."""
        homes = list(dict.fromkeys([home, *self.noted()["homes"]]))
        text = json.dumps({"homes": homes, "stamp": self._stamp(settled=settled)})
        with contextlib.suppress(ScarError):  # a read-only clone finds its home each time
            write_atomically(os.path.join(self.shared, "home.json"), text.encode())

    def _stamp(self, *, settled: bool) -> list[object]:
        remote = [remote_address(self.top), is_shallow(self.top)]
        return [remote] if settled else [remote, str(head_stamp(self.top))]


def checkout_of(root: str) -> Checkout | None:
    top = find_top(root)
    if not top or not (folders := git_folders(top)):
        return None
    prefix = os.path.relpath(root, top)
    name = prefix.replace("+", "+2B").replace(os.sep, "++")
    parts = ("scar",) if prefix == os.curdir else ("scar", "brains", name)
    return Checkout(root, top, *(os.path.join(folder, *parts) for folder in folders))


def worktree_folder(root: str, name: str) -> str:
    """A folder for each worktree's cache or half-written files, out of the working tree."""
    checkout = checkout_of(root)
    return os.path.join(checkout.own if checkout else os.path.join(root, STATE), name)


def scratch_folder(root: str) -> str:
    """Where half-written files wait, so that a kill leaves none for git to see. Empty if none."""
    try:
        return make_state_folder(worktree_folder(root, "tmp"))
    except ScarError:
        return ""


def make_state_folder(folder: str) -> str:
    """Make a folder of private state. Without a repository it is in `.scar/`, and ignored."""
    state = os.path.dirname(folder)
    in_tree = os.path.basename(state) == STATE
    if in_tree and (os.path.islink(state) or os.path.islink(folder)):
        raise ScarError(f"{state} is, or holds, a symbolic link", "remove it")
    try:
        ignore = os.path.join(state, ".gitignore")
        if in_tree and not (os.path.exists(ignore) and os.path.getsize(ignore)):
            write_atomically(ignore, b"*\n")
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise ScarError(f"could not make {folder}: {error.strerror}") from None
    return folder


def alike_homes(home: str) -> list[str]:
    """The homes of other repositories that may be this project, such as a fork of another name."""
    try:
        with open(os.path.join(home, ALIKE), "rb") as file:
            names = os.fsdecode(file.read()).split()
    except (FileNotFoundError, NotADirectoryError):
        return []
    folders = (os.path.join(os.path.dirname(home), name) for name in names)
    return [folder for folder in folders if folder != home]


def had_denylist(root: str, home: str, kind: str = "local") -> bool:
    """Whether there has been an untracked denylist that nobody has emptied since."""
    return any(map(os.path.exists, _denylist_marks(root, home, kind)))


def remember_denylist(root: str, home: str, present: bool, kind: str = "local") -> None:
    for mark in _denylist_marks(root, home, kind):
        with contextlib.suppress(OSError, ScarError):  # a read-only checkout
            if not present:
                os.unlink(mark)
            elif not os.path.exists(mark):
                make_state_folder(os.path.dirname(mark))
                write_atomically(mark, b"")


def _denylist_marks(root: str, home: str, kind: str) -> list[str]:
    """One mark outlasts the clone, and the other the loss of the home."""
    checkout = checkout_of(root)
    folders = [home, checkout.shared] if checkout else [home]
    return [os.path.join(folder, f"had-{kind}-denylist") for folder in folders]
