"""Waivers: a comment, `scar: allow ID reason`, that excuses one hit."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from scar_tools.text.ids import qualified, slug

_WAIVER = r"(?i)\bscar:[ \t]*allow[ \t]+(\w[^\s:,;*/()<>–—]*)"
_NEXT_ID = r"(?i)(?:[\s,;&+/]|\b(?:and|or)\s)+(\w[^\s:,;*/()<>–—]*)"
_OPENER = r"#|//|/\*|<!--|--|[({@]\*|\{-|\{\{~?!|\{%-?\s*comment"
# These are common in code too, so they open a comment only straight before the waiver.
_WEAK_OPENER = r"(?i)(?:[;%*!]|(?:^|\s)(?:'|rem|::|\.\.)|^\s*/)[ \t]?$"
_CLOSER = r"\*[/)}@]|-->|-*%>|[#-]\}|#>|\?>|\}\}|\{%-?\s*endcomment|(?<=\s)%\}"
# What a template language puts before a comment's opener.
_TAG = r"(?:<\?php|[ \t{<%;*!~\ufeff-])*"
_LINE_COMMENT = r"(?i)\s*(?://|(?:-?#+|--|;+|%+|!|'|rem|::)(?:\s|$))"
_BLOCK_OPENER = _TAG + r"(?:[/({@]\*|<!--|<%[#!]|<%--|<#|\{[#-]|\{\{(?:~?!|--)|\{%-?\s*comment)"
_LONGEST_COMMENT = 60  # lines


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
    alone = bool(re.fullmatch(_TAG, before[: opener.start()]))
    found = []
    for first, words in zip(rest[::2], rest[1::2], strict=True):
        names, end = [slug(first)], 0
        while more := re.compile(_NEXT_ID).match(words, end):
            name, whole = slug(more[1]), qualified(names[-1], slug(more[1]))
            if more[0] == f"/{more[1]}" and whole in ids:
                names[-1] = whole
            elif name in ids or _names_a_brain(name, words[more.end() :], ids):
                names.append(name)
            else:
                break
            end = more.end()
        reason = _reason(words[end:])
        found += [Waiver(name, line, reason, alone) for name in dict.fromkeys(names)]
    return found


def _names_a_brain(word: str, rest: str, ids: Container[str]) -> bool:
    """Whether the word and what follows it are the `NAME/ID` of an included lesson."""
    after = rest.startswith("/") and re.match(_NEXT_ID, rest)
    return bool(after and qualified(word, slug(after[1])) in ids)


class Waivers:
    """The waivers of one file, whose hits start on `hit_lines`. Lines are numbered from 1."""

    def __init__(
        self, lines: Sequence[str], ids: Container[str] = (), hit_lines: Container[int] = ()
    ) -> None:
        self._lines = lines
        self._ids = ids
        self._hit_lines = hit_lines
        self._on = cache(lambda at: waivers_on(lines[at], at + 1, ids))

    def around(self, first: int, last: int) -> list[Waiver]:
        """Return the waivers on the first or last line of a hit or its statement, or just above."""
        from scar_tools.text.signatures import statements

        starts, ends = statements.edges(self._lines, first - 1, last - 1)
        found = [waiver for at in (*starts, *ends) for waiver in self._on(at)]
        found += (waiver for at in starts for waiver in self._above(at))
        # Prettier moves a comment that follows `{` to the next line. There it may have its own hit.
        for at in ends:
            is_free = at + 1 < len(self._lines) and at + 3 not in self._hit_lines
            if is_free and statements.opens_block(self._lines[at]):
                found += (waiver for waiver in self._on(at + 1) if waiver.alone)
        return found

    def _above(self, at: int) -> Iterator[Waiver]:
        """The waivers in the comments that end on the line before index `at`."""
        top = max(at - _LONGEST_COMMENT, 0)
        while (at := at - 1) >= top:
            if (start := self._block_start(at, top)) is not None:
                for inner in range(start, at + 1):
                    yield from waivers_on(f"# {self._lines[inner]}", inner + 1, self._ids)
                at = start
            elif alone := [waiver for waiver in self._on(at) if waiver.alone]:
                yield from alone
            elif not re.match(_LINE_COMMENT, self._lines[at]):
                return

    def _block_start(self, end: int, top: int) -> int | None:
        """Where a comment such as `/* */` starts, if it ends at `end` and has no code beside it."""
        _, *closed = re.split(_CLOSER, _less_tag(self._lines[end]))
        if not closed or re.search(r"\w", "".join(closed)):
            return None
        for at in range(end, top - 1, -1):
            if at < end and re.search(_CLOSER, _less_tag(self._lines[at])):
                return None
            if re.match(_BLOCK_OPENER, self._lines[at]):
                return at
        return None


def waiver_for(waivers: Iterable[Waiver], name: str, ids: Mapping[str, str]) -> Waiver | None:
    """Return a waiver whose id stands for this check, preferring one with a reason."""
    named = [waiver for waiver in waivers if ids.get(waiver.id) == name]
    return max(named, key=lambda waiver: bool(waiver.reason), default=None)


def _less_tag(line: str) -> str:
    """A line without Django's opening tag, whose end would pass for the comment's."""
    return re.sub(r"\{%-?\s*comment\s*-?%\}", "", line)


def _reason(words: str) -> str:
    reason = re.split(_CLOSER, words)[0].strip(" \t\r:,;-–—#/")
    return reason if any(char.isalnum() for char in reason) else ""
