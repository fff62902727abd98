"""Scanning a change. It answers only for what it brings in, so old code never blocks."""

import os
from collections import Counter
from collections.abc import Sequence

from scar_tools.errors import ScarError
from scar_tools.gates.scan import Hit, Scan
from scar_tools.gates.scan_files import blob_text, file_text
from scar_tools.git import Git
from scar_tools.text.diffs import PATCH_FLAGS, FileDiff, new_lines, parse_diff

# Converting line ends adds no line.
CHANGE_FLAGS = (*PATCH_FLAGS, "--ignore-cr-at-eol")
INDEX = "index"
WORK = "work"
UNSHALLOW = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"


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


def scan_change(scan: Scan, git: Git, parents: Sequence[str], head: str) -> list[Hit]:
    """The hits of `head` that are new against every one of its parents."""
    if all(signature.kind == "command" for signature in scan.signatures.values()):
        return []
    against = [
        {
            hit
            for diff in changed_files(git, parent, head)
            for hit in new_hits(scan, git, diff, on_disk=head == WORK)
        }
        for parent in parents or [""]
    ]
    return sorted(set.intersection(*against), key=lambda hit: (hit.path, hit.line, hit.lesson))


def inside(git: Git, path: str) -> str:
    """A patch's path from the code's root; empty if it lies elsewhere in a larger repository."""
    return path.removeprefix(git.prefix) if path.startswith(git.prefix) else ""


def new_hits(
    scan: Scan, git: Git, diff: FileDiff, *, on_disk: bool = False, quick: bool = False
) -> list[Hit]:
    """The hits that one file's change brings in.

    With `quick`, a file is parsed for an `ast` signature only if the change has one of its words.
    """
    path = inside(git, diff.path)
    changed = diff.binary or b"\n+" in diff.hunks
    if not (path and changed and diff.mode.startswith("100") and scan.reads(path)):
        return []
    location = os.path.join(git.top, diff.path)
    if on_disk and os.path.lexists(location):
        text = file_text(scan, path, location)
    else:
        text = blob_text(scan, path, git, diff.blob)
    near = diff.hunks.decode("utf-8", "replace") if quick and not diff.binary else None
    hits = scan.text(path, text, near=near) if text else []
    if not hits:
        return []
    added = added_by(scan, git, diff, text)
    touched = [hit for hit in hits if any(line in added for line in hit.lines)]
    if all(hit.line in added for hit in touched):
        return touched
    # An edit inside a long match does not make it new, unless that edit is what made it match.
    before = scan.text(path, blob_text(scan, path, git, diff.old_blob))
    more = Counter(map(opening, hits)) - Counter(map(opening, before))
    return [hit for hit in touched if hit.line in added or more[opening(hit)]]


def added_by(scan: Scan, git: Git, diff: FileDiff, text: str = "") -> dict[int, str]:
    """The lines that a file gains, even if git takes it for binary. `text` is its new content."""
    if not diff.binary:
        return diff.brought_in()
    path = inside(git, diff.path)
    text = text or blob_text(scan, path, git, diff.blob)
    return new_lines(blob_text(scan, path, git, diff.old_blob), text) if text else {}


def opening(hit: Hit) -> tuple[str, str]:
    """What identifies a hit from one version of a file to the next."""
    return hit.lesson, hit.text.partition("\n")[0].strip()
