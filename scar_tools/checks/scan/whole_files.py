"""Scanning whole files: those on disk, or those of a commit."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.cores import batched, spread
from scar_tools.errors import ScarError
from scar_tools.git.repository import BLOBS_AT_ONCE, Git, find_top
from scar_tools.git.worktree import tracked_or_new
from scar_tools.text.signatures.sources import SNIFFED_BYTES, is_text, text_of

MAX_FILE_BYTES = 32 * 1024 * 1024
_TOO_LARGE = f"it is text, and over {MAX_FILE_BYTES >> 20} MiB"


def scan_paths(scan: Scan, paths: Iterable[str] = ()) -> list[Hit]:
    """The hits in the given files and folders, or in all the code. Links are not followed."""
    from scar_tools.checks.scan.many_files import scan_files

    root, paths = scan.brain.project.code_root, list(paths)
    named = {code_path(root, file): file for given in paths or [root] for file in _files(given)}
    locations = {path: location for path, location in named.items() if scan.reads(path)}
    hits = []
    largest = MAX_FILE_BYTES // 32  # a larger file may take much memory, so it is scanned alone
    for path, found in scan_files(scan, locations, largest=largest, everything=not paths).items():
        hits += scan.file(path, file_text(scan, path, locations[path])) if found is None else found
    return scan.hits(hits)


def scan_commit(scan: Scan, git: Git, commit: str) -> list[Hit]:
    """The hits in every file of a commit."""
    entries = git.committed(commit, [git.prefix] if git.prefix else [])
    files = ((e.path.removeprefix(git.prefix), e.oid) for e in entries if e.mode.startswith("100"))
    batches = batched([(path, oid) for path, oid in files if scan.reads(path)], BLOBS_AT_ONCE)

    def scanned(batch: Sequence[tuple[str, str]]) -> tuple[list[Hit], bool]:
        git.read_ahead([oid for _, oid in batch])
        known = scan.gap_count
        found = (scan.file(path, blob_text(scan, path, git, oid)) for path, oid in batch)
        return scan.hits(chain.from_iterable(found)), scan.gap_count > known

    # A gap that another process has met must be noted in this one.
    results = zip(batches, spread(scanned, batches), strict=True)
    return [h for batch, (hits, gap) in results for h in (scanned(batch)[0] if gap else hits)]


def code_path(root: str, location: str) -> str:
    """A real path as signatures and reports name it: from `root`, if it lies under it."""
    return location.removeprefix(root.rstrip(os.sep) + os.sep).replace(os.sep, "/")


def real_location(given: str) -> str:
    if not os.path.exists(given):
        raise ScarError(f"{given} does not exist, so it cannot be scanned", "check the path")
    return os.path.realpath(given)


def file_text(scan: Scan, path: str, location: str) -> str:
    try:
        if not stat.S_ISREG(os.lstat(location).st_mode):
            return ""
        with open(location, "rb") as file:
            start = file.read(SNIFFED_BYTES)
            return _text(scan, path, start + file.read(MAX_FILE_BYTES)) if is_text(start) else ""
    except (FileNotFoundError, NotADirectoryError):  # deleted, or outside a sparse checkout
        return ""
    except OSError as error:
        raise ScarError(f"could not read {path}: {error.strerror}") from None


def blob_text(scan: Scan, path: str, git: Git, oid: str) -> str:
    data = git.blob(oid, MAX_FILE_BYTES) if oid else b""
    if data is None:  # only its start is needed, to tell a binary file from text that is skipped
        if is_text(git.blob_start(oid, SNIFFED_BYTES)):
            scan.skip(path, _TOO_LARGE)
        return ""
    return _text(scan, path, data)


def _text(scan: Scan, path: str, data: bytes) -> str:
    if len(data) > MAX_FILE_BYTES:
        scan.skip(path, _TOO_LARGE)
        return ""
    return text_of(data)


def _files(given: str) -> Iterator[str]:
    """The file itself, or the files in a folder that git tracks or would add."""
    location = real_location(given)
    if not os.path.isdir(location):
        yield location
    elif find_top(location):
        git = Git(location)
        top = os.path.join(git.top, "")
        yield from (top + name.replace("/", os.sep) for name in tracked_or_new(git))
    else:
        for folder, folders, names in os.walk(location):
            folders[:] = [name for name in folders if name != ".git"]
            yield from (os.path.join(folder, name) for name in names)
