"""Codex's `apply_patch` format: what each file would hold afterwards."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

_ADD, _UPDATE, _DELETE = "*** Add File:", "*** Update File:", "*** Delete File:"
_MOVE = "*** Move to:"


class Chunk(NamedTuple):
    anchor: str
    before: list[str]
    after: list[str]


class FilePatch(NamedTuple):
    path: str
    target: str  # differs from `path` for a move, and is empty for a deletion
    is_new: bool
    chunks: list[Chunk]


def parse_patch(text: str) -> list[FilePatch]:
    """Never fails: what is not understood is skipped."""
    files: list[FilePatch] = []
    inside = False
    for line in text.replace("\r\n", "\n").split("\n"):
        marker = line.strip()
        if marker.startswith((_ADD, _UPDATE)):
            path = marker.partition(":")[2].strip()
            files.append(FilePatch(path, path, marker.startswith(_ADD), [Chunk("", [], [])]))
            inside = True
        elif marker.startswith(_DELETE):
            files.append(FilePatch(marker.removeprefix(_DELETE).strip(), "", True, []))
            inside = False
        elif marker.startswith("*** End Patch"):
            inside = False
        elif not inside or marker == "*** End of File":
            continue
        elif marker.startswith(_MOVE):
            files[-1] = files[-1]._replace(target=marker.removeprefix(_MOVE).strip())
        elif line.startswith("@@"):
            files[-1].chunks.append(Chunk(line[2:].strip(), [], []))
        else:
            _add_line(files[-1].chunks[-1], line)
    return files


def _add_line(chunk: Chunk, line: str) -> None:
    if line[:1] != "+":
        chunk.before.append(line[1:])
    if line[:1] != "-":
        chunk.after.append(line[1:])


def applied(patch: FilePatch, old: str) -> tuple[str, str]:
    """The text before and after. If the chunks do not fit the file, just their own lines."""
    if patch.is_new:
        return old, "\n".join(line for chunk in patch.chunks for line in chunk.after)
    lines, done, at = old.split("\n"), 0, 0
    finder = _Finder(lines)
    new: list[str] = []
    appended: list[str] = []
    for anchor, before, after in patch.chunks:
        if anchor and (at := finder.find([anchor], at) + 1) == 0:
            return _fragments(patch)
        if not before:  # with nothing to find, Codex adds the lines at the end
            appended += after
            continue
        if (at := finder.find(before, at)) < 0:
            return _fragments(patch)
        new += lines[done:at] + after
        done = at = at + len(before)
    return old, "\n".join(new + lines[done:] + appended)


def _fragments(patch: FilePatch) -> tuple[str, str]:
    before = "\n".join(line for chunk in patch.chunks for line in chunk.before)
    return before, "\n".join(line for chunk in patch.chunks for line in chunk.after)


class _Finder:
    """Finds runs of lines in a file, whatever the spaces at each line's ends."""

    def __init__(self, lines: list[str]) -> None:
        self._whole = _joined(lines)
        self._starts = list(accumulate((len(line.strip()) + 1 for line in lines), initial=0))

    def find(self, wanted: list[str], start: int) -> int:
        """The index of the line where `wanted` next begins, from `start` on; or -1."""
        found = self._whole.find(_joined(wanted), self._starts[start])
        return found if found < 0 else bisect_left(self._starts, found)


def _joined(lines: list[str]) -> str:
    return "\n" + "\n".join(map(str.strip, lines)) + "\n"
