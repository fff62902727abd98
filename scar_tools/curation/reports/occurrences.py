"""Where some terms already stand: in the brain, the rest of the tree, and the built site."""

import os
import stat
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from scar_tools.brain.access.denylists import denylist_files
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.cores import batched, spread
from scar_tools.errors import ScarError
from scar_tools.files import below, fold_case
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import tracked_or_new
from scar_tools.limits import SCANNED_BYTES, read_within
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.extraction import is_document
from scar_tools.privacy.markup import form_of
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.progress import progress
from scar_tools.publish.output import built_files


class Occurrence(NamedTuple):
    where: str  # "brain", "tree" or "site"
    path: str
    line: int
    public: bool


_File = tuple[Occurrence, str]  # with its location
_BATCH_FILES = 25
_SMALL_BYTES = 100_000


def occurrences(audience: Audience, terms: list[Term]) -> tuple[list[Occurrence], list[str]]:
    """Each line that holds a term, and the files that could not be read. A path is line 1."""
    scanner, has_pattern = Scanner(terms), any(term.regex for term in terms)  # it may have `^`

    def suspects(batch: Sequence[_File]) -> Sequence[_File]:
        """One scan of a batch's paths and plain texts clears most files."""
        texts = {file: _plain_text(file[1]) for file in batch}
        together = "\n\n".join(f"{file[0].path}\n\n{text or ''}" for file, text in texts.items())
        if scanner.scan(together, TERMS):
            return batch
        return [file for file, text in texts.items() if text is None]

    def search(batch: Sequence[_File]) -> list[tuple[Occurrence, set[int], bool]]:
        files = batch if has_pattern else suspects(batch)
        return [(place, *_lines(scanner, place.path, location)) for place, location in files]

    files = [*_brain_files(audience), *_tree_files(audience), *_site_files(audience)]
    batches = batched(files, _BATCH_FILES)
    rows = list(chain.from_iterable(progress(spread(search, batches), "Looking", len(batches))))
    found = [place._replace(line=line) for place, lines, _ in rows for line in sorted(lines)]
    return found, [place.path for place, _, was_read in rows if not was_read]


def _lines(scanner: Scanner, path: str, location: str) -> tuple[set[int], bool]:
    """The lines of one file that hold a term, and whether it could be read."""
    lines = {1} if scanner.scan(path, TERMS) else set()
    try:
        hits = scanner.scan_bytes(_content(location, SCANNED_BYTES), TERMS)
    except (OSError, ScarError):
        return lines, False
    return lines | {hit.line for hit in hits}, True


def _content(location: str, limit: int) -> bytes:
    """Nothing for a link, a folder or a file that has gone."""
    try:
        status = os.lstat(location)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    return read_within(location, limit) if stat.S_ISREG(status.st_mode) else b""


def _plain_text(location: str) -> str | None:
    """The text of a small file that reads the same among others. Pages and documents do not."""
    try:
        text = (data := _content(location, _SMALL_BYTES)).decode()
    except (OSError, ScarError, UnicodeDecodeError):
        return None
    is_page = "<" in text and form_of(text) == "page"
    return None if is_page or "\0" in text or is_document(data) else text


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
