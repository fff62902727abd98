"""Whether a commit reverses a whole fix. One that reverses a part is most often a follow-up."""

import re
from collections import Counter
from collections.abc import Sequence

from scar_tools.brain.formats.change import LONGEST_ROW
from scar_tools.recall.undoing.edits import Change, Edit, FileChange
from scar_tools.recall.undoing.lines import Line, bare, without
from scar_tools.text.file_roles import GENERATED, role

_LEAST_SHARE = 0.8  # of the fix's code, by length
_NAME = r"\b[^\W\d]\w*"


def line_of_reversal(file: FileChange, edits: Sequence[Edit], is_revert: bool) -> int:
    """The first line of the file at which a fix is taken back, if nearly all of it is; or 0."""
    put, took = _main_lines(edits)
    if role(edits[0].path) >= GENERATED or not _is_reversed(file.change, put, took):
        return 0
    main = {*put, *took}.__contains__
    main_edits = [
        edit._replace(put=list(filter(main, edit.put)), took=list(filter(main, edit.took)))
        for edit in edits
    ]
    found = file.undone(edits, is_revert) or file.undone(main_edits, is_revert)
    return min(line for line, _ in found) if found and not file.reworks(edits) else 0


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
    new, old = _unnamed(put, took), _unnamed(took, put)
    main_put, main_took = (
        [line._replace(key=bare(line.text)) for line in side if len(line.text) < LONGEST_ROW]
        for side in (without(new, old), without(old, new))
    )
    return (main_put, main_took) if main_put or main_took else (put, took)


def _unnamed(lines: list[Line], others: list[Line]) -> list[Line]:
    """The lines, with keys that lack each name which several of them have, and no other has."""
    uses = Counter(name for line in lines for name in set(re.findall(_NAME, line.text)))
    shared = {name for line in others for name in re.findall(_NAME, line.text)}
    renamed = {name for name in uses if uses[name] > 1} - shared

    def kept(name: re.Match[str]) -> str:
        return "" if name[0] in renamed else name[0]

    return [line._replace(key=bare(re.sub(_NAME, kept, line.text))) for line in lines]
