"""A record's `## Change` section: which fix it is, and an extract of the code before and after.

It is one code block, so a reader that does not know the section still opens the record.
"""

import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.brain.formats.model import Record
from scar_tools.text.ids import slug
from scar_tools.text.markdown import blocks
from scar_tools.text.wording import fenced

HEADING = "## Change"
_HUNK_START = re.compile(r"@@ -(\d{1,9})\S* \+(\d{1,9})\S* @@ ?(.*)")


class Hunk(NamedTuple):
    """Neighbouring lines of one file. Each row starts with `-`, `+` or a space."""

    path: str
    old_line: int
    new_line: int
    rows: tuple[str, ...]
    within: str = ""  # the enclosing definition, as git guesses it

    def side(self, sign: str) -> list[int]:
        """The indexes of the rows of the code before (`-`) or after (`+`)."""
        return [index for index, row in enumerate(self.rows) if row[0] in (sign, " ")]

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
        runs = itertools.groupby(range(len(self.rows)), kept.__contains__)
        return [
            self._replace(
                old_line=self.line("-", run[0]),
                new_line=self.line("+", run[0]),
                rows=self.rows[run[0] : run[-1] + 1],
            )
            for run in (list(indexes) for is_kept, indexes in runs if is_kept)
        ]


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

    return FixExtract(
        "".join(values("commit")[:1]),
        tuple(" ".join(values("identity")).split()),
        "".join(values("introduced-by")[:1]),
        tuple(values("file")),
        "".join(values("left-out")[:1]),
        tuple(read_hunks(text.removesuffix("\n").split("\n"))),
    )
