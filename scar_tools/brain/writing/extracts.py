"""Choosing the part of a fix's diff that its record keeps."""

import re
from collections.abc import Callable, Iterable, Iterator

from scar_tools.brain.formats.change import Hunk
from scar_tools.privacy.credentials import REDACTED
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.file_roles import role

CONTEXT = 6  # unchanged lines, enough for a structural pattern to see a whole statement
_MOST_ROWS = 160
_MOST_ROWS_OF_HUNK = 60
_LONGEST_ROW = 300
# A quoted value under a secret's name, and a line of a key whose header is outside the hunk.
_SECRET = re.compile(
    r"""(?im)(?:pass(?:word|wd|phrase)|secret|(?:api|access|secret|private)_?key|token)["']?"""
    r"""[ \t]*(?:=>|:=|[:=])[ \t]*["']([^\s"'$<{]{4,200})["']"""
    r"""|^[-+ ][ \t"']*((?=[a-z+/]*\d)[a-z0-9+/]{60,}={0,2})(?:\\n)?["', +\\]*$"""
)


def pieces(hunks: Iterable[Hunk]) -> Iterator[Hunk]:
    """The hunks, with each long one split so that any part of it can be kept."""
    for hunk in hunks:
        for context in (CONTEXT, 3, 1, 0):
            parts = hunk.narrowed(context)
            if all(len(part.rows) <= _MOST_ROWS_OF_HUNK for part in parts):
                yield from parts
                break
        else:
            yield from (piece for part in parts for piece in _split(part))


def extract(hunks: list[Hunk], main: int, wanted: Callable[[Hunk], int] | None) -> list[Hunk]:
    """The hunks to keep, redacted: the most `wanted` ones, then those of the `main` role."""
    first = {hunk: score for hunk in hunks if wanted and (score := wanted(hunk))}
    others = sorted((h for h in hunks if role(h.path) == main and h not in first), key=_rank)
    if sum(len(hunk.rows) for hunk in (*first, *others)) > _MOST_ROWS:
        others = [part for hunk in others for part in hunk.narrowed(2)]
    kept, room = [], _MOST_ROWS
    for hunk in (*sorted(first, key=lambda hunk: (-first[hunk], role(hunk.path))), *others):
        if len(hunk.rows) <= room:
            kept.append(hunk)
            room -= len(hunk.rows)
    return [_redacted(hunk) for hunk in sorted(kept)]


def _rank(hunk: Hunk) -> tuple[bool, bool]:
    """Replaced lines come before added ones, and changes of spacing come last."""
    removed, added = ("".join("".join(hunk.changed(sign)).split()) for sign in "-+")
    return removed == added, not removed


def _split(hunk: Hunk) -> Iterator[Hunk]:
    """A hunk without context, as pieces that each have some removed and some added lines."""
    size = _MOST_ROWS_OF_HUNK // 2
    removed, added = ([row for row in hunk.rows if row[0] == sign] for sign in "-+")
    for start in range(0, max(len(removed), len(added)), size):
        yield hunk._replace(
            old_line=hunk.old_line + min(start, len(removed)),
            new_line=hunk.new_line + min(start, len(added)),
            rows=(*removed[start : start + size], *added[start : start + size]),
        )


def _redacted(hunk: Hunk) -> Hunk:
    """Rows are cut only after redaction, since part of a credential would not be recognised."""
    rows = [row[: 20 * _LONGEST_ROW] for row in (f" {hunk.within}", *hunk.rows)]
    text = _SECRET.sub(_without_value, scrubbed("\n".join(rows)))
    within, *rows = (
        row if len(row) <= _LONGEST_ROW else row[:_LONGEST_ROW] + "…"
        for row in re.sub(r"[\0\r]", "", text).split("\n")
    )
    signed = (row if row[:1] in ("-", "+", " ") else f" {row}" for row in rows)
    return hunk._replace(rows=tuple(signed), within=within.strip())


def _without_value(match: re.Match[str]) -> str:
    start, end = (place - match.start() for place in match.span(match.lastindex or 0))
    return match[0][:start] + REDACTED + match[0][end:]
