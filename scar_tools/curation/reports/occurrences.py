"""Where some terms already stand: in the brain, the rest of the tree, and the built site."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scar_tools.brain.access.denylists import denylist_files
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.errors import ScarError
from scar_tools.files import below, fold_case
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import tracked_or_new
from scar_tools.limits import SCANNED_BYTES, read_within
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.extraction import is_pdf
from scar_tools.privacy.markup import form_of
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.progress import progress
from scar_tools.publish.output import built_files


class Occurrence(NamedTuple):
    where: str  # "brain", "tree" or "site"
    path: str
    line: int
    public: bool


_File = tuple[Occurrence, bytes, list[str]]  # with its path, and its text if that is plain
_BATCH_BYTES = 100_000


def occurrences(audience: Audience, terms: list[Term]) -> tuple[list[Occurrence], list[str]]:
    """Each line that holds a term, and the files that could not be read. A path is line 1."""
    scanner, has_pattern = Scanner(terms), any(term.regex for term in terms)  # it may have `^`
    found: list[Occurrence] = []
    unread: list[str] = []
    files = [*_brain_files(audience), *_tree_files(audience), *_site_files(audience)]
    for batch in _batches(progress(files, "Looking"), unread):
        # Each file is scanned by itself only if one scan of them all finds a term.
        together = "\n\n".join(text for _, _, texts in batch for text in texts)
        is_clean = not (has_pattern or scanner.scan(together, TERMS))
        for place, data, texts in batch:
            if is_clean and len(texts) > 1:
                continue
            lines = {1} if scanner.scan(place.path, TERMS) else set()
            try:
                lines |= {hit.line for hit in scanner.scan_bytes(data, TERMS)}
            except ScarError:
                unread.append(place.path)
            found += [place._replace(line=line) for line in sorted(lines)]
    return found, unread


def _batches(files: Iterable[tuple[Occurrence, str]], unread: list[str]) -> Iterator[list[_File]]:
    batch, size = [], 0
    for place, location in files:
        try:
            is_file = os.path.lexists(location) and stat.S_ISREG(os.lstat(location).st_mode)
            data = read_within(location, SCANNED_BYTES) if is_file else b""
        except (OSError, ScarError):
            unread.append(place.path)
            data = b""
        batch.append((place, data, [place.path, *_plain_text(data)]))
        if (size := size + len(data) + len(place.path)) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _plain_text(data: bytes) -> list[str]:
    """The text of a small file that reads the same among others. Pages and PDFs do not."""
    if len(data) > _BATCH_BYTES or b"\0" in data or is_pdf(data):
        return []
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return []
    return [] if "<" in text and form_of(text) == "page" else [text]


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

    def prefixes(*places: str) -> tuple[str, ...]:
        found = (below(os.path.normpath(project.location(place)), top) for place in places)
        return tuple(fold_case(f"{place}/") for place in found if place)

    others, pages = prefixes(paths.brain, paths.out), prefixes(paths.pages, paths.site_config)
    all_public = audience.settings.public_repository and not audience.restricted
    for path in sorted(tracked_or_new(Git(top))):
        if not (key := fold_case(f"{path}/")).startswith(others):
            public = all_public or key.startswith(pages)
            yield Occurrence("tree", path, 1, public), os.path.join(top, path)


def _site_files(audience: Audience) -> Iterator[tuple[Occurrence, str]]:
    out = audience.settings.paths.out
    for path, file in (
        () if audience.restricted else built_files(Path(audience.project.location(out)))
    ):
        yield Occurrence("site", f"{out}/{path}", 1, True), str(file)
