"""Scanning many files on disk: on every core, and only those whose content is new."""

import os
import stat
import time
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from scar_tools.checks.scan.scanner import Scan
from scar_tools.cores import in_processes, spread
from scar_tools.progress import progress
from scar_tools.text.signatures.files import FileHit, FileScanner
from scar_tools.text.signatures.model import Edit
from scar_tools.text.signatures.sources import text_of
from scar_tools.text.signatures.waivers import Waiver

_CACHE = "scanned-files"
_BYTES_FOR_A_PROCESS = 500_000  # fewer are scanned in the time that one takes to start
_SETTLED_NS = 3 * 10**9  # a file written since could change again and keep its times

Stamp = tuple[int, ...]
# A file's stamp, the hash of its content, and its hits as plain data.
Entry = tuple[Stamp, bytes, list[tuple[Any, ...]]]


class _Task(NamedTuple):
    path: str
    location: str
    size: int
    stamp: Stamp
    before: Entry | None


def scan_files(
    scan: Scan, locations: Mapping[str, str], *, largest: int, everything: bool
) -> dict[str, list[FileHit] | None]:
    """The hits by path, without their `source`. None for a file that the caller must scan itself.

    That is one of over `largest` bytes, or with a fault to report. With `everything`, the results
    of other files are forgotten.
    """
    cache, context = scan.brain.cache, scan.identity()
    stored: dict[str, Entry] = (context and cache.load(_CACHE, context)) or {}
    entries: dict[str, Entry | None] = {}
    tasks, settled = [], time.time_ns() - _SETTLED_NS
    for path, location in locations.items():
        try:
            status = os.lstat(location)
        except OSError:
            entries[path] = None
            continue
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        if (before := stored.get(path)) and before[0] == stamp:
            entries[path] = before
        elif stat.S_ISREG(status.st_mode) and status.st_size <= largest:
            trusted = stamp if max(stamp[1:3]) < settled else ()
            tasks.append(_Task(path, location, status.st_size, trusted, before))
        else:
            entries[path] = None
    tasks.sort(key=lambda task: -task.size)
    results = progress(_run(scan, tasks), "scan", len(tasks))
    entries |= zip((task.path for task in tasks), results, strict=True)
    kept = ({} if everything else stored) | {path: e for path, e in entries.items() if e}
    if context and kept != stored:
        cache.store(_CACHE, context, kept)
    return {path: entry and [*map(_hit, entry[2])] for path, entry in entries.items()}


def _run(scan: Scan, tasks: list[_Task]) -> Iterator[Entry | None]:
    """ast-grep's binding holds Python's global lock, so threads would not help."""
    count = sum(task.size for task in tasks) // _BYTES_FOR_A_PROCESS
    ids = scan.waivable.copy if count > 1 else lambda: scan.waivable  # a lambda is not pickled
    scanner = FileScanner(scan.signatures, ids, scan.needs)
    compute = partial(_scan, scanner)
    return in_processes(compute, tasks, count) if scanner.parses else spread(compute, tasks)


def _scan(scanner: FileScanner, task: _Task) -> Entry | None:
    import hashlib

    try:
        with open(task.location, "rb") as file:
            data = file.read()
    except OSError:
        return None
    content = hashlib.sha256(data).digest()
    if task.before and task.before[1] == content:
        return task.stamp, content, task.before[2]
    hits = scanner.scan(task.path, text) if (text := text_of(data)) else []
    matcher = scanner.matcher
    if matcher.broken or task.path in matcher.unparsed or task.path in scanner.unread:
        return None
    return task.stamp, content, [*map(_row, hits)]


def _row(hit: FileHit) -> tuple[Any, ...]:
    plain: dict[str, Any] = {
        "waiver": hit.waiver and (*hit.waiver,),
        "edit": hit.edit and (*hit.edit,),
    }
    return tuple(hit._replace(source="", **plain))


def _hit(row: tuple[Any, ...]) -> FileHit:
    hit = FileHit(*row)
    return hit._replace(
        waiver=hit.waiver and Waiver(*hit.waiver), edit=hit.edit and Edit(*hit.edit)
    )
