"""Reading many past commits quickly, with the files that they changed."""

import functools
import io
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scar_tools.git.changes import CHANGE_FLAGS, inside
from scar_tools.git.diffs import FileDiff, parse_diff
from scar_tools.git.repository import Git, GitError

_BLOBS_AT_ONCE = 100
_SEPARATOR = b"\n\x01"
# The body is indented, so that no line of it can pass for a separator or for part of a patch.
_FORMAT = "--format=%x01%H %as %s%n%w(0,1,1)%b"


class Commit(NamedTuple):
    id: str
    date: str
    subject: str
    reverts: list[str]
    diffs: list[FileDiff]


class History(Git):
    """A repository that fetches the `wanted` files of the next commits together.

    Asking git for one file at a time spends longer waiting for it than reading.
    """

    def __init__(self, git: Git, wanted: Callable[[str], bool]) -> None:
        super().__init__(os.path.join(git.top, git.prefix))
        self._wanted = functools.cache(wanted)
        self._ahead: dict[str, bytes] = {}

    def commits(self, head: str, count: int) -> Iterator[Commit]:
        """The last commits that are not merges, oldest first."""
        batch, oids = [], []
        for commit in _log(self, head, count):
            batch.append(commit)
            oids += [diff.blob for diff in commit.diffs if self._needs(diff)]
            if len(oids) >= _BLOBS_AT_ONCE:
                self._fetch(oids)
                yield from batch
                batch, oids = [], []
        self._fetch(oids)
        yield from batch

    def blob(self, oid: str, limit: int | None = None) -> bytes | None:
        return self._ahead[oid] if oid in self._ahead else super().blob(oid, limit)

    def _needs(self, diff: FileDiff) -> bool:
        path = inside(self, diff.path)
        return bool(path and diff.hunks) and diff.mode.startswith("100") and self._wanted(path)

    def _fetch(self, oids: list[str]) -> None:
        asked = "".join(f"{oid}\n" for oid in oids[: 2 * _BLOBS_AT_ONCE]).encode()
        answer = io.BytesIO(self.run("cat-file", "--batch", "--buffer", input=asked))
        self._ahead = {}
        while header := answer.readline().split():
            if len(header) == 3:  # one that is missing is reported when it is asked for
                self._ahead[header[0].decode()] = answer.read(int(header[2]))
                answer.read(1)


def _log(git: Git, head: str, count: int) -> Iterator[Commit]:
    """Commits are parsed while git is still writing the later ones."""
    order = (f"--max-count={count}", "--no-merges", "--date-order", "--reverse", "--root")
    plain = (_FORMAT, "--encoding=UTF-8", "--no-show-signature", "--no-notes")
    with git.start("log", *order, *plain, *CHANGE_FLAGS, head, "--") as process:
        assert process.stdout and process.stderr
        waiting = bytearray()
        while chunk := process.stdout.read(1 << 16):
            searched = max(len(waiting) - 1, 0)
            waiting += chunk
            if (end := waiting.rfind(_SEPARATOR, searched)) >= 0:
                yield from map(_commit, bytes(waiting[1:end]).split(_SEPARATOR))
                del waiting[: end + 1]
        said = process.stderr.read().decode("utf-8", "replace").strip()
        if process.wait():
            raise GitError(f"git log failed: {said}")
        if waiting:
            yield _commit(bytes(waiting[1:]))


def _commit(entry: bytes) -> Commit:
    message = entry.partition(b"\ndiff --git ")[0].decode("utf-8", "replace")
    name, date, subject = message.partition("\n")[0].split(" ", 2)
    reverts = re.findall(r"This reverts commit ([0-9a-f]{7,64})", message)
    return Commit(name, date, subject, reverts, parse_diff(entry))
