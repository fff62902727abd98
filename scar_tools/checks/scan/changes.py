"""Scanning a change. Only the hits that it introduces count, so old code never blocks."""

import os
from collections import Counter

from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.checks.scan.whole_files import blob_text, file_text
from scar_tools.git.changes import WORK, StagedChange, inside
from scar_tools.git.diffs import FileDiff, new_lines, split_lines
from scar_tools.git.repository import Git


def scan_change(scan: Scan, change: StagedChange) -> list[Hit]:
    """The hits that are new against every one of the change's parents."""
    if all(signature.kind == "command" for signature in scan.signatures.values()):
        return []
    on_disk = change.head == WORK
    against = [
        {hit for diff in diffs for hit in new_hits(scan, change.git, diff, on_disk=on_disk)}
        for diffs in change.diffs
    ]
    return sorted(set.intersection(*against), key=lambda hit: (hit.path, hit.line, hit.lesson))


def new_hits(
    scan: Scan, git: Git, diff: FileDiff, *, on_disk: bool = False, quick: bool = False
) -> list[Hit]:
    """The hits that one file's change brings in.

    With `quick`, a file is parsed for an `ast` signature only if the change has one of its words.
    """
    path = inside(git, diff.path)
    edits_waiver = diff.binary or b"scar:" in diff.hunks.lower()
    changed = edits_waiver or b"\n+" in diff.hunks
    if not (path and changed and diff.mode.startswith("100") and scan.reads(path)):
        return []
    location = os.path.join(git.top, diff.path)
    if on_disk and os.path.lexists(location):
        text = file_text(scan, path, location)
    else:
        text = blob_text(scan, path, git, diff.blob)
    near = diff.hunks.decode("utf-8", "replace") if quick and not edits_waiver else None
    hits = scan.text(path, text, near=near) if text else []
    if not hits:
        return []
    added = added_by(scan, git, diff, text)
    touched = [hit for hit in hits if any(line in added for line in hit.lines)]
    # A line that only changed its indentation may be old code.
    removed = {line.strip() for line in diff.removed().values()}
    written = {number for number, line in added.items() if line.strip() not in removed}
    exposed = [hit for hit in hits if not hit.waived and hit.line not in written]
    may_lose_waiver = exposed and (edits_waiver or "scar:" in text.lower())
    if all(hit.line in written for hit in touched) and not may_lose_waiver:
        return touched
    old_text = blob_text(scan, path, git, diff.old_blob)
    before = scan.text(path, old_text)
    # An edit inside a long match does not make it new, unless that edit is what made it match.
    more = Counter(map(opening, hits)) - Counter(map(opening, before))
    new = [hit for hit in touched if hit.line in written or more[opening(hit)]]
    old = [hit for hit in exposed if hit not in new]
    return new + _no_longer_waived(old, text, before, old_text)


def _no_longer_waived(hits: list[Hit], text: str, before: list[Hit], old_text: str) -> list[Hit]:
    """Those of the old, unwaived `hits` that had a waiver among the hits `before`."""
    lines, old_lines = ["", *split_lines(text)], ["", *split_lines(old_text)]
    unwaived = [hit for hit in before if not hit.waived]
    lost = Counter(map(opening, hits)) - Counter(map(opening, unwaived))
    lost &= Counter(opening(hit) for hit in before if hit.waived)
    # Of identical lines, blame first those with another line above them than they had.
    known = {(opening(hit), old_lines[hit.line - 1]) for hit in unwaived}
    found = []
    for hit in sorted(hits, key=lambda hit: (opening(hit), lines[hit.line - 1]) in known):
        if lost[opening(hit)] > 0:
            lost[opening(hit)] -= 1
            found.append(hit)
    return found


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
