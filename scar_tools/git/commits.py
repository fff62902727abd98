"""Questions about commits and how they are related."""

from collections.abc import Sequence
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.git.gitpython import GitProcess
from scar_tools.git.repository import Git

UNSHALLOW = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"


class CommitRange(NamedTuple):
    """The commits that `tip` has, and that no commit in `excluded` has."""

    tip: str
    excluded: Sequence[str] = ()
    remote: str | None = None  # also exclude what this remote has; any remote, if it is empty

    def arguments(self) -> list[str]:
        named = f"--remotes={self.remote}" if self.remote else "--remotes"
        return [self.tip, "--not", *([] if self.remote is None else [named]), *self.excluded, "--"]


def with_parents(git: Git, commits: CommitRange) -> list[list[str]]:
    """For each commit, oldest first: its id, then its parents' ids."""
    listed = GitProcess(git, "rev-list", "--parents", "--reverse", *commits.arguments()).text()
    return [line.split() for line in listed.splitlines()]


def on_no_remote(git: Git, commits: CommitRange) -> set[str]:
    """The ids of the commits in the range that no remote has."""
    return set(GitProcess(git, "rev-list", *commits._replace(remote="").arguments()).text().split())


def commit_times(git: Git, commits: CommitRange) -> dict[str, int]:
    """When each commit was committed, in seconds since 1970, by id."""
    words = GitProcess(git, "rev-list", "--timestamp", *commits.arguments()).text().split()
    return dict(zip(words[1::2], map(int, words[::2]), strict=True))


def recent_authors(git: Git, count: int) -> set[str]:
    """The authors' names of HEAD's last `count` commits."""
    from scar_tools.git.log import log

    commits = log(git, f"--max-count={count}") if git.commit("HEAD") else ()
    return {commit.author for commit in commits}


def branch_ref(git: Git) -> str:
    """The full name of the branch that is checked out; empty if HEAD is detached."""
    return git.text("symbolic-ref", "-q", "HEAD", ok=(0, 1))


def is_ancestor(git: Git, earlier: str, later: str) -> bool:
    return _merge_bases(git, earlier, later) == [earlier]


def is_shallow(git: Git) -> bool:
    return git.text("rev-parse", "--is-shallow-repository") == "true"


def range_ends(git: Git, start: str, end: str) -> tuple[list[str], str]:
    """The merge bases and the tip of `start...end`. Without a merge base, `start` stands in."""
    base, tip = git.commit(start), git.commit(end)
    if not (base and tip):
        raise ScarError(f"git knows no commit `{end if base else start}`", "run `git fetch`")
    return _merge_bases(git, base, tip) or [base], tip


def merge_bases(git: Git, reference: str) -> list[str]:
    """The merge bases of HEAD and `reference`. Criss-cross merges leave more than one."""
    base, head = git.commit(reference), git.commit("HEAD")
    if not head:
        raise ScarError("there is no commit to compare", "commit first")
    found = _merge_bases(git, base, head) if base else []
    if found:
        return found
    if is_shallow(git):
        raise ScarError(f"this shallow clone does not reach back to `{reference}`", UNSHALLOW)
    if base:
        raise ScarError(f"`{reference}` and HEAD share no history", "name the branch to merge into")
    remote = f"origin/{reference}"
    fix = f"did you mean `{remote}`?" if git.commit(remote) else "check it, or run `git fetch`"
    raise ScarError(f"git knows no base `{reference}`", fix)


def _merge_bases(git: Git, one: str, other: str) -> list[str]:
    return git.text("merge-base", "--all", one, other, ok=(0, 1)).split()
