"""Finding a brain's home in the user's data directory, by what its repository is.

Each home has a file that names its repository and the folders that the brain has been in.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from scar_tools.brain.private_state import ALIKE, Checkout, alike_homes
from scar_tools.brain.settings.load import FILE
from scar_tools.brain.settings.tables import FORMAT
from scar_tools.brain.state_moves import join_denylist, merge, movable, move_former_state
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.git.identity import (
    FIRST_COMMIT,
    identity,
    is_same_project,
    is_shallow,
    may_be_same_project,
)
from scar_tools.git.repository import Git
from scar_tools.locks import locked
from scar_tools.text.ids import slug

LABEL = "repository.json"
_LOCK_SECONDS = 60


class Home(NamedTuple):
    folder: Path
    marks: list[str]  # see `identity`
    prefixes: list[str]


def settle(checkout: Checkout) -> str:
    """The brain's home, made if there is none, with the state of earlier releases moved in."""
    if (noted := checkout.noted_home()) and not movable(checkout):
        return noted
    git = Git(checkout.top)
    marks = identity(git)
    data = platformdirs.user_data_path("scar", appauthor=False)
    new = data / f"{slug(os.path.basename(checkout.top))[:40]}-{os.urandom(4).hex()}"
    try:
        data.mkdir(0o700, parents=True, exist_ok=True)
        with locked(str(data / "homes.lock"), _LOCK_SECONDS):
            return _settle(checkout, git, marks, new)
    except (OSError, _Unwritable) as error:
        own, _ = _find(checkout, git, marks, data)
        return _in_place(checkout, own[0].folder if own else new, error)


class _Unwritable(ScarError):
    """Raised in place of any failure to write, which a command that only reads can outlast."""


def _settle(checkout: Checkout, git: Git, marks: list[str], new: Path) -> str:
    own, unsure = _find(checkout, git, marks, new.parent)
    home = own[0].folder if own else new
    stored = {
        "format": FORMAT,
        "marks": sorted({*marks, *(mark for each in own for mark in each.marks)}),
        "prefixes": sorted({checkout.prefix, *(path for each in own for path in each.prefixes)}),
    }
    settled = is_shallow(git.top) or any(mark.startswith(FIRST_COMMIT) for mark in marks)
    try:
        for other in unsure:
            for name in () if own else ("denylist.txt", "named-denylists.txt"):
                join_denylist(other.folder / name, home / name)
            _link(home, other.folder)
            _link(other.folder, home)
        write_atomically(str(home / LABEL), json.dumps(stored, indent=2).encode())
        checkout.note_home(str(home), settled=settled)
        for other in own[1:]:
            merge(other.folder, home, keep={other.folder / LABEL})
            (other.folder / LABEL).unlink()
            other.folder.rmdir()
        move_former_state(checkout, home)
    except ScarError as error:
        raise _Unwritable(error.problem) from None
    return str(home)


def _link(home: Path, other: Path) -> None:
    """A name that is listed in the other home later must count in this one too."""
    names = {other.name, *map(os.path.basename, alike_homes(str(home)))}
    write_atomically(str(home / ALIKE), "".join(f"{name}\n" for name in sorted(names)).encode())


def _find(
    checkout: Checkout, git: Git, marks: list[str], data: Path
) -> tuple[list[Home], list[Home]]:
    """This brain's homes, and those that may be its, whose denylists count for it too.

    Two clones have a home each if they were used before they had a commit or a remote in common.
    """
    noted = list(filter(Path.is_dir, map(Path, checkout.noted()["homes"])))[:1]
    beside = sorted(label.parent for label in data.glob(f"*/{LABEL}") if label.parent not in noted)
    alike = [home for home in map(_read, beside) if may_be_same_project(marks, home.marks)]
    related = [home for home in alike if is_same_project(marks, home.marks)]
    own = [*map(_read, noted), *(home for home in related if checkout.prefix in home.prefixes)]
    unsure = [home for home in alike if home not in related]
    if own:
        return own, unsure
    left = [home for home in related if not any(_has_brain(git, path) for path in home.prefixes)]
    return (left, unsure) if len(left) == 1 else ([], left + unsure)


def _has_brain(git: Git, prefix: str) -> bool:
    path = f"{prefix}/{FILE}".removeprefix("./")
    return os.path.lexists(os.path.join(git.top, path)) or bool(git.staged([path], conflicts=True))


def _read(folder: Path) -> Home:
    try:
        stored = json.loads((folder / LABEL).read_bytes())
        if stored["format"] > FORMAT:
            raise ScarError(f"{folder} has a newer format than this Scar reads", "upgrade Scar")
        return Home(folder, list(stored["marks"]), list(stored["prefixes"]))
    except FileNotFoundError:
        return Home(folder, [], [])
    except (OSError, ValueError, LookupError, TypeError) as error:
        fix = "mend it, or delete it and run Scar in a clone that has used that folder"
        raise ScarError(f"could not read {folder / LABEL}: {error}", fix) from None


def _in_place(checkout: Checkout, home: Path, error: Exception) -> str:
    """Where to read if nothing can be moved: the one folder that has any state."""
    folders = [*map(Path, movable(checkout)), home]
    used = [f for f in folders if not f.is_symlink() and any(p.name != LABEL for p in f.glob("*"))]
    if len(used) > 1:
        problem = f"could not move the private state in {used[0]} to {home}: {error}"
        raise ScarError(problem, "make both writable, and run this again")
    return str(used[0] if used else home)
