"""What the index or a commit adds to a repository. Something is added only if no parent has it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.git.diffs import PATCH_FLAGS, FileDiff, parse_diff
from scar_tools.git.repository import Git

# Converting line ends adds no line.
CHANGE_FLAGS = (*PATCH_FLAGS, "--ignore-cr-at-eol")
INDEX = "index"
WORK = "work"
UNSHALLOW = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"

_BATCH = 200  # commits whose patches are held at once


class Addition(NamedTuple):
    """One changed file, as a diff against each parent."""

    path: str
    diffs: list[FileDiff]

    @property
    def new_path(self) -> bool:
        return all(diff.old_path != self.path for diff in self.diffs)

    def lines(self) -> dict[int, str] | None:
        """Added lines by number, or None if only the file's bytes can tell."""
        if any(diff.binary for diff in self.diffs):
            return None
        first, *others = (diff.added() for diff in self.diffs)
        added = {n: line for n, line in first.items() if all(n in other for other in others)}
        undecoded = any("\ufffd" in line or "\0" in line for line in added.values())
        return None if undecoded else added


def staged_additions(git: Git) -> list[Addition]:
    diff = ("diff", "--cached", "--ignore-submodules=none", *PATCH_FLAGS)
    parents = git.parents()
    if len(parents) < 2:
        return _in_all([git.run(*diff)])
    return _in_all([git.run(*diff, parent, "--") for parent in parents])


def committed_additions(git: Git, *revisions: str) -> Iterator[tuple[str, list[Addition]]]:
    """Each commit that `git rev-list` gives for `revisions`, oldest first, with what it adds."""
    listed = git.text("rev-list", "--parents", "--reverse", *revisions, "--")
    rows = [line.split() for line in listed.splitlines()]
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        pairs = [f"{row[0]} {parent}".strip() for row in batch for parent in row[1:] or [""]]
        command = ("diff-tree", "--stdin", "--always", "--root", "-r", *PATCH_FLAGS)
        output = git.run(*command, input="\n".join([*pairs, ""]).encode())
        # Each patch follows a line with its commit's id; a line of content has a prefix.
        patches = iter(re.split(rb"(?m)^[0-9a-f]{40,64}\n", output)[1:])
        for commit, *parents in batch:
            yield commit, _in_all([next(patches) for _ in parents or [""]])


def _in_all(patches: list[bytes]) -> list[Addition]:
    first, *others = ({d.path: d for d in parse_diff(patch) if d.path} for patch in patches)
    return [
        Addition(path, [diff, *(other[path] for other in others)])
        for path, diff in first.items()
        if all(path in other for other in others)
    ]


def is_shallow(git: Git) -> bool:
    return git.text("rev-parse", "--is-shallow-repository") == "true"


def merge_bases(git: Git, reference: str) -> list[str]:
    """Where HEAD left `reference`: one commit, or several after criss-cross merges."""
    base, head = git.commit(reference), git.commit("HEAD")
    if not head:
        raise ScarError("there is no commit to compare; commit first")
    found = git.text("merge-base", "--all", base, head, ok=(0, 1)).split() if base else []
    if found:
        return found
    if is_shallow(git):
        raise ScarError(f"this shallow clone does not reach back to `{reference}`; {UNSHALLOW}")
    if base:
        raise ScarError(f"`{reference}` and HEAD share no history; name the branch to merge into")
    remote = f"origin/{reference}"
    fix = f"did you mean `{remote}`?" if git.commit(remote) else "check it, or run `git fetch`"
    raise ScarError(f"git knows no base `{reference}`; {fix}")


def changed_files(git: Git, parent: str, head: str) -> list[FileDiff]:
    """From `parent` (empty before a first commit) to `head`: a commit, INDEX or WORK."""
    sides = {INDEX: ("--cached", parent), WORK: (parent,)}.get(head, (parent, head))
    return parse_diff(git.run("diff", *CHANGE_FLAGS, *filter(None, sides), "--"))


def inside(git: Git, path: str) -> str:
    """A patch's path from the code's root; empty if it lies elsewhere in a larger repository."""
    return path.removeprefix(git.prefix) if path.startswith(git.prefix) else ""
