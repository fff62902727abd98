"""The second leak check, of the built files.

A client may be called Shell, Meta or Slate. The theme and Scar's templates hold those words too,
where they reveal nothing and cannot be reworded. So such a term is looked for only in what people
wrote, and not in the pages around it.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.public_view import PublicEvidence, PublicLesson
from scar_tools.brain.evidence.votes import OUTCOMES
from scar_tools.checks.gates.leak import warn_of_unread
from scar_tools.cores import spread
from scar_tools.findings import Finding
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.extraction import is_partly_unread
from scar_tools.privacy.scanner import TERMS, Scanner
from scar_tools.progress import progress
from scar_tools.publish.search_index import ROWS, is_index_file

_TEMPLATES = Path(__file__).with_name("templates")
_THEME_FILES = ("*.html", "*.xml", "scar/*", "partials/*.html", "partials/javascripts/*.html")
_WRITTEN_BY_CODE = """
slate default custom dark light mode switch tagged overview feed entry summary urn uuid layer
weak emerging strong active manual distilled format language scope reason
"""
ASSETS = Path(__file__).with_name("assets")
_LESSONS_AT_ONCE = 50
Written = Iterable[tuple[str, str | bytes]]  # the name and content of what people wrote


def template_terms(terms: list[Term], themes: list[str]) -> set[Term]:
    text, rest = _template_text(themes), set(terms)
    while found := Scanner(rest).listed_in(text, rest):  # one spelling can hide another
        rest -= found
    return set(terms) - rest


def _template_text(themes: list[str]) -> str:
    files = list(_TEMPLATES.iterdir())
    for theme in map(Path, themes):
        for pattern in (*_THEME_FILES, "partials/languages/en.html"):
            files += theme.glob(pattern)
    texts = [re.sub(r"(?s)\{#.*?#\}", "", file.read_text("utf-8")) for file in files]
    names = (*PublicLesson._fields, *PublicEvidence._fields, *OUTCOMES, *_WRITTEN_BY_CODE.split())
    return "\n\n".join(["Scar", *names, *texts])


def audit(
    leaks: LeakCheck, site: Path, themes: list[str], written: Written, mount: str = ""
) -> list[Finding]:
    """Return masked findings. A term that the templates hold is looked for only in `written`."""
    common = template_terms(leaks.terms, themes)
    rest = LeakCheck(leaks.brain, terms=[term for term in leaks.terms if term not in common])
    findings = _in_built_files(rest, leaks, site, themes, mount)
    if common:
        only = LeakCheck(leaks.brain, terms=common)
        for path, content in written:
            findings += only.name(path) + only.scan(path, content, TERMS)
    return leaks.masked(dict.fromkeys(findings))


def _in_built_files(
    leaks: LeakCheck, everything: LeakCheck, site: Path, themes: list[str], mount: str
) -> list[Finding]:
    """In a host site's own files, and in its theme, only denylist terms count.

    A short term occurs by chance in minified code, so a file that is as installed is skipped.
    """
    prefix = mount and f"{mount}/"

    def check(path: str) -> tuple[list[Finding], bool]:
        """A file's findings, and whether it holds what cannot be read."""
        data = (file := site / path).read_bytes()
        originals = [Path(theme, path) for theme in themes] + [ASSETS / file.name]
        if any(original.is_file() and original.read_bytes() == data for original in originals):
            return [], False
        with leaks.masking_errors(path):
            is_unread = not path.endswith((".html", ".json", ".js")) and is_partly_unread(data)
            if mount and (path.endswith(".html") or not path.startswith(prefix)):
                return leaks.name(path) + leaks.scan(path, data, TERMS), is_unread
        return [
            finding._replace(line=finding.line + offset)
            for offset, part in _parts(path.removeprefix(prefix), data)
            for finding in leaks.file(path, part, built=True)
        ], is_unread

    files = sorted(filter(Path.is_file, site.rglob("*")))
    paths = [file.relative_to(site).as_posix() for file in files]
    results = dict(zip(paths, progress(spread(check, paths), "Checking", len(paths)), strict=True))
    warn_of_unread(everything, [path for path, (_, is_unread) in results.items() if is_unread])
    return [finding for found, _ in results.values() for finding in found]


def _parts(path: str, data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the parts of a file to check, each with the number of lines before it."""
    if is_index_file(path, data):
        # Neighbours in a sorted list of words may spell a name, and no rewording would help. The
        # texts that the words come from are checked in lessons.json and in their pages.
        if path == ROWS:
            index = json.loads(data)
            texts = [*(f"{row[1]}\n\n{row[2]}" for row in index["rows"]), *index["labels"].values()]
            yield 0, "\n\n".join(["<!doctype html>", *texts]).encode()
    elif path == "lessons.json" and data.endswith(b"\n]}\n"):
        count = data.count(b"\n") - 2
        lines = islice(io.BytesIO(data), 1, 1 + count)
        for start in range(0, count, _LESSONS_AT_ONCE):
            some = b"".join(islice(lines, _LESSONS_AT_ONCE))
            yield start + 1, b"[%s]" % some.rstrip(b",\n")
    else:
        yield 0, data
