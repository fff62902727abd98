"""Waivers: a comment, `scar: allow ID reason`, that excuses one hit."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from scar_tools.text.ids import slug

_WAIVER = r"(?i)\bscar:[ \t]*allow[ \t]+(\w[^\s:,;*/()<>–—]*)"
_NEXT_ID = r"(?i)(?:[\s,;&+/]|\b(?:and|or)\s)+(\w[^\s:,;*/()<>–—]*)"
_OPENER = r"#|//|/\*|<!--|--|\(\*|\{-"
# These are common in code too, so they open a comment only straight before the waiver.
_WEAK_OPENER = r"(?i)(?:[;%*!]|(?:^|\s)(?:'|rem|::|\.\.))[ \t]?$"
_CLOSER = r"\*/|-->|--%>|\*\)|-\}|#\}|#>|%>|\?>|--\}\}"


class Waiver(NamedTuple):
    """A waiver needs a reason to count. If it is `alone` on its line, it covers the next line."""

    id: str
    line: int
    reason: str
    alone: bool


def waivers_on(text: str, line: int, ids: Container[str] = ()) -> list[Waiver]:
    """Return the waivers in one line of text, whose number is `line`.

    One comment may list several of `ids`. They share the reason that follows the last.
    """
    if "scar:" not in text.lower():
        return []
    before, *rest = re.split(_WAIVER, re.sub(r"\s", " ", text))  # such as a no-break space
    opener = re.search(_OPENER, before) or re.search(_WEAK_OPENER, before.rstrip())
    if not opener:
        return []
    alone = not before[: opener.start()].strip(" \t{<%;*!\ufeff")
    found = []
    for first, words in zip(rest[::2], rest[1::2], strict=True):
        names, end = [slug(first)], 0
        while (more := re.compile(_NEXT_ID).match(words, end)) and slug(more[1]) in ids:
            names.append(slug(more[1]))
            end = more.end()
        reason = _reason(words[end:])
        found += [Waiver(name, line, reason, alone) for name in dict.fromkeys(names)]
    return found


class Waivers:
    """The waivers of one file. Lines are numbered from 1."""

    def __init__(self, lines: Sequence[str], ids: Container[str] = ()) -> None:
        self._lines = lines
        self._ids = ids

    def around(self, first: int, last: int) -> list[Waiver]:
        """Return the waivers on a hit's first or last line, or alone on the lines just above it."""
        found = [*self._on(first), *self._on(last)]
        for line in range(first - 1, 0, -1):
            above = [waiver for waiver in self._on(line) if waiver.alone]
            if not above:
                break
            found += above
        return found

    def _on(self, line: int) -> list[Waiver]:
        return waivers_on(self._lines[line - 1], line, self._ids)


def waiver_for(waivers: Iterable[Waiver], name: str, ids: Mapping[str, str]) -> Waiver | None:
    """Return a waiver whose id stands for this check, preferring one with a reason."""
    named = [waiver for waiver in waivers if ids.get(waiver.id) == name]
    return max(named, key=lambda waiver: bool(waiver.reason), default=None)


def _reason(words: str) -> str:
    reason = re.split(_CLOSER, words)[0].strip(" \t\r:,;-–—#/")
    return reason if any(char.isalnum() for char in reason) else ""
