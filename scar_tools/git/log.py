"""Reading `git log`. Commits are parsed while git is still writing the later ones."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scar_tools.git.changes import CHANGE_FLAGS
from scar_tools.git.diffs import FileDiff, parse_diff, unquote
from scar_tools.git.gitpython import Command
from scar_tools.git.repository import Git

_SEPARATOR = b"\n\x01"
# The message is indented, so that none of its lines can look like a separator, a file or a patch.
_FORMAT = "--format=%x01%H %at %ct %as %P%n %s%n%w(0,1,1)%B"
# These override every setting that adds to a log or takes from it.
_PLAIN = ("--root", "--encoding=UTF-8", "--no-show-signature", "--no-notes", "--no-color")
_FILES = ("--raw", "--no-abbrev", "--no-renames")


class BlobChange(NamedTuple):
    """One file in one commit, with its blob ids. A side that does not exist has an id of zeros."""

    path: str
    before: str
    after: str


class Commit(NamedTuple):
    id: str
    authored: int  # seconds since 1970
    committed: int
    date: str  # the day it was authored, in the author's time zone
    is_merge: bool
    title: str  # the message's first paragraph on one line, as git shows it
    subject: str  # the message's first line
    body: str
    changes: list[BlobChange]  # empty if it was read with patches
    diffs: list[FileDiff]  # empty unless it was read with patches

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


def commits_since(git: Git, time: int) -> Iterator[Commit]:
    """HEAD's commits from `time` on, newest first. git starts before the first is asked for."""
    limit = [f"--max-age={time}"] if time > 0 else []
    return _log(git, *_FILES, "--date-order", *limit, "HEAD", "--")


def commits_by_id(git: Git, ids: Iterable[str]) -> Iterator[Commit]:
    """The commits with these ids. An id that the repository lacks is skipped."""
    wanted = "".join(f"{id}\n" for id in ids).encode()
    options = ("--no-walk", "--ignore-missing", "--stdin")
    return _log(git, *_FILES, *options, stdin=wanted) if wanted else iter(())


def commits_with_patches(git: Git, head: str, count: int) -> Iterator[Commit]:
    """The last `count` commits up to `head` that are not merges, oldest first."""
    order = (f"--max-count={count}", "--no-merges", "--date-order", "--reverse")
    return _log(git, *order, *CHANGE_FLAGS, head, "--")


def count_commits(git: Git, head: str, since: str = "") -> int:
    """How many commits up to `head` are not merges. With `since`, only from that day on."""
    limit = [f"--since={since}T00:00:00+14:00"] if since else []
    return int(Command(git, "rev-list", "--count", "--no-merges", *limit, head, "--").text())


def commit_before(git: Git, head: str, count: int) -> str:
    """The newest commit before the last `count` that are not merges; empty if there is none."""
    order = ("--no-merges", "--date-order", f"--skip={count}", "--max-count=1")
    return Command(git, "rev-list", *order, head, "--").text().strip()


def messages(git: Git, head: str, excluded: Iterable[str], count: int) -> list[str]:
    """The messages of the last `count` commits that only `head` has, merges aside."""
    commits = _log(git, f"--max-count={count}", "--no-merges", head, "--not", *excluded, "--")
    return [f"{commit.subject}\n{commit.body}" for commit in commits]


def _log(git: Git, *args: str, stdin: bytes = b"") -> Iterator[Commit]:
    command = Command(git, "log", _FORMAT, *_PLAIN, *args, stdin=stdin)
    return map(_commit, _entries(command.chunks()))


def _entries(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The log's text for each commit."""
    pending = bytearray()
    for chunk in chunks:
        searched = max(len(pending) - 1, 0)
        pending += chunk
        if (end := pending.rfind(_SEPARATOR, searched)) >= 0:
            yield from bytes(pending[1:end]).split(_SEPARATOR)
            del pending[: end + 1]
    if pending:
        yield bytes(pending[1:])


def _commit(entry: bytes) -> Commit:
    start, has_patch, _ = entry.partition(b"\ndiff --git ")
    text, *files = start.decode("utf-8", "replace").split("\n:")
    header, title, message = f"{text}\n".split("\n", 2)
    id, authored, committed, date, *parents = header.split(" ")
    message = message.replace("\n ", "\n").replace("\r\n", "\n")
    subject, _, body = message.strip().partition("\n")
    return Commit(
        id,
        int(authored or 0),
        int(committed or 0),
        date,
        len(parents) > 1,
        title[1:],
        subject.strip(),
        body.strip(),
        list(map(_blob_change, files)),
        parse_diff(entry) if has_patch else [],
    )


def _blob_change(line: str) -> BlobChange:
    """From a line of `--raw`: two modes, two ids, a status, a tab and the path."""
    fields, _, path = line.rstrip("\n").partition("\t")
    _, _, before, after, _ = fields.split(" ")
    if path.startswith('"'):
        path = unquote(path.encode()).decode("utf-8", "replace")
    return BlobChange(path, before, after)
