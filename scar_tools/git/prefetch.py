"""Reading the files of many commits in batches, which is quicker than one request for each."""

import functools
from collections.abc import Callable, Iterator

from scar_tools.git.changes import inside
from scar_tools.git.log import Commit, commits_with_patches
from scar_tools.git.repository import BLOBS_AT_ONCE, Git


def commits_read_ahead(
    git: Git, head: str, count: int, wanted: Callable[[str], bool]
) -> Iterator[Commit]:
    """The last commits that are not merges, oldest first, with their `wanted` files at hand."""
    is_wanted = functools.cache(lambda path: bool(path := inside(git, path)) and wanted(path))
    batch, oids = [], []
    for commit in commits_with_patches(git, head, count):
        batch.append(commit)
        files = (diff for diff in commit.diffs if diff.hunks and diff.mode.startswith("100"))
        oids += [diff.blob for diff in files if is_wanted(diff.path)]
        if len(oids) >= BLOBS_AT_ONCE:
            git.read_ahead(oids[: 3 * BLOBS_AT_ONCE])
            yield from batch
            batch, oids = [], []
    git.read_ahead(oids)
    yield from batch
