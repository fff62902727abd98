"""Scanning a change: its files, whole, before and after. Only new hits count."""

import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.checks.scan.whole_files import blob_text, file_text
from scar_tools.git.changes import WORK, StagedChange, inside
from scar_tools.git.diffs import FileDiff, new_lines
from scar_tools.git.repository import Git
from scar_tools.text.signatures.files import FileHit
from scar_tools.text.signatures.new_hits import new_hits
from scar_tools.text.signatures.sources import extension_of


class Version(NamedTuple):
    """A file on one side of a change. With no `blob`, it is on disk."""

    path: str  # from the root of the code; empty if this side has no such file
    blob: str


def scan_change(scan: Scan, change: StagedChange) -> list[Hit]:
    """The hits that are new against every one of the change's parents."""
    if all(signature.kind == "command" for signature in scan.signatures.values()):
        return []
    git, against = change.git, []
    found = cache(lambda version: hits_in(scan, git, version))
    for parent, diffs in zip(change.parents or [""], change.diffs, strict=True):
        files = versions(scan, git, parent, diffs, on_disk=change.head == WORK)
        after = [hit for _, new in files for hit in found(new)]
        # Most changes have no hit, and then nothing old is read.
        before = [hit for old, new in files if after for hit in renamed(found(old), new)]
        against.append(set(new_hits(before, after)))
    return scan.hits(set.intersection(*against))


def versions(
    scan: Scan, git: Git, parent: str, diffs: Iterable[FileDiff], *, on_disk: bool = False
) -> list[tuple[Version, Version]]:
    """Each changed file before and after, if its hits could differ."""
    in_parent = cache(lambda: {entry.path: entry for entry in git.committed(parent)})
    files = []
    for diff in diffs:
        old_path, path = inside(git, diff.old_path), inside(git, diff.path)
        mode, old_blob, blob = diff.mode, diff.old_blob, diff.blob
        if blob == old_blob and _is_read_alike(scan, old_path, path):
            continue
        if not (blob or old_blob):  # a patch names no content if it is unchanged
            _, mode, blob = in_parent()[diff.old_path]
            old_blob = blob
        if mode.startswith("100"):
            if on_disk and os.path.lexists(os.path.join(git.top, diff.path)):
                blob = ""
            files.append((Version(old_path, old_blob), Version(path, blob)))
    return files


def hits_in(scan: Scan, git: Git, version: Version) -> list[FileHit]:
    path, blob = version
    if not (path and scan.reads(path)):
        return []
    if blob:
        return scan.file(path, blob_text(scan, path, git, blob))
    return scan.file(path, file_text(scan, path, os.path.join(git.top, git.prefix, path)))


def renamed(hits: list[FileHit], new: Version) -> list[FileHit]:
    """Hits under the name that their file has after the change."""
    return [hit._replace(path=new.path or hit.path) for hit in hits]


def _is_read_alike(scan: Scan, old_path: str, path: str) -> bool:
    same_kind = extension_of(old_path) == extension_of(path)
    return same_kind and scan.checks_on(old_path) == scan.checks_on(path)


def added_by(scan: Scan, git: Git, diff: FileDiff) -> dict[int, str]:
    """The lines that a file gains, even if git takes it for binary."""
    if not diff.binary:
        return diff.brought_in()
    path = inside(git, diff.path)
    text = blob_text(scan, path, git, diff.blob)
    return new_lines(blob_text(scan, path, git, diff.old_blob), text) if text else {}
