"""Choosing what `scar scan` reads: files, the index, or the changes since a base."""

import os

from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.checks.scan.changes import scan_change
from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.checks.scan.whole_files import scan_paths
from scar_tools.git.changes import INDEX, WORK, StagedChange
from scar_tools.git.commits import merge_bases
from scar_tools.git.repository import Git
from scar_tools.progress import warn


def scan_of(project: Project, paths: list[str], *, staged: bool) -> Scan:
    # An attached repository's index says nothing about a brain that lives elsewhere.
    from_index = staged and not project.scope
    if project.unattached and not paths:
        warn("this scans the brain's repository; `scar attach` lets it scan the one you are in")
    return Scan(Brain.in_git(project) if from_index else Brain.to_read(project))


def hits_of(scan: Scan, paths: list[str], *, staged: bool, base: str | None) -> list[Hit]:
    """Every hit, waived or not."""
    if staged or base is not None:
        git = Git(scan.brain.project.code_root)
        parents = git.parents() if staged else merge_bases(git, base or "")
        hits = scan_change(scan, StagedChange(git, parents, INDEX if staged else WORK))
        return _under(scan.brain.project, paths, hits) if paths else hits
    return scan_paths(scan, paths)


def _under(project: Project, paths: list[str], hits: list[Hit]) -> list[Hit]:
    root = project.code_root
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in paths)
    return [hit for hit in hits if os.path.join(root, *hit.path.split("/"), "").startswith(folders)]
