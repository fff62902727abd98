"""What a hook manager asks to have judged: the staged change, a range of commits, or files.

pre-commit and prek give a range in two variables. Otherwise they give only file names, and do not
say whether those are the staged files, all files, or the ones after `--files`.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from scar_tools.brain.settings.load import FILE
from scar_tools.errors import ScarError
from scar_tools.git.changes import INDEX, StagedChange, unstaged_paths
from scar_tools.git.repository import Git


class Request(NamedTuple):
    """Paths start at the top of the repository."""

    change: StagedChange | None  # None: judge `files` whole, as they are on disk
    files: frozenset[str] | None = None  # None: all that the change holds


def in_commit() -> bool:
    """Whether git is running its hook. It then names the index."""
    return "GIT_INDEX_FILE" in os.environ


def run_by_hand() -> bool:
    """Whether this is `pre-commit run` or `prek run`, outside any commit."""
    return "PRE_COMMIT" in os.environ and not in_commit()


def from_top(git: Git, names: Sequence[str]) -> frozenset[str]:
    """Names that start at the current folder, as git would give them."""
    here = os.path.realpath(os.curdir)
    paths = (os.path.relpath(os.path.join(here, name), git.top) for name in names)
    return frozenset(path.replace(os.sep, "/") for path in paths)


def read_request(git: Git, files: frozenset[str] | None) -> Request:
    """The request behind the names that the hook was given. None: its entry passes no names."""
    start, end = (os.environ.get(f"PRE_COMMIT_{side}_REF") for side in ("FROM", "TO"))
    if start and end and not in_commit():
        from scar_tools.git.commits import range_ends

        return Request(StagedChange(git, *range_ends(git, start, end)))
    staged = StagedChange(git, git.parents(), INDEX)
    if files is None and not any(staged.diffs):  # it may be `--all-files`, which must not pass
        raise ScarError(
            "nothing is staged, and this hook entry passes no file names",
            "run `scar uninstall`, then `scar init`",
        )
    if not files:
        return Request(staged)
    if in_commit():  # `exclude` narrows the names, and must not let a leak into the commit
        settings = {path for path in files if path.rpartition("/")[2] == FILE}
        all_files = settings and not settings <= staged.paths  # a script ran `--all-files`
        return Request(None, files) if all_files else Request(staged)
    if not files <= staged.paths or files & unstaged_paths(git):
        return Request(None, files)
    return Request(staged, None if files == staged.paths else files)
