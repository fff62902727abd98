"""Whether a commit reverses a whole fix. One that reverses a part is most often a follow-up."""

import re
from collections import Counter
from collections.abc import Sequence

from scar_tools.brain.formats.change import LONGEST_ROW
from scar_tools.recall.undoing.edits import Change, Edit, FileChange
from scar_tools.recall.undoing.lines import Line, without
from scar_tools.text.file_roles import GENERATED, role

_LEAST_SHARE = 0.8  # of the fix's code, by length


def line_of_reversal(file: FileChange, edits: Sequence[Edit], is_revert: bool) -> int:
    """The first line of the file at which a fix is taken back, if nearly all of it is; or 0."""
    if role(edits[0].path) >= GENERATED:
        return 0
    put, took = _main_lines(edits)
    is_main = {*put, *took}.__contains__
    main = [
        edit._replace(put=list(filter(is_main, edit.put)), took=list(filter(is_main, edit.took)))
        for edit in edits
    ]
    found = file.undone(edits, is_revert)
    found = found or file.undone([edit for edit in main if edit not in edits], is_revert)
    if found and _is_reversed(file.change, put, took) and not file.reworks(edits):
        return min(line for line, _ in found)
    return 0


def _is_reversed(change: Change, put: list[Line], took: list[Line]) -> bool:
    if put and not change.gained:  # a change that only deletes need not bring the old lines back
        took = []
    size = _size_in(change.lost, put) + _size_in(change.gained, took)
    return size >= _LEAST_SHARE * sum(len(line.key) for line in put + took)


def _size_in(code: str, lines: list[Line]) -> int:
    copies = Counter(line.key for line in lines)
    return sum(len(key) * min(copies[key], code.count(key)) for key in copies)


def _main_lines(edits: Sequence[Edit]) -> tuple[list[Line], list[Line]]:
    """What the fix put in and took out. Renames and long rows of data count only if alone."""
    put = [line for edit in edits for line in edit.put]
    took = [line for edit in edits for line in edit.took]
    put, took = without(put, took), without(took, put)
    renamed = _renamed(put, took)
    main_put, main_took = (
        [line for line in side if line not in renamed and len(line.text) < LONGEST_ROW]
        for side in (put, took)
    )
    return (main_put, main_took) if main_put or main_took else (put, took)


def _renamed(put: list[Line], took: list[Line]) -> set[Line]:
    """The lines that differ between the sides only in names which several lines change."""
    if len(put) < 2 or len(took) < 2:
        return set()
    new, old = ([re.findall(r"\w+|\S", line.text) for line in side] for side in (put, took))
    in_new, in_old = (Counter(token for row in side for token in set(row)) for side in (new, old))
    changed = in_new.keys() ^ in_old.keys()
    names = {name for name in changed if name.isidentifier() and in_new[name] + in_old[name] > 1}
    rests = [tuple(token for token in row if token not in names) for row in new + old]
    shared = set(rests[: len(new)]) & set(rests[len(new) :])
    return {line for line, rest in zip(put + took, rests, strict=True) if rest in shared}
