"""Reading one commit as a fix: its message, its patch, and who wrote the lines that it removed."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.git.commits import UNSHALLOW, is_shallow
from scar_tools.git.diffs import CHANGE_FLAGS, FileDiff, parse_diff
from scar_tools.git.file_history import blamed_lines
from scar_tools.git.gitpython import GitProcess
from scar_tools.git.log import Commit, log
from scar_tools.git.repository import Git, GitError


class FileStat(NamedTuple):
    path: str
    old_path: str
    lines: int  # added and removed; 0 for a binary file or a pure rename


def read_commit(git: Git, revision: str) -> Commit:
    """The commit that `revision` names. Raises ScarError if its change cannot be known."""
    if not (id := git.commit(revision)).isalnum():  # a range gives several lines
        fix = UNSHALLOW if is_shallow(git) else "name one commit, as `git log --oneline` shows it"
        raise ScarError(f"git knows no commit `{revision}`", fix)
    (commit,) = log(git, "--max-count=1", id, "--")
    if _is_cut_off(git, commit):
        raise ScarError(f"this shallow clone lacks the code before `{revision}`", UNSHALLOW)
    return commit


def merged_commits(git: Git, merge: Commit) -> list[Commit]:
    """The commits that a merge brought in, oldest first, without other merges."""
    return list(log(git, "--no-merges", "--reverse", f"{merge.parents[0]}..{merge.id}", "--"))


def commits_before(git: Git, commit: Commit, count: int) -> list[Commit]:
    return list(log(git, "--first-parent", "--skip=1", f"--max-count={count}", commit.id, "--"))


def changed_files(git: Git, commit: Commit) -> list[FileStat]:
    """The files that differ from the first parent."""
    output = b"".join(_diff(git, commit, "--numstat", "-z", "--find-renames").chunks())
    rows = re.findall(r"([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0", os.fsdecode(output))
    return [
        FileStat(path, old or path, 0 if added == "-" else int(added) + int(removed))
        for added, removed, old, path in rows
    ]


def patches(git: Git, commit: Commit, files: Iterable[FileStat], context: int) -> list[FileDiff]:
    """The diffs of these files against the first parent, with `context` unchanged lines."""
    paths = sorted({f":(literal){path}" for file in files for path in file[:2]})
    if not paths:
        return []
    flags = (*CHANGE_FLAGS, f"--unified={context}", "--diff-algorithm=myers")
    return parse_diff(b"".join(_diff(git, commit, *flags, paths=paths).chunks()))


def with_patches(git: Git, ids: list[str], context: int) -> list[tuple[Commit, list[FileDiff]]]:
    """Several commits, each with its diffs against its first parent, in two runs of git."""
    commits = [commit for commit in log(git, "--no-walk", *ids, "--") if commit.parents]
    pairs = "".join(f"{commit.id} {commit.parents[0]}\n" for commit in commits).encode()
    flags = (*CHANGE_FLAGS, f"--unified={context}", "--diff-algorithm=myers")
    output = b"".join(GitProcess(git, "diff-tree", "-r", "--stdin", *flags, stdin=pairs).chunks())
    parts = re.split(rb"\n([0-9a-f]{40,64})(?=\n)", b"\n" + output)
    patch = dict(zip(parts[1::2], parts[2::2], strict=True))
    return [(c, parse_diff(patch.get(c.id.encode(), b"").strip(b"\n") + b"\n")) for c in commits]


def introduced_by(git: Git, commit: Commit, removed: dict[str, list[int]]) -> Commit | None:
    """The commit that wrote most of the `removed` lines, given by path. None if it is unknown."""
    authors: Counter[str] = Counter()
    for path, numbers in removed.items():
        try:
            authors.update(id for id, _ in blamed_lines(git, commit.parents[0], path, numbers))
        except GitError:  # a partial clone lacks the earlier versions
            continue
    if not authors:
        return None
    (found,) = log(git, "--max-count=1", max(authors, key=authors.__getitem__), "--")
    return None if _is_cut_off(git, found) else found


def _diff(git: Git, commit: Commit, *flags: str, paths: Iterable[str] = ()) -> GitProcess:
    sides = (*commit.parents[:1], commit.id)
    return GitProcess(
        git, "diff-tree", "-r", "--root", "--no-commit-id", *flags, *sides, "--", *paths
    )


def _is_cut_off(git: Git, commit: Commit) -> bool:
    """Whether a shallow clone shows it as a first commit, which would have written every line."""
    if commit.parents:
        return False
    return b"\nparent " in git.run("cat-file", "commit", commit.id).partition(b"\n\n")[0]
