"""A record's `## Change` section: which fix it is, and an extract of the code before and after.

It is one code block, so a reader that does not know the section still opens the record.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scar_tools.brain.formats.model import Record
from scar_tools.text.ids import slug
from scar_tools.text.markdown import blocks
from scar_tools.text.wording import fenced

HEADING = "## Change"
LONGEST_ROW = 300  # a longer one may end in `…`
_LONGEST_GAP = 20_000
_HUNK_START = re.compile(r"@@ -(\d{1,9})\S* \+(\d{1,9})\S* @@ ?(.*)")


class Hunk(NamedTuple):
    """Neighbouring lines of one file. Each row starts with `-`, `+` or a space."""

    path: str
    old_line: int
    new_line: int
    rows: tuple[str, ...]
    within: str = ""  # the enclosing definition, as git guesses it
    parses: bool = False  # with the file's other hunks, it has all that encloses its lines

    @property
    def is_cut(self) -> bool:
        """Whether it has only the start of an added line."""
        return any(len(line) >= LONGEST_ROW and line[-1] == "…" for line in self.changed("+"))

    def side(self, sign: str) -> list[int]:
        """The indexes of the rows of the code before (`-`) or after (`+`)."""
        return [index for index, row in enumerate(self.rows) if row[0] in (sign, " ")]

    def text(self, sign: str) -> str:
        return "".join(f"{self.rows[index][1:]}\n" for index in self.side(sign))

    def changed(self, sign: str) -> list[str]:
        """The removed (`-`) or added (`+`) lines."""
        return [row[1:] for row in self.rows if row[0] == sign]

    def line(self, sign: str, index: int) -> int:
        """The number of a row's line in the file before (`-`) or after (`+`)."""
        first = self.old_line if sign == "-" else self.new_line
        return first + sum(row[0] in (sign, " ") for row in self.rows[:index])

    def narrowed(self, context: int) -> list["Hunk"]:
        """The hunk's parts that lie within `context` rows of a changed one."""
        changed = (index for index, row in enumerate(self.rows) if row[0] != " ")
        kept = {near for index in changed for near in range(index - context, index + context + 1)}
        return [part._replace(parses=False) for part in self.parts(kept)]

    def parts(self, kept: set[int]) -> Iterator["Hunk"]:
        """A hunk for each run of the `kept` rows."""
        old, new, within = self.old_line, self.new_line, self.within
        for is_kept, run in itertools.groupby(range(len(self.rows)), kept.__contains__):
            part = Hunk(self.path, old, new, tuple(self.rows[n] for n in run), within, self.parses)
            if is_kept:
                yield part
            old, new = old + len(part.side("-")), new + len(part.side("+"))
            unindented = (row[1:].rstrip() for row in reversed(part.rows) if row[1:2].isalpha())
            within = next(unindented, within)


class FixExtract(NamedTuple):
    commit: str = ""
    identities: tuple[str, ...] = ()  # two records that share one are of the same fix
    introduced_by: str = ""  # the id, date and subject of the commit that wrote the removed lines
    files: tuple[str, ...] = ()
    left_out: str = ""  # how much of the fix the extract lacks
    hunks: tuple[Hunk, ...] = ()


def read_hunks(lines: Iterable[str], path: str = "") -> list[Hunk]:
    """The hunks of a unified diff. A line `diff PATH` starts another file."""
    found: list[tuple[Hunk, list[str]]] = []
    rows: list[str] = []
    for line in lines:
        if start := _HUNK_START.fullmatch(line):
            rows = []
            found.append((Hunk(path, int(start[1]), int(start[2]), (), start[3]), rows))
        elif line.startswith("diff "):
            path, rows = line.removeprefix("diff ").rstrip(), []
        elif line[:1] in ("", " ", "-", "+"):
            rows.append(line or " ")  # editors strip the space of a blank row
    return [hunk._replace(rows=tuple(rows)) for hunk, rows in found if rows]


def joined(hunks: Iterable[Hunk]) -> list[Hunk]:
    """The hunks, with each file that parses as one. Blank rows stand for those left out."""
    found: list[Hunk] = []
    for hunk in hunks:
        last = found[-1] if found and hunk.parses and found[-1].path == hunk.path else None
        gap = hunk.old_line - last.line("-", len(last.rows)) if last else -1
        if last and gap >= 0:
            found[-1] = last._replace(rows=(*last.rows, *" " * min(gap, _LONGEST_GAP), *hunk.rows))
        else:
            found.append(hunk)
    return found


def diff_lines(hunks: Iterable[Hunk]) -> list[str]:
    lines = []
    for path, group in itertools.groupby(hunks, lambda hunk: hunk.path):
        lines.append(f"diff {path}")
        for hunk in group:
            lines.append(f"@@ -{hunk.old_line} +{hunk.new_line} @@ {hunk.within}".rstrip())
            lines += (row if row != " " else "" for row in hunk.rows)
    return lines


def change_section(change: FixExtract) -> str:
    header = [
        ("commit", change.commit),
        ("identity", " ".join(change.identities)),
        ("introduced-by", change.introduced_by),
        *(("file", path) for path in change.files),
        ("left-out", change.left_out),
        *(("parses", path) for path in dict.fromkeys(h.path for h in change.hunks if h.parses)),
    ]
    lines = [f"{name} {value}" for name, value in header if value] + diff_lines(change.hunks)
    return f"{HEADING}\n\n" + fenced("\n".join(lines), "diff")


def read_changes(body: str) -> list[FixExtract]:
    """The fixes in a record's body. There is at most one, unless a person merged records."""
    if "\nidentity " not in body:
        return []
    diffs = (token.content for token in blocks(body) if token.info.strip() == "diff")
    return [_change(text) for text in diffs if text.startswith("commit ")]


def incidents(record: Record) -> set[str]:
    """The names of a record's incident: its `incident`, and its fix's commit and identities."""
    changes = read_changes(record.body)
    fixes = (identity for change in changes for identity in change.identities)
    harvested = re.findall(r"(?m)^- Commit: ([0-9a-f]{12})\n- (?:Reverts|Fixes): ", record.body)
    commits = map(commit_incident, [*harvested, *(change.commit for change in changes)])
    return {slug(record.incident), *fixes, *commits} - {""}


def commit_incident(commit: str) -> str:
    return commit and f"commit-{commit[:12]}"


def _change(text: str) -> FixExtract:
    def values(name: str) -> list[str]:
        return re.findall(rf"(?m)^{name} (.*\S)", text)

    parsed, hunks = set(values("parses")), read_hunks(text.removesuffix("\n").split("\n"))
    return FixExtract(
        "".join(values("commit")[:1]),
        tuple(" ".join(values("identity")).split()),
        "".join(values("introduced-by")[:1]),
        tuple(values("file")),
        "".join(values("left-out")[:1]),
        tuple(hunk._replace(parses=hunk.path in parsed) for hunk in hunks),
    )
