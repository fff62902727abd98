"""Running the scan on the code before and after a fix, to see whether a check tells them apart."""

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.fix_code import code_of
from scar_tools.brain.formats.change import Hunk, joined, read_changes
from scar_tools.text.code_comments import blank_comments
from scar_tools.text.file_roles import TESTS, role
from scar_tools.text.signatures.files import FileHit, FileScanner
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.new_hits import pair_up, without_layout


class Match(NamedTuple):
    """Some rows on one side of a hunk: `-` is before the fix, and `+` after it."""

    hunk: Hunk
    sign: str
    rows: tuple[int, ...]
    hit: FileHit | None = None

    @property
    def lines(self) -> list[str]:
        return [self.hunk.rows[index][1:] for index in self.rows]

    @property
    def place(self) -> str:
        return f"{self.hunk.path}:{self.hunk.line(self.sign, self.rows[0])}"

    @property
    def changed_rows(self) -> range:
        """Its rows, with all the changed ones that they touch."""
        rows, first, last = self.hunk.rows, self.rows[0], self.rows[-1]
        while first and rows[first - 1][0] != " ":
            first -= 1
        while last + 1 < len(rows) and rows[last + 1][0] != " ":
            last += 1
        return range(first, last + 1)


class Verification(NamedTuple):
    caught: list[Match]  # before the fix, and ended by it
    wrong: list[Match]  # made by the fix, or on what it wrote
    unchanged: list[Match]  # both before and after
    only_in_comments: bool = False  # said of `caught`
    cut: bool = False  # a record keeps only the start of a line that the fix wrote

    @property
    def verified(self) -> bool:
        return bool(self.caught) and not (self.wrong or self.only_in_comments or self.cut)

    @property
    def fix_verified(self) -> bool:
        """Whether the rewrite gives what the fix wrote, at each place that the fix kept."""
        places = [m for m in self.caught if m.hit and m.hit.edit and not _is_dropped(m)]
        return self.verified and bool(places) and all(map(_is_rewritten_as_fixed, places))


class FixVerdict(NamedTuple):
    """How a lesson's check does on one of the fixes that the lesson cites."""

    record: str
    commit: str
    fires_before: bool
    verified: bool
    fix_verified: bool
    caught: frozenset[str]  # the rows of the fix on which it fires


def fix_verdicts(brain: Brain, lesson_id: str) -> list[FixVerdict]:
    facts = brain.lessons[lesson_id]
    names = brain.cited(facts) if facts.has_signature else ()
    cited = [name for name in names if name in brain.records]
    verdicts = []
    for record in map(brain.record, cited):
        if (changes := read_changes(record.body)) and (check := brain.lesson(lesson_id).signature):
            result = verify(check, code_of(brain.project, record))
            said = bool(result.caught), result.verified, result.fix_verified
            caught = frozenset(m.hunk.rows[row] for m in result.caught for row in m.rows)
            verdicts.append(FixVerdict(record.id, changes[0].commit, *said, caught))
    return verdicts


def is_verified(brain: Brain, lesson_id: str) -> bool:
    """Whether the check fires before a cited fix, and not on what that wrote."""
    return verified_json(brain, lesson_id)["verified"]


def is_fix_verified(brain: Brain, lesson_id: str) -> bool:
    return verified_json(brain, lesson_id)["fix_verified"]


def verified_json(brain: Brain, lesson_id: str) -> dict[str, bool]:
    """Both answers, for one reading of the fixes. An included lesson has its source's."""
    verdicts, at_source = fix_verdicts(brain, lesson_id), dict(brain.lessons[lesson_id].counts)
    keys = "verified", "fix_verified"
    return {key: key in at_source or any(getattr(one, key) for one in verdicts) for key in keys}


def verify(signature: Signature, hunks: Iterable[Hunk]) -> Verification:
    scanner = FileScanner({"": signature})
    read = [h for h in joined(hunks) if signature.kind == "command" or scanner.reads(h.path)]
    # A changelog may describe the mistake, and a lock file repeat it, but the fix is in the code.
    read = [hunk for hunk in read if role(hunk.path) <= TESTS] or read
    result = _compared(scanner, signature, read)
    # A few lines that were cut from the middle of a string do not parse, but fewer may.
    for context in (3, 1, 0) if signature.kind == "ast" else ():
        if not (result.caught or result.wrong or any(hunk.parses for hunk in read)):
            parts = [part for hunk in read for part in hunk.narrowed(context)]
            result = _compared(scanner, signature, parts)
    return result


def _compared(scanner: FileScanner, signature: Signature, hunks: list[Hunk]) -> Verification:
    before, after = (
        [match for hunk in hunks for match in _matches(scanner, signature, hunk, sign)]
        for sign in "-+"
    )
    pairs = pair_up(*([m.hit for m in side if m.hit] for side in (before, after)))
    lasting = set(pairs.values())
    caught = [match for index, match in enumerate(before) if index not in lasting]
    # A regression test may well hold the mistake that the code had.
    judged = min((role(match.hunk.path) for match in caught), default=None)
    was = {without_layout("".join(match.lines)) for match in before}
    result = Verification([m for m in caught if role(m.hunk.path) == judged], [], [])
    for index, match in enumerate(after):
        if index in pairs and without_layout("".join(match.lines)) in was:
            result.unchanged.append(match)
        elif judged is None or role(match.hunk.path) <= judged:
            result.wrong.append(match)
    sees_comments = signature.kind != "ast" or "comment" in signature.shown
    return result._replace(
        only_in_comments=sees_comments and bool(caught) and not any(map(_in_code, result.caught)),
        cut=any(hunk.is_cut for hunk in hunks),
    )


def _matches(scanner: FileScanner, signature: Signature, hunk: Hunk, sign: str) -> Iterator[Match]:
    rows, text = hunk.side(sign), hunk.text(sign)
    if signature.kind == "command":
        hits = _commands(scanner, hunk.path, text)
    else:
        is_fragment = signature.kind == "ast" and not hunk.parses
        hits = scanner.scan(hunk.path, textwrap.dedent(text) if is_fragment else text)
    for hit in hits:
        if span := tuple(rows[hit.line - 1 : hit.end_line]):
            # Hits pair up by name. One that moved from the code into a test was still fixed.
            yield Match(hunk, sign, span, hit._replace(name=str(role(hunk.path)), waiver=None))


def _commands(scanner: FileScanner, path: str, text: str) -> list[FileHit]:
    """The lines that a `command` check would stop, if an agent ran them."""
    lines = text.split("\n")
    starts = itertools.accumulate((len(line) + 1 for line in lines), initial=0)
    return [
        FileHit("", "command", path, number, number, line, line, None, text, start)
        for number, (line, start) in enumerate(zip(lines, starts, strict=False), 1)
        if scanner.matcher.in_command(line.strip())[0]
    ]


def _in_code(match: Match) -> bool:
    hit = match.hit
    assert hit
    return bool(blank_comments(hit.path, hit.source)[hit.start :][: len(hit.code)].strip())


def _is_dropped(match: Match) -> bool:
    """Whether the fix took the place out, where the rewrite would mend it."""
    signs = {match.hunk.rows[index][0] for index in match.changed_rows}
    return bool(match.hit and match.hit.edit and match.hit.edit.text) and signs == {"-"}


def _is_rewritten_as_fixed(match: Match) -> bool:
    """Whether the fix wrote the replacement, between what stood on either side of the match."""
    hit = match.hit
    assert hit and hit.edit
    old, (start, end, text) = blank_comments(hit.path, hit.source), hit.edit
    left, right = old[:start].rpartition("\n")[2], old[end:].partition("\n")[0]
    wanted = [*_tokens(left)[-1:], *_tokens(blank_comments(hit.path, text)), *_tokens(right)[:1]]
    new = blank_comments(hit.path, match.hunk.text("+")).split("\n")
    rows = match.changed_rows
    written = [n for row, n in zip(match.hunk.side("+"), new, strict=False) if row in rows]
    if not wanted:
        return not any(map(_tokens, written))
    # Where the match began or ended a line, so must its replacement.
    opening, closing = ("" if side.strip() else r"\n" for side in (left, right))
    pattern = " ".join([opening, r" (?:\n )*".join(map(re.escape, wanted)), closing])
    lines = (" ".join(tokens) for tokens in map(_tokens, written) if tokens)
    return bool(re.search(pattern, "\n " + " \n ".join(lines) + " \n"))


def _tokens(code: str) -> Sequence[str]:
    """Words and marks, less two choices that formatters make: commas, and the kind of quotes."""
    return re.findall(r"\w+|[^\s,]", code.replace("'", '"'))
