"""Whether a change takes back one edit of a recorded fix.

It does if the old lines return to the same place, or if the fix's lines are cut out and the code
around them stays. Code that moves, is rewritten, or goes with its function is not taken back.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from scar_tools.brain.formats.change import Hunk
from scar_tools.recall.undoing.lines import (
    Line,
    bare,
    code_lines,
    distinctive,
    without,
    without_keywords,
)
from scar_tools.recall.undoing.sides import NEAR, Replacement, Sides
from scar_tools.recall.work import ChangedFile
from scar_tools.text.file_roles import role

_NEIGHBOURS = 3  # distinctive lines on each side of an edit, by which its place is known
_MOST_KEPT = 1 / 3  # of what the fix wrote: with more of it in the new code, it was reworked
_MOST_OTHERS = 0.5  # code that goes with the fix's, as a share of that
_LEAST_OF_CHANGE = 0.25
_TOKEN = r"""\w+|[^\s\w"'`,;(){}\\]+"""


class Edit(NamedTuple):
    """Neighbouring lines that a fix changed, with the code above and below them afterwards."""

    path: str
    put: list[Line]
    took: list[Line]
    above: list[Line]
    below: list[Line]

    @property
    def size(self) -> int:
        return _size(_keys(self.put) ^ _keys(self.took))


def edits_of(hunks: Sequence[Hunk]) -> Iterator[Edit]:
    """The edits that change code. A fix's tests count only if it has nothing else."""
    main = min((role(hunk.path) for hunk in hunks), default=0)
    for hunk in (hunk for hunk in hunks if role(hunk.path) == main):
        rows = [row for row in hunk.rows if bare(row[1:])]
        end = 0
        for is_context, run in groupby(rows, lambda row: row[0] == " "):
            start, end = end, end + len(list(run))
            if is_context:
                continue
            put, took = (_side(rows[start:end], sign) for sign in "+-")
            if _joined(put) != _joined(took):
                around = rows[:start][-NEAR:], rows[end:][:NEAR]
                yield Edit(hunk.path, put, took, *(_side(side, "+ ") for side in around))


def _side(rows: list[str], signs: str) -> list[Line]:
    return code_lines((0, row[1:]) for row in rows if row[0] in signs)


def _joined(lines: Iterable[Line]) -> str:
    return "".join(line.key for line in lines)


def _keys(lines: Iterable[Line]) -> set[str]:
    return {line.key for line in lines}


def _size(keys: Iterable[str]) -> int:
    return sum(map(len, keys))


def _is_half(keys: set[str], of: set[str]) -> bool:
    """Whether `keys` has half of `of` or more. Longer lines count for more."""
    return 2 * _size(keys & of) >= _size(of)


def _words(lines: Iterable[Line]) -> set[str]:
    return {word for line in lines for word in re.findall(r"\w+", line.text)}


def _terms(lines: Iterable[Line]) -> set[tuple[str, ...]]:
    """Each token, and each pair of neighbouring ones."""
    tokens = re.findall(_TOKEN, "\n".join(line.text for line in lines))
    return {*zip(tokens), *pairwise(tokens)}


def _lines_of(replacements: list[Replacement]) -> tuple[list[Line], list[Line]]:
    removed = [line for each in replacements for line in each.removed]
    return removed, [line for each in replacements for line in each.added]


class Change:
    """All that a change does to the files of one role, between which lines may move."""

    def __init__(self, files: Sequence[ChangedFile], file_role: int) -> None:
        self._files = [file for file in files if role(file.path) == file_role]

    @cached_property
    def _added(self) -> list[Line]:
        return code_lines(line for file in self._files for line in file.added.items())

    @cached_property
    def terms(self) -> set[tuple[str, ...]]:
        return _terms(self._added)

    @cached_property
    def _removed(self) -> list[Line]:
        return code_lines((0, text) for file in self._files for text in file.removed)

    @cached_property
    def gained(self) -> str:
        """Its new code as one text, so that it does not matter where a line is wrapped."""
        return _joined(without(self._added, self._removed))

    @cached_property
    def lost(self) -> str:
        return _joined(without(self._removed, self._added))

    @cached_property
    def size(self) -> int:
        return _size(_keys(self._added) ^ _keys(self._removed))


class FileChange:
    """One file of a change. `read` gives its text before and after, and is seldom called."""

    def __init__(
        self, change: Change, file: ChangedFile, read: Callable[[str], tuple[str, str]]
    ) -> None:
        self.change, self._path, self._read = change, file.path, read
        self._removed = set(map(bare, file.removed))
        self._added_at = file.added
        added = list(map(bare, file.added.values()))
        self._added, self._added_text = set(added), "".join(added)

    def undoing(self, edits: Sequence[Edit], is_revert: bool) -> int:
        """The first line of the new file at which a fix or a revert is taken back, or 0.

        Half of what it did to the file must be. Less of a fix counts in a change that does
        little else.
        """
        if not (found := self.undone(edits, is_revert)):
            return 0
        paths = {edit.path for _, edit in found}
        undone = sum(edit.size for _, edit in found)
        is_most = 2 * undone >= sum(edit.size for edit in edits if edit.path in paths)
        if is_most or (not is_revert and undone >= _LEAST_OF_CHANGE * self.change.size):
            return min(line for line, _ in found)
        return 0

    def undone(self, edits: Sequence[Edit], is_revert: bool) -> list[tuple[int, Edit]]:
        """Each edit that is taken back, with its line. What a revert put in is free to go."""
        own = set() if is_revert else {line.key for edit in edits for line in edit.put}
        return [(line, edit) for edit in edits if (line := self._line_of(edit, own))]

    def reworks(self, edits: Sequence[Edit]) -> bool:
        """Whether much of what the edits wrote is in the file's new code."""
        took = [line for edit in edits for line in edit.took]
        wrote = _terms(line for edit in edits for line in edit.put) - _terms(took)
        old = self._removed | _keys(took)
        new = (line for line in code_lines(self._added_at.items()) if line.key not in old)
        return len(wrote & _terms(new)) > _MOST_KEPT * len(wrote)

    def _line_of(self, edit: Edit, own: set[str]) -> int:
        # The changed lines alone settle most cases, so the whole file is read only after them.
        took = _keys(edit.took)
        may_return = took & self._added or (took and _joined(edit.took) in self._added_text)
        may_be_cut = own and _keys(edit.put) & self._removed and self._is_dropped(edit)
        if not (may_return or may_be_cut) or role(edit.path) != role(self._path):
            return 0
        if not (here := [each for each in self._sides.replacements if self._is_at(edit, each)]):
            return 0
        return self._restores(edit, here) or (self._cuts(edit, own, here) if may_be_cut else 0)

    def _is_dropped(self, edit: Edit) -> bool:
        """Whether little of what the edit wrote is in the change's new code, in any file."""
        wrote = _terms(edit.put) - _terms(edit.took)
        return bool(wrote) and len(wrote & self.change.terms) <= _MOST_KEPT * len(wrote)

    def _is_at(self, edit: Edit, replacement: Replacement) -> bool:
        """Whether it touches the edit's lines, and not a copy of them in another place."""
        gone = _keys(edit.put) & _keys(replacement.removed)
        if not (gone or _keys(edit.took) & _keys(replacement.added)):
            return False
        above, below = (
            [line.key for line in side if distinctive(line.text)]
            for side in (reversed(edit.above), edit.below)
        )
        neighbours = {*above[:_NEIGHBOURS], *below[:_NEIGHBOURS]}
        if 2 * len(neighbours & replacement.near) >= len(neighbours) > 0:
            return True
        if edit.path != self._path:
            return False
        rare = (line.text for line in replacement.removed if line.key in gone)
        return not neighbours or any(map(self._sides.is_unique, filter(distinctive, rare)))

    def _restores(self, edit: Edit, here: list[Replacement]) -> int:
        """The line at which the code that the edit replaced is back, or 0."""
        new, old = _keys(edit.put) - _keys(edit.took), _keys(edit.took) - _keys(edit.put)
        removed, added = _lines_of(here)
        returned = old - _keys(removed)
        back = [line for line in added if line.key in returned]
        is_telling = back and (new or any(distinctive(line.text) for line in back))
        if (
            is_telling
            and _is_half(_keys(back), old)
            and _is_half(_keys(removed) - _keys(added), new)
        ):
            return back[0].number
        # Lines that are short, reordered or wrapped anew count if all around them is as it was.
        above, below = _joined(edit.above[-2:]), _joined(edit.below[:2])
        fixed, faulty = (above + _joined(lines) + below for lines in (edit.put, edit.took))
        before, after = _joined(self._sides.old), _joined(self._sides.new)
        if edit.took and after.count(fixed) < before.count(fixed):
            return here[0].line if after.count(faulty) > before.count(faulty) else 0
        return 0

    def _cuts(self, edit: Edit, own: set[str], here: list[Replacement]) -> int:
        """The line at which what the edit wrote is cut out, with nothing new in its place, or 0."""
        new = _keys(edit.put) - _keys(edit.took)
        here = [each for each in here if new & _keys(each.removed)]
        removed, added = _lines_of(here)
        gone = _keys(removed) - _keys(added)
        if not (here and _is_half(gone, new)):
            return 0
        if _size(gone - own) > _MOST_OTHERS * _size(gone & own):
            return 0
        older = _words(edit.took)
        return (
            here[0].line if without_keywords(_words(added)) - older < _words(removed) - older else 0
        )

    @cached_property
    def _sides(self) -> Sides:
        return Sides(*self._read(self._path), self._added_at)
