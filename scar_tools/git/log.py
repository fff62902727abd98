"""The one reader of `git log`. Commits are parsed while git is still writing the later ones."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from scar_tools.git.diffs import CHANGE_FLAGS, FileDiff, parse_diff, unquote
from scar_tools.git.gitpython import GitProcess
from scar_tools.git.repository import Git

_SEPARATOR = b"\n\x01"
# The message is indented, so that none of its lines can look like a separator, a file or a patch.
_FORMAT = "--format=%x01%H %at %ct %as %P%n %an%n %ae %at%n %s%n%w(0,1,1)%B"
# These override every setting that adds to a log or takes from it.
_PLAIN = (
    *("--root", "--encoding=UTF-8", "--no-show-signature", "--no-notes", "--no-color"),
    *("--no-follow", "--no-relative", "--no-abbrev"),
)
FILES = ("--raw", "--no-renames")  # with these flags, a log fills in `Commit.changes`


class BlobChange(NamedTuple):
    """One file in one commit, with its blob ids. A side that does not exist has an id of zeros."""

    path: str
    before: str
    after: str
    mode: str  # after the commit
    old_path: str  # the same as `path`, unless the log was asked to find renames
    old_mode: str


class Commit(NamedTuple):
    id: str
    parents: list[str]
    author: str  # the name
    authorship: str  # the author's address and time, which a rebase keeps
    authored: int  # seconds since 1970
    committed: int
    date: str  # the day it was authored, in the author's time zone
    message: str
    title: str  # the message's first paragraph on one line, as git shows it
    subject: str  # the message's first line
    body: str
    changes: list[BlobChange]  # empty unless it was read with `--raw`
    diffs: list[FileDiff]  # empty unless it was read with patches

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


def log(git: Git, *args: str, stdin: bytes = b"") -> Iterator[Commit]:
    """`git log` with these arguments. git starts before the first commit is asked for."""
    process = GitProcess(git, "log", _FORMAT, *_PLAIN, *args, stdin=stdin)
    return map(_commit, _entries(process.chunks()))


def short_log(git: Git, *args: str) -> Iterator[Commit]:
    """`log` for a few commits. It reads them at once, and saves the time of importing GitPython."""
    return map(_commit, _entries(iter([git.run("log", _FORMAT, *_PLAIN, *args)])))


def commits_since(git: Git, time: int) -> Iterator[Commit]:
    """HEAD's commits from `time` on, newest first."""
    limit = [f"--max-age={time}"] if time > 0 else []
    return log(git, *FILES, "--date-order", *limit, "HEAD", "--")


def commits_by_id(git: Git, ids: Iterable[str], flags: Iterable[str] = FILES) -> Iterator[Commit]:
    """The commits with these ids. An id that the repository lacks is skipped."""
    wanted = "".join(f"{id}^{{commit}}\n" for id in ids).encode()
    options = ("--no-walk", "--ignore-missing", "--stdin")
    return log(git, *flags, *options, stdin=wanted) if wanted else iter(())


def named_commits(git: Git, names: Collection[str]) -> dict[str, Commit]:
    """The commit for each of `names` that is an id, whole or shortened."""
    ids = [name for name in names if re.fullmatch("[0-9a-f]{7,64}", name)]
    found = {commit.id[:7]: commit for commit in commits_by_id(git, ids, ())}
    return {id: commit for id in ids if (commit := found.get(id[:7])) and commit.id.startswith(id)}


def pull_requests(git: Git) -> dict[str, str]:
    """The id of the commit that brought in each pull request, by its number."""
    merged = re.compile(r"Merge pull request #(\d+) .*|.*\(#(\d+)\)")
    found = ((merged.fullmatch(commit.title), commit.id) for commit in log(git, "HEAD", "--"))
    return {match[1] or match[2]: id for match, id in found if match}


def last_commits(
    git: Git, head: str, count: int, flags: Iterable[str] = CHANGE_FLAGS
) -> Iterator[Commit]:
    """The last `count` commits up to `head` that are not merges, oldest first."""
    order = (f"--max-count={count}", "--no-merges", "--date-order", "--reverse")
    return log(git, *order, *flags, head, "--")


def latest_ids(git: Git, count: int) -> list[str]:
    """The ids of HEAD's last commits that are not merges, newest first."""
    return git.text("rev-list", f"--max-count={count}", "--no-merges", "HEAD", "--").split()


def patch_of(git: Git, id: str, without: str | None) -> Iterator[Commit]:
    """That commit, unless it changes only the folder `without`."""
    paths = [f":(exclude,literal){without}"] if without else []
    return short_log(git, *CHANGE_FLAGS, "--no-walk", id, "--", *paths)


def patches_since(git: Git, head: str, excluded: Iterable[str]) -> Iterator[Commit]:
    """The commits that only `head` has, merges aside, oldest first."""
    order = ("--no-merges", "--date-order", "--reverse")
    return log(git, *order, *CHANGE_FLAGS, head, "--not", *excluded, "--")


def patches_before(
    git: Git, commits: Collection[Commit], time: int, paths: Iterable[str]
) -> Iterator[Commit]:
    """The other ancestors of `commits`, back to `time`, with their patches of `paths` alone."""
    known = {commit.id for commit in commits}
    starts = {parent for commit in commits for parent in commit.parents} - known
    names = (f":(literal){path}" for path in paths if "\n" not in path)
    wanted = os.fsencode("".join(f"{line}\n" for line in (*starts, "--", *names)))
    options = ("--no-merges", "--full-history", f"--max-age={max(time, 0)}", "--stdin")
    found = log(git, *CHANGE_FLAGS, *options, stdin=wanted) if starts else ()
    return (commit for commit in found if commit.id not in known)


def count_commits(git: Git, head: str, since: str = "") -> int:
    """How many commits up to `head` are not merges. With `since`, only from that day on."""
    limit = [f"--since={since}T00:00:00+14:00"] if since else []
    return int(GitProcess(git, "rev-list", "--count", "--no-merges", *limit, head, "--").text())


def commit_before(git: Git, head: str, count: int) -> str:
    """The newest commit before the last `count` that are not merges; empty if there is none."""
    order = ("--no-merges", "--date-order", f"--skip={count}", "--max-count=1")
    return GitProcess(git, "rev-list", *order, head, "--").text().strip()


def messages(git: Git, head: str, excluded: Iterable[str], count: int) -> list[str]:
    """The messages of the last `count` commits that only `head` has, merges aside."""
    commits = log(git, f"--max-count={count}", "--no-merges", head, "--not", *excluded, "--")
    return [f"{commit.subject}\n{commit.body}" for commit in commits]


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
    header, author, authorship, title, message = f"{text}\n".split("\n", 4)
    id, authored, committed, date, parents = header.split(" ", 4)
    message = message.replace("\n ", "\n").replace("\r\n", "\n").strip()
    subject, _, body = message.partition("\n")
    return Commit(
        id,
        parents.split(),
        author[1:],
        authorship[1:],
        int(authored or 0),
        int(committed or 0),
        date,
        message,
        title[1:],
        subject.strip(),
        body.strip(),
        list(map(_blob_change, files)),
        parse_diff(entry) if has_patch else [],
    )


def _blob_change(line: str) -> BlobChange:
    """From a line of `--raw`: two modes, two ids, a status, and one or two paths after tabs."""
    fields, *paths = line.rstrip("\n").split("\t")
    old_mode, mode, before, after, _ = fields.split(" ")
    if '"' in line:
        paths = [unquote(path.encode()).decode("utf-8", "replace") for path in paths]
    return BlobChange(paths[-1], before, after, mode, paths[0], old_mode)
