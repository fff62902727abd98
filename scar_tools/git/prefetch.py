"""Reading the files of many commits in batches, which is quicker than one request for each."""

import functools
import io
import os
from collections.abc import Callable, Iterator

from scar_tools.git.changes import inside
from scar_tools.git.diffs import FileDiff
from scar_tools.git.log import Commit, commits_with_patches
from scar_tools.git.repository import Git

_BLOBS_AT_ONCE = 100


class PrefetchingGit(Git):
    """A repository that reads ahead the changed files whose paths are `wanted`."""

    def __init__(self, git: Git, wanted: Callable[[str], bool]) -> None:
        super().__init__(os.path.join(git.top, git.prefix))
        self._wanted = functools.cache(wanted)
        self._prefetched: dict[str, bytes] = {}

    def commits(self, head: str, count: int) -> Iterator[Commit]:
        """The last commits that are not merges, oldest first."""
        batch, oids = [], []
        for commit in commits_with_patches(self, head, count):
            batch.append(commit)
            oids += [diff.blob for diff in commit.diffs if self._needs(diff)]
            if len(oids) >= _BLOBS_AT_ONCE:
                self._fetch(oids)
                yield from batch
                batch, oids = [], []
        self._fetch(oids)
        yield from batch

    def blob(self, oid: str, limit: int | None = None) -> bytes | None:
        return self._prefetched[oid] if oid in self._prefetched else super().blob(oid, limit)

    def _needs(self, diff: FileDiff) -> bool:
        path = inside(self, diff.path)
        return bool(path and diff.hunks) and diff.mode.startswith("100") and self._wanted(path)

    def _fetch(self, oids: list[str]) -> None:
        asked = "".join(f"{oid}\n" for oid in oids[: 2 * _BLOBS_AT_ONCE]).encode()
        answer = io.BytesIO(self.run("cat-file", "--batch", "--buffer", input=asked))
        self._prefetched = {}
        while header := answer.readline().split():
            if len(header) == 3:  # one that is missing is reported when it is asked for
                self._prefetched[header[0].decode()] = answer.read(int(header[2]))
                answer.read(1)
