"""The scan of one file: from its path and content to the hits of some checks."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import accumulate, count
from operator import add
from typing import NamedTuple

from scar_tools.text.signatures.matcher import Matcher, SignatureMatch
from scar_tools.text.signatures.model import Edit, Signature
from scar_tools.text.signatures.needs import Need
from scar_tools.text.signatures.sources import Source, read_source, text_of
from scar_tools.text.signatures.structure import known_language
from scar_tools.text.signatures.waivers import Waiver, Waivers, waiver_for


class FileHit(NamedTuple):
    """One match. A line with two has two."""

    name: str
    kind: str
    path: str
    line: int
    end_line: int
    text: str  # the whole lines
    code: str  # what matched
    waiver: Waiver | None
    source: str  # the file's text, as checks read it
    start: int  # where `code` is in `source`
    edit: Edit | None = None  # its rewrite, placed in `source`

    @property
    def waived(self) -> bool:
        return bool(self.waiver and self.waiver.reason)


def line_starts(lines: list[str]) -> list[int]:
    """Where each line starts in their text, and where one more would."""
    return [*map(add, accumulate(map(len, lines), initial=0), count())]


class FileScanner:
    """Named checks, ready to run on files. Paths are POSIX, from the root of the code.

    `ids` gives the check that each id in a waiver stands for. By default, that is its name.
    """

    def __init__(
        self,
        signatures: Mapping[str, Signature],
        ids: Callable[[], Mapping[str, str]] | None = None,
        needs: Mapping[str, Need] | None = None,
    ) -> None:
        self.matcher = Matcher(signatures, needs)
        self.unread: dict[str, str] = {}  # by path, why a file's scripts could not be found
        self.parses = any(signature.kind == "ast" for signature in signatures.values())
        self._signatures = signatures
        self._ids = ids or (lambda: {name: name for name in signatures})

    def reads(self, path: str) -> bool:
        """Whether a file is worth opening."""
        return self.matcher.reads(path)

    def scan(self, path: str, content: bytes | str) -> list[FileHit]:
        """Every hit, waived or not, in the order of the file."""
        source = read_source(path, content if isinstance(content, str) else text_of(content))
        if source.fault:
            self.unread[path] = source.fault
        matches = sorted(self._matches(path, source), key=lambda match: match.line)
        return list(self._hits(path, source, matches)) if matches else []

    def _matches(self, path: str, source: Source) -> Iterator[SignatureMatch]:
        yield from self.matcher.by_regex(path, source.text)
        above = counted = 0
        for named, text, start in source.scripts if self.parses else ():
            if named and not known_language(named):
                if any(self._signatures[n].kind == "ast" for n in self.matcher.checks_on(path)):
                    self.unread[path] = "there is no grammar for its language"
                return
            above, counted = above + source.text.count("\n", counted, start), start
            for match in self.matcher.by_structure(path, text, known_language(named)):
                edit = match.edit
                edit = edit and Edit(edit.start + start, edit.end + start, edit.text)
                first, last = match.line + above, match.end_line + above
                yield match._replace(line=first, end_line=last, edit=edit)

    def _hits(self, path: str, source: Source, matches: list[SignatureMatch]) -> Iterator[FileHit]:
        text, lines = source.text, source.text.split("\n")
        starts = line_starts(lines)
        numbers = source.file_lines or range(1, len(lines) + 1)
        ids = self._ids() if "scar:" in text.lower() else {}
        around = cache(Waivers(lines, ids, {match.line for match in matches}).around)
        whole = cache(lambda first, last: "\n".join(lines[first - 1 : last]))
        reached: dict[str, int] = {}
        for match in matches:
            name, first, last = match.name, match.line, min(match.end_line, len(lines))
            earliest = max(starts[first - 1], reached.get(name, 0))
            start = max(text.find(match.code, earliest, starts[last]), earliest)
            reached[name] = start + 1
            yield FileHit(
                name=name,
                kind=self._signatures[name].kind,
                path=path,
                line=numbers[first - 1],
                end_line=numbers[last - 1],
                text=whole(first, last),
                code=match.code,
                waiver=waiver_for(around(first, last), name, ids) if ids else None,
                source=text,
                start=start,
                edit=match.edit,
            )
