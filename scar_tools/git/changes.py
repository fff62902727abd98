"""What the index or a commit adds to a repository. Something is added only if no parent has it."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from scar_tools.git.commits import CommitRange, with_parents
from scar_tools.git.diffs import CHANGE_FLAGS, PATCH_FLAGS, FileDiff, parse_diff
from scar_tools.git.repository import Git

INDEX = "index"
WORK = "work"

# git then gives a large file as binary, which is read only if something applies to it.
_LARGEST_PATCH = 4 << 20
_NO_HUGE_PATCH = ("-c", f"core.bigFileThreshold={_LARGEST_PATCH}")
_BATCH = 200  # commits whose patches are held at once


class StagedChange:
    """What `head` (a commit, INDEX or WORK) changes. Its diffs are read once, on first use."""

    def __init__(self, git: Git, parents: Sequence[str], head: str) -> None:
        self.git = git
        self.parents = list(parents)
        self.head = head

    @cached_property
    def diffs(self) -> list[list[FileDiff]]:
        """The changed files against each parent. A first commit has one list too."""
        return [changed_files(self.git, parent, self.head) for parent in self.parents or [""]]

    def under(self, git: Git) -> "StagedChange":
        """The same change, for code that starts at another folder of the repository."""
        change = StagedChange(git, self.parents, self.head)
        vars(change).update(vars(self), git=git)
        return change

    @cached_property
    def paths(self) -> set[str]:
        """The files that `head` has, and that differ from any parent."""
        return {diff.path for diffs in self.diffs for diff in diffs if diff.path}


class Addition(NamedTuple):
    """One changed file, as a diff against each parent."""

    path: str
    diffs: list[FileDiff]

    @property
    def new_path(self) -> bool:
        return all(diff.old_path != self.path for diff in self.diffs)

    def lines(self) -> dict[int, str] | None:
        """Added lines by number, or None if the patch is large or does not show UTF-8 text."""
        if any(diff.binary or len(diff.hunks) > _LARGEST_PATCH for diff in self.diffs):
            return None
        first, *others = (diff.added() for diff in self.diffs)
        added = first
        for other in others:
            added = {number: line for number, line in added.items() if number in other}
        text = "".join(added.values())
        return None if "\ufffd" in text or "\0" in text else added


def staged_additions(git: Git) -> list[Addition]:
    diff = (*_NO_HUGE_PATCH, "diff", "--cached", "--ignore-submodules=none", *PATCH_FLAGS)
    parents = git.parents()
    if len(parents) < 2:
        return _in_all([git.run(*diff)])
    return _in_all([git.run(*diff, parent, "--") for parent in parents])


def committed_additions(git: Git, commits: CommitRange) -> Iterator[tuple[str, list[Addition]]]:
    """Each commit's id, oldest first, with what it adds."""
    from concurrent.futures import ThreadPoolExecutor

    rows = with_parents(git, commits)
    batches = [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
    with ThreadPoolExecutor(1) as pool:  # git makes the next batch's patches while these are read
        coming = pool.submit(_patches, git, batches[0]) if batches else None
        for batch, following in itertools.zip_longest(batches, batches[1:]):
            patches = iter(coming.result() if coming else ())
            coming = pool.submit(_patches, git, following) if following else None
            for commit, *parents in batch:
                yield commit, _in_all([next(patches) for _ in parents or [""]])


def _patches(git: Git, rows: list[list[str]]) -> list[bytes]:
    """A patch for each parent of each commit, given as its id and then its parents' ids."""
    pairs = [f"{row[0]} {parent}".strip() for row in rows for parent in row[1:] or [""]]
    command = (*_NO_HUGE_PATCH, "diff-tree", "--stdin", "--always", "--root", "-r", *PATCH_FLAGS)
    output = git.run(*command, input="\n".join([*pairs, ""]).encode())
    # Each patch follows a line with its commit's id; a line of content has a prefix.
    return re.split(rb"\n[0-9a-f]{40,64}(?=\n)", b"\n" + output)[1:]


def _in_all(patches: list[bytes]) -> list[Addition]:
    """The files that every one of the patches changes."""
    first, *others = ({d.path: d for d in parse_diff(patch) if d.path} for patch in patches)
    return [
        Addition(path, [diff, *(other[path] for other in others)])
        for path, diff in first.items()
        if all(path in other for other in others)
    ]


def changed_paths(git: Git, parent: str, commit: str, under: Iterable[str]) -> set[str]:
    """The paths `under` these that differ between `parent` and `commit`; the index, if empty."""
    compare = ("diff-tree", "-r", parent, commit) if commit else ("diff-index", "--cached", parent)
    return set(git.names("--literal-pathspecs", *compare, "-z", "--name-only", "--", *under))


def changed_files(git: Git, parent: str, head: str) -> list[FileDiff]:
    """The diffs from `parent` (empty before a first commit) to a commit, INDEX or WORK."""
    sides = {INDEX: ("--cached", parent), WORK: (parent,)}.get(head, (parent, head))
    return parse_diff(git.run(*_NO_HUGE_PATCH, "diff", *CHANGE_FLAGS, *filter(None, sides), "--"))


def unstaged_paths(git: Git) -> set[str]:
    """The tracked files whose working copy differs from the index."""
    return set(git.names("--no-optional-locks", "diff", "-z", "--name-only", "--no-relative"))


def inside(git: Git, path: str) -> str:
    """`path` relative to `git.prefix`, or an empty string if it is outside that folder."""
    return path.removeprefix(git.prefix) if path.startswith(git.prefix) else ""
