"""A file's code before and after a change, compared without regard to its layout."""

from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from scar_tools.git.diffs import split_lines
from scar_tools.recall.undoing.lines import Line, code_lines

NEAR = 10  # lines of code
_CONTEXT = 25  # unchanged lines of any kind that are read on each side of a change


class Replacement(NamedTuple):
    removed: list[Line]
    added: list[Line]
    near: set[str]  # the keys of the old code around it
    line: int  # in the new file


class Sides:
    """`old` and `new` have the code near the changes. `added` has the new lines' numbers."""

    def __init__(self, old: str, new: str, added: Container[int]) -> None:
        self._texts = old, new
        before, after = (list(enumerate(split_lines(text), 1)) for text in self._texts)
        far = dict(_far_from_changes(before, after, added))
        far_in_new = set(far.values())
        self.old = code_lines(line for line in before if line[0] not in far)
        self.new = code_lines(line for line in after if line[0] not in far_in_new)
        self.replacements = list(self._replacements()) if self.new else []

    def is_unique(self, old_line: str) -> bool:
        return self._texts[0].count(old_line.strip()) == 1

    def _replacements(self) -> Iterator[Replacement]:
        old, new = self.old, self.new
        before, after = ([line.key for line in side] for side in (old, new))
        prose = [_docstring_lines(text) for text in self._texts]
        for tag, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
            sides = zip((old[start:end], new[first:last]), prose, strict=True)
            is_code = (line.number not in skipped for lines, skipped in sides for line in lines)
            if tag != "equal" and any(is_code):
                near = {*before[max(0, start - NEAR) : end + NEAR]}
                line = new[min(first, len(new) - 1)].number
                yield Replacement(old[start:end], new[first:last], near, line)


def _far_from_changes(
    old: list[tuple[int, str]], new: list[tuple[int, str]], added: Container[int]
) -> Iterator[tuple[int, int]]:
    """The old and the new number of each line that has only unchanged lines around it."""
    same, unread = [], iter(old)
    for number, text in (line for line in new if line[0] not in added):
        for old_number, old_text in unread:
            if old_text == text:
                same.append((old_number, number))
                break
    for first, middle, last in zip(same, same[_CONTEXT:], same[2 * _CONTEXT :], strict=False):
        if last[0] - first[0] == last[1] - first[1] == 2 * _CONTEXT:
            yield middle


def _docstring_lines(text: str) -> set[int]:
    """The lines of each string in triple quotes that opens the file or a block."""
    numbers, number, parts = set[int](), 1, text.split('"""')
    for place, (code, string) in enumerate(zip(parts[:-2:2], parts[1::2], strict=False)):
        first = number + code.count("\n")
        number = first + string.count("\n")
        above, _, indent = code.removesuffix("r").rpartition("\n")
        if (above.rstrip().endswith(":") and not indent.strip()) or not (place or code):
            numbers.update(range(first, number + 1))
    return numbers
