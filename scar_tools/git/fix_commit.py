"""Reading one commit as a fix: its message, its patch, and who wrote the lines that it removed."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.git.changes import CHANGE_FLAGS
from scar_tools.git.commits import UNSHALLOW, is_shallow
from scar_tools.git.diffs import FileDiff, parse_diff
from scar_tools.git.gitpython import Command
from scar_tools.git.repository import Git, GitError

_FORMAT = "--format=%H%n%P%n%ae %at%n%as%n%B"
_PLAIN = ("--encoding=UTF-8", "--no-show-signature", "--no-notes", "--no-color")


class CommitHeader(NamedTuple):
    id: str
    parents: list[str]
    authorship: str  # the author's address and time, which a rebase keeps
    date: str
    message: str


class FileStat(NamedTuple):
    path: str
    old_path: str
    lines: int  # added and removed; 0 for a binary file or a pure rename


def read_header(git: Git, revision: str) -> CommitHeader:
    """The commit that `revision` names. Raises ScarError if its change cannot be known."""
    if not (id := git.commit(revision)).isalnum():  # a range gives several lines
        fix = UNSHALLOW if is_shallow(git) else "name one commit, as `git log --oneline` shows it"
        raise ScarError(f"git knows no commit `{revision}`", fix)
    header = _headers(git, "--max-count=1", id)[0]
    if _is_cut_off(git, header):
        raise ScarError(f"this shallow clone lacks the code before `{revision}`", UNSHALLOW)
    return header


def merged_commits(git: Git, merge: CommitHeader) -> list[CommitHeader]:
    """The commits that a merge brought in, oldest first, without other merges."""
    return _headers(git, "--no-merges", "--reverse", f"{merge.parents[0]}..{merge.id}")


def commits_before(git: Git, commit: CommitHeader, count: int) -> list[CommitHeader]:
    return _headers(git, "--first-parent", "--skip=1", f"--max-count={count}", commit.id)


def changed_files(git: Git, commit: CommitHeader) -> list[FileStat]:
    """The files that differ from the first parent."""
    output = b"".join(_diff(git, commit, "--numstat", "-z", "--find-renames").chunks())
    rows = re.findall(r"([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0", os.fsdecode(output))
    return [
        FileStat(path, old or path, 0 if added == "-" else int(added) + int(removed))
        for added, removed, old, path in rows
    ]


def patches(
    git: Git, commit: CommitHeader, files: Iterable[FileStat], context: int
) -> list[FileDiff]:
    """The diffs of these files against the first parent, with `context` unchanged lines."""
    paths = sorted({f":(literal){path}" for file in files for path in file[:2]})
    if not paths:
        return []
    flags = (*CHANGE_FLAGS, f"--unified={context}", "--diff-algorithm=myers")
    return parse_diff(b"".join(_diff(git, commit, *flags, paths=paths).chunks()))


def with_patches(
    git: Git, ids: list[str], context: int
) -> list[tuple[CommitHeader, list[FileDiff]]]:
    """Several commits, each with its diffs against its first parent, in two runs of git."""
    headers = [header for header in _headers(git, "--no-walk", *ids) if header.parents]
    pairs = "".join(f"{header.id} {header.parents[0]}\n" for header in headers).encode()
    flags = (*CHANGE_FLAGS, f"--unified={context}", "--diff-algorithm=myers")
    output = b"".join(Command(git, "diff-tree", "-r", "--stdin", *flags, stdin=pairs).chunks())
    parts = re.split(rb"\n([0-9a-f]{40,64})(?=\n)", b"\n" + output)
    patch = dict(zip(parts[1::2], parts[2::2], strict=True))
    return [(h, parse_diff(patch.get(h.id.encode(), b"").strip(b"\n") + b"\n")) for h in headers]


def introduced_by(
    git: Git, commit: CommitHeader, removed: dict[str, list[int]]
) -> CommitHeader | None:
    """The commit that wrote most of the `removed` lines, given by path. None if it is unknown."""
    authors: Counter[str] = Counter()
    for path, numbers in removed.items():
        ranges = [f"-L{number},{number}" for number in numbers]
        options = ("--line-porcelain", "-w", "--no-textconv", "--ignore-revs-file=")
        try:
            blamed = Command(git, "blame", *options, *ranges, commit.parents[0], "--", path).text()
        except GitError:  # a partial clone lacks the earlier versions
            continue
        authors.update(re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+", blamed))
    id = max(authors, key=authors.__getitem__, default="")
    found = _headers(git, "--max-count=1", id)[0] if id else None
    return None if found and _is_cut_off(git, found) else found


def _diff(git: Git, commit: CommitHeader, *flags: str, paths: Iterable[str] = ()) -> Command:
    sides = (*commit.parents[:1], commit.id)
    return Command(git, "diff-tree", "-r", "--root", "--no-commit-id", *flags, *sides, "--", *paths)


def _headers(git: Git, *args: str) -> list[CommitHeader]:
    output = b"".join(Command(git, "log", "-z", _FORMAT, *_PLAIN, *args, "--").chunks())
    rows = (entry.split("\n", 4) for entry in output.decode("utf-8", "replace").split("\0")[:-1])
    return [
        CommitHeader(id, parents.split(), authorship, date, message.replace("\r\n", "\n").strip())
        for id, parents, authorship, date, message in rows
    ]


def _is_cut_off(git: Git, commit: CommitHeader) -> bool:
    """Whether a shallow clone shows it as a first commit, which would have written every line."""
    if commit.parents:
        return False
    return b"\nparent " in git.run("cat-file", "commit", commit.id).partition(b"\n\n")[0]
