"""Scanning a change. Only the hits that it introduces count, so old code never blocks."""

import os
from collections import Counter
from collections.abc import Sequence

from scar_tools.git.changes import (
    WORK,
    changed_files,
    inside,
)
from scar_tools.git.diffs import FileDiff, new_lines
from scar_tools.git.repository import Git
from scar_tools.scan.files import blob_text, file_text
from scar_tools.scan.run import Hit, Scan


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
    """The lesson and first matched line, which identify a hit across versions of a file."""
    return hit.lesson, hit.text.partition("\n")[0].strip()
