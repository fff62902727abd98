"""Choosing the part of a fix's diff that its record keeps."""

import re
from collections.abc import Callable, Iterable, Iterator

from scar_tools.brain.fix_code import enclosing_rows
from scar_tools.brain.formats.change import LONGEST_ROW, Hunk
from scar_tools.brain.verification import Match, verify
from scar_tools.privacy.credentials import REDACTED
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.file_roles import role
from scar_tools.text.signatures.model import Signature

CONTEXT = 6  # unchanged lines, enough for a structural pattern to see a whole statement
_MOST_ROWS = 160
_MOST_ROWS_OF_HUNK = 60
_MOST_ENCLOSING_ROWS = 500
_MOST_MATCHES = 20
_LARGEST_WHOLE_FILE = 100_000  # characters
_LONGEST_ADDED_ROW = 1000
# A quoted value under a secret's name, and a line of a key whose header is outside the hunk.
_SECRET = re.compile(
    r"""(?im)(?:pass(?:word|wd|phrase)|secret|(?:api|access|secret|private)_?key|token)["']?"""
    r"""[ \t]*(?:=>|:=|[:=])[ \t]*["']([^\s"'$<{]{4,200})["']"""
    r"""|^[-+ ][ \t"']*((?=[a-z+/]*\d)[a-z0-9+/]{60,}={0,2})(?:\\n)?["', +\\]*$"""
)


def pieces(hunks: Iterable[Hunk]) -> Iterator[Hunk]:
    """The hunks, with each long one split so that any part of it can be kept."""
    for hunk in (part for whole in hunks for part in whole.narrowed(CONTEXT)):
        for context in (CONTEXT, 3, 1, 0):
            parts = hunk.narrowed(context)
            if all(len(part.rows) <= _MOST_ROWS_OF_HUNK for part in parts):
                yield from parts
                break
        else:
            yield from (piece for part in parts for piece in _split(part))


def extract(
    files: list[Hunk], wanted: Callable[[Hunk], int] | None, signature: Signature | None
) -> list[Hunk]:
    """The hunks to keep, redacted. With a `signature`, they give the verdict that the files do."""
    if not signature:
        return _extract(files, wanted, [])
    result = verify(signature, files)
    # What it gets wrong comes first, so that no limit can hide a failure.
    matches = [*result.wrong, *result.caught][:_MOST_MATCHES]
    lines = [(m.hunk.path, m.sign, m.hunk.line(m.sign, m.rows[0])) for m in matches]

    def matched(piece: Hunk) -> int:
        for place, (path, sign, line) in enumerate(lines):
            span = range(piece.line(sign, 0), piece.line(sign, len(piece.rows)))
            if path == piece.path and line in span:
                return len(lines) - place + 1
        return any(path == piece.path for path, _, _ in lines)

    def agrees(hunks: list[Hunk]) -> bool:
        return verify(signature, hunks).verified == result.verified

    kept = _extract(files, matched, matches)
    if not matches or agrees(kept):
        return kept
    file = matches[0].hunk  # the check looks beyond the function, as at an import
    if sum(map(len, file.rows)) > _LARGEST_WHOLE_FILE:
        return kept
    wider = sorted([redacted(file), *(hunk for hunk in kept if hunk.path != file.path)])
    return wider if agrees(wider) else kept


def _extract(
    files: list[Hunk], wanted: Callable[[Hunk], int] | None, matches: list[Match]
) -> list[Hunk]:
    """The chosen pieces of each file, with what encloses them while there is room."""
    chosen, by_path = _chosen(list(pieces(files)), wanted), {file.path: file for file in files}
    kept, room = [], _MOST_ENCLOSING_ROWS
    for path in dict.fromkeys(piece.path for piece in chosen):
        file, own = by_path[path], [piece for piece in chosen if piece.path == path]
        rows = {row for match in matches if match.hunk.path == path for row in match.rows}
        around = enclosing_rows(file, rows | _changed(file, own), CONTEXT) if file.parses else None
        if around and len(around) <= room:
            own, room = list(file.parts(around)), room - len(around)
        kept += own
    return [redacted(hunk) for hunk in sorted(kept)]


def _changed(file: Hunk, parts: list[Hunk]) -> set[int]:
    """The indexes that the parts' changed rows have in the whole file."""
    return {
        side[part.line(sign, index) - file.line(sign, 0)]
        for sign, side in ((sign, file.side(sign)) for sign in "-+")
        for part in parts
        for index, row in enumerate(part.rows)
        if row[0] == sign
    }


def _chosen(hunks: list[Hunk], wanted: Callable[[Hunk], int] | None) -> list[Hunk]:
    """The most `wanted` hunks, then those of the files that are likeliest to hold the mistake."""
    main = min((role(hunk.path) for hunk in hunks), default=None)
    first = {hunk: score for hunk in hunks if wanted and (score := wanted(hunk))}
    others = sorted((h for h in hunks if role(h.path) == main and h not in first), key=_rank)
    if sum(len(hunk.rows) for hunk in (*first, *others)) > _MOST_ROWS:
        others = [part for hunk in others for part in hunk.narrowed(2)]
    kept, room = [], _MOST_ROWS
    for hunk in (*sorted(first, key=lambda hunk: (-first[hunk], role(hunk.path))), *others):
        if len(hunk.rows) <= room:
            kept.append(hunk)
            room -= len(hunk.rows)
    return kept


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


def redacted(hunk: Hunk) -> Hunk:
    """Rows are cut only after redaction, since part of a credential would not be recognised."""
    rows = [row[: 20 * LONGEST_ROW] for row in (f" {hunk.within}", *hunk.rows)]
    text = _SECRET.sub(_without_value, scrubbed("\n".join(rows)))
    within, *rows = map(_cut, re.sub(r"[\0\r]", "", text).split("\n"))
    signed = (row if row[:1] in ("-", "+", " ") else f" {row}" for row in rows)
    return hunk._replace(rows=tuple(signed), within=within.strip())


def _cut(row: str) -> str:
    longest = _LONGEST_ADDED_ROW if row[:1] == "+" else LONGEST_ROW
    return row if len(row) <= longest else row[:longest] + "…"


def _without_value(match: re.Match[str]) -> str:
    start, end = (place - match.start() for place in match.span(match.lastindex or 0))
    return match[0][:start] + REDACTED + match[0][end:]
