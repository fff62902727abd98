"""Reading the files of many commits in batches, which is quicker than one request for each."""

import functools
from collections.abc import Callable, Iterator

from scar_tools.git.changes import inside
from scar_tools.git.diffs import FileDiff
from scar_tools.git.log import BlobChange, Commit, last_commits
from scar_tools.git.repository import BLOBS_AT_ONCE, Git


def commits_read_ahead(
    git: Git, head: str, count: int, wanted: Callable[[str], bool]
) -> Iterator[Commit]:
    """The last commits that are not merges, oldest first, with their `wanted` files at hand.

    Their `diffs` are those of the wanted files, and have no hunks, which git is slow to make.
    """
    is_wanted = functools.cache(lambda path: bool(path := inside(git, path)) and wanted(path))
    batch, oids = [], []
    for commit in last_commits(git, head, count, ("--raw", "--find-renames", "-l0")):
        changes = (c for c in commit.changes if is_wanted(c.path) or is_wanted(c.old_path))
        batch.append(commit._replace(diffs=(diffs := [*map(_without_hunks, changes)])))
        oids += [diff.blob for diff in diffs if diff.blob != diff.old_blob and diff.path]
        if len(oids) >= BLOBS_AT_ONCE:
            git.read_ahead(oids[: 3 * BLOBS_AT_ONCE])
            yield from batch
            batch, oids = [], []
    git.read_ahead(oids)
    yield from batch


def _without_hunks(change: BlobChange) -> FileDiff:
    """A link or a submodule counts as no file."""
    path, blob = (change.path, change.after) if change.mode[:3] == "100" else ("", "")
    old, old_blob = (change.old_path, change.before) if change.old_mode[:3] == "100" else ("", "")
    return FileDiff(path, old, blob, old_blob, change.mode if path else change.old_mode, False, b"")
