"""Trying a signature on the real code before and after a fix, as its record keeps it."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import Hunk, read_changes
from scar_tools.brain.formats.model import Record
from scar_tools.text.signatures.matcher import Matcher
from scar_tools.text.signatures.model import Signature


class Match(NamedTuple):
    """A match on one side of a hunk: `-` is before the fix, and `+` after it."""

    hunk: Hunk
    sign: str
    rows: tuple[int, ...]

    @property
    def lines(self) -> list[str]:
        return [self.hunk.rows[index][1:] for index in self.rows]

    @property
    def place(self) -> str:
        return f"{self.hunk.path}:{self.hunk.line(self.sign, self.rows[0])}"

    @property
    def on_changed_line(self) -> bool:
        return any(self.hunk.rows[index][0] == self.sign for index in self.rows)


class Verification(NamedTuple):
    caught: list[Match]  # before the fix, and ended by it
    wrong: list[Match]  # on what the fix wrote
    unchanged: list[Match]  # on neighbouring lines, both before and after

    @property
    def verified(self) -> bool:
        return bool(self.caught) and not self.wrong


def verify(signature: Signature, hunks: Iterable[Hunk]) -> Verification:
    matcher = Matcher({"": signature})
    result = Verification([], [], [])
    for hunk in hunks:
        before, after = (_matches(matcher, signature.kind, hunk, sign) for sign in "-+")
        starts = {match.rows[0] for match in after}
        ended = [m for m in before if m.rows[0] not in starts and _borders_change(m)]
        result.caught.extend(ended)
        # A match that was on changed lines and still starts at the same line was not fixed.
        kept = {m.rows[0] for m in before if m.on_changed_line}
        for match in after:
            wrong = match.on_changed_line or match.rows[0] in kept
            (result.wrong if wrong else result.unchanged).append(match)
    return result


def hunks_of(record: Record) -> list[Hunk]:
    return [hunk for change in read_changes(record.body) for hunk in change.hunks]


def is_verified(brain: Brain, lesson_id: str) -> bool:
    """Whether the signature fires before a cited fix, and not on the lines that it wrote."""
    facts = brain.lessons[lesson_id]
    cited = [name for name in facts.records if name in brain.records] if facts.has_signature else []
    fixes = [hunks for name in cited if (hunks := hunks_of(brain.record(name)))]
    signature = brain.lesson(lesson_id).signature if fixes else None
    return signature is not None and any(verify(signature, hunks).verified for hunks in fixes)


def _borders_change(match: Match) -> bool:
    """Whether it is on a removed line, or the fix added a line within or next to it."""
    near = match.hunk.rows[max(match.rows[0] - 1, 0) : match.rows[-1] + 2]
    return match.on_changed_line or any(row[0] != " " for row in near)


def _matches(matcher: Matcher, kind: str, hunk: Hunk, sign: str) -> list[Match]:
    found: dict[int, Match] = {}
    for rows in _excerpts(hunk, sign) if kind == "ast" else [hunk.side(sign)]:
        lines = [hunk.rows[index][1:] for index in rows]
        for first, last in _spans(matcher, kind, hunk.path, lines):
            if span := tuple(rows[first - 1 : last]):
                found.setdefault(span[0], Match(hunk, sign, span))
    return [found[start] for start in sorted(found)]


def _excerpts(hunk: Hunk, sign: str) -> Iterator[list[int]]:
    """A side from each of its first lines on: cut in the middle of a string, it may not parse."""
    rows = hunk.side(sign)
    changed = next(index for index, row in enumerate((*hunk.rows, "+")) if row[0] != " ")
    return (rows[start:] for start in range(changed + 1))


def _spans(matcher: Matcher, kind: str, path: str, lines: list[str]) -> list[tuple[int, int]]:
    if kind == "command":
        return [(n, n) for n, line in enumerate(lines, 1) if matcher.in_command(line.strip())[0]]
    text = "".join(f"{line}\n" for line in lines)
    matches = matcher.in_text(path, textwrap.dedent(text) if kind == "ast" else text)
    return [(match.line, match.end_line) for match in matches]
