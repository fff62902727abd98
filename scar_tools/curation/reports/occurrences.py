"""Where some terms already stand: in the brain, the rest of the tree, and the built site."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scar_tools.brain.access.denylists import denylist_files
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import tracked_or_new
from scar_tools.limits import SCANNED_BYTES, read_within
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.progress import progress
from scar_tools.publish.output import built_files


class Occurrence(NamedTuple):
    where: str  # "brain", "tree" or "site"
    path: str
    line: int
    public: bool


def occurrences(audience: Audience, terms: list[Term]) -> tuple[list[Occurrence], list[str]]:
    """Each line that holds a term, and the files that could not be read. A path is line 1."""
    scanner = Scanner(terms)
    found, unread = [], []
    files = [*_brain_files(audience), *_tree_files(audience), *_site_files(audience)]
    for place, location in progress(files, "Looking"):
        lines = {1} if scanner.scan(place.path, TERMS) else set()
        try:
            if os.path.isfile(location) and not os.path.islink(location):
                data = read_within(location, SCANNED_BYTES)
                lines |= {hit.line for hit in scanner.scan_bytes(data, TERMS)}
        except (OSError, ScarError):
            unread.append(place.path)
        found += [place._replace(line=line) for line in sorted(lines)]
    return found, unread


def _brain_files(audience: Audience) -> Iterator[tuple[Occurrence, str]]:
    brain = audience.brain
    lessons = {f.path: f.public for f in audience.lessons.values() if audience.owns(f.scope)}
    records = (facts.path for facts in VisibleRecords(audience).records.values())
    others = () if audience.restricted else brain.tree.files(brain.layout.brain)
    paths = {*lessons, *records, *others}
    for path in sorted(paths - denylist_files(brain.project).keys()):
        committed = path.startswith(f"{brain.layout.brain}/") and brain.settings.public_repository
        public = committed or lessons.get(path, False)
        yield Occurrence("brain", path, 1, public), brain.project.location(path)


def _tree_files(audience: Audience) -> Iterator[tuple[Occurrence, str]]:
    project, paths = audience.project, audience.settings.paths
    if project.unattached or not (top := find_top(project.code_root)):
        return
    others = [project.location(folder) for folder in (paths.brain, paths.out)]
    pages = [project.location(place) for place in (paths.pages, paths.site_config)]
    all_public = audience.settings.public_repository and not audience.restricted
    for path in sorted(tracked_or_new(Git(top))):
        location = os.path.normpath(os.path.join(top, path))
        if all(below(location, os.path.normpath(folder)) is None for folder in others):
            is_page = any(below(location, os.path.normpath(page)) is not None for page in pages)
            yield Occurrence("tree", path, 1, all_public or is_page), location


def _site_files(audience: Audience) -> Iterator[tuple[Occurrence, str]]:
    out = audience.settings.paths.out
    for path, file in (
        () if audience.restricted else built_files(Path(audience.project.location(out)))
    ):
        yield Occurrence("site", f"{out}/{path}", 1, True), str(file)
