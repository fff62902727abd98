"""Applying checks' rewrites to files on disk. No byte outside a match changes."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.findings import WARNING, Finding
from scar_tools.text.decode import Saved, Undecodable, as_saved, line_end, split_mark
from scar_tools.text.signatures import structure
from scar_tools.text.signatures.files import FileHit
from scar_tools.text.signatures.model import Edit, edited, without_overlaps
from scar_tools.text.signatures.sources import read_source


class Rewritten(NamedTuple):
    path: str
    location: str
    places: int
    before: Saved
    after: str

    def write(self) -> None:
        write_atomically(self.location, self.before.encode(self.after))

    def diff(self) -> str:
        """A patch for `git apply`. Bytes that are not UTF-8 are escaped as surrogates."""
        import difflib

        def lines(text: str) -> list[str]:
            if self.before.encoding in ("utf-8", "latin-1"):
                text = self.before.encode(text).decode("utf-8", "surrogateescape")
            return re.findall(r"[^\n]*\n|[^\n]+", text)

        names = f"a/{self.path}", f"b/{self.path}"
        patch = difflib.unified_diff(lines(self.before.text), lines(self.after), *names)
        unended = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + unended for line in patch)


class _Unsafe(Exception):
    """Why a file is left as it is."""


def rewrites(scan: Scan, hits: Iterable[Hit]) -> tuple[list[Rewritten], list[Finding]]:
    """What the hits' rewrites would make of each file, and a warning for each that is left."""
    by_path: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for hit in hits:
        if hit.fix is not None and not hit.waived:
            by_path[hit.path].add((hit.lesson, hit.line))
    files: list[Rewritten] = []
    warnings = []
    for path, wanted in sorted(by_path.items()):
        try:
            files += _rewritten(scan, path, wanted)
        except _Unsafe as why:
            problem, line = f"not rewritten: {why}", min(line for _, line in wanted)
            warnings.append(Finding(path, line, "scan.fix-skipped", WARNING, problem))
    return files, warnings


def _rewritten(scan: Scan, path: str, wanted: set[tuple[str, int]]) -> Iterator[Rewritten]:
    location = os.path.normpath(os.path.join(scan.brain.project.code_root, path))
    saved = _read(location)
    text, hits = saved.text.replace("\r\n", "\n"), scan.file(path, saved.text)
    waived = [(hit.start, hit.start + len(hit.code)) for hit in hits if hit.waived]
    chosen = [hit for hit in hits if (hit.name, hit.line) in wanted and not hit.waived]
    edits = without_overlaps(
        edit
        for hit in sorted(chosen, key=lambda hit: hit.name)
        if (edit := hit.edit) and not any(a < edit.end and edit.start < b for a, b in waived)
    )
    if not edits:
        return
    source = hits[0].source
    if len(source) != len(text) or any(source[a:b] != text[a:b] for a, b, _ in edits):
        raise _Unsafe("its code is not stored as plain text")
    templates = "".join(scan.signatures[hit.name].template or "" for hit in chosen)
    after = edited(saved.text, _with_line_ends(saved.text, edits))
    if saved.encoding == "latin-1" and not (templates.isascii() and max(after, default="") <= "ÿ"):
        raise _Unsafe("it is not UTF-8, and the rewrite is not ASCII")
    if _is_spoilt(scan, path, chosen, text, edited(text, edits)):
        raise _Unsafe("the result would not parse")
    if after != saved.text:
        yield Rewritten(path, location, len(edits), saved, after)


def _read(location: str) -> Saved:
    if os.path.islink(location) or not os.access(location, os.R_OK | os.W_OK):
        raise _Unsafe("it is missing, read-only or a link")
    try:
        with open(location, "rb") as file:
            data = file.read()
        return as_saved(data)
    except Undecodable:
        mark, encoding = split_mark(data)
        if encoding != "utf-8":
            raise _Unsafe(f"it is not valid {encoding.upper()}") from None
        return Saved(data[len(mark) :].decode("latin-1"), mark, "latin-1")  # keeps every byte
    except OSError as error:
        raise ScarError(f"could not read {location}: {error.strerror}") from None


def _with_line_ends(saved: str, edits: list[Edit]) -> Iterator[Edit]:
    """Move edits from the text with `\\n` line ends to the text as it is saved."""
    pairs = [found.start() - count for count, found in enumerate(re.finditer("\r\n", saved))]
    for start, end, text in edits:
        start, end = (at + bisect_left(pairs, at) for at in (start, end))
        line = saved[start : saved.find("\n", end) + 1]
        yield Edit(start, end, text.replace("\n", line_end(line or saved)))


def _is_spoilt(scan: Scan, path: str, hits: list[FileHit], before: str, after: str) -> bool:
    signatures = [scan.signatures[name] for name in {hit.name for hit in hits if hit.kind == "ast"}]
    scripts = zip(read_source(path, before).scripts, read_source(path, after).scripts, strict=False)
    return any(
        structure.is_spoilt(old.text, new.text, grammar)
        for old, new in scripts
        if old.text != new.text
        for grammar in {structure.grammar_for(path, each, old.language) for each in signatures}
        if grammar
    )
