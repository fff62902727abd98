"""Reading git's patches: which lines a change adds to, and removes from, each file."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# Give these to `git diff` or `git log`. They override every setting that reshapes a patch.
PATCH_FLAGS = (
    "--patch",
    "--unified=0",
    "--inter-hunk-context=0",
    "--find-renames",
    "-l0",  # by default git gives up on renames beyond 1,000 files, and shows old code as added
    "--full-index",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-relative",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--submodule=short",
)
# Converting line ends adds no line.
CHANGE_FLAGS = (*PATCH_FLAGS, "--ignore-cr-at-eol")


class FileDiff(NamedTuple):
    """One file of a patch. A side that does not exist has an empty path and blob.

    A pure rename has no blobs and no hunks. `binary` means that git showed no lines, which is
    also so for UTF-16 and for text marked `-diff`: read the blobs and use `new_lines`.
    """

    path: str
    old_path: str
    blob: str
    old_blob: str
    mode: str
    binary: bool
    hunks: bytes

    def added(self) -> dict[int, str]:
        """Added lines by their number in the new file, without line ends."""
        return dict(changed_lines(self.hunks.decode("utf-8", "replace"), "+"))

    def brought_in(self) -> dict[int, str]:
        """The added lines, less those that only moved within the file."""
        return _not_in(self.added(), self.removed().values())

    def removed(self) -> dict[int, str]:
        """Removed lines by their number in the old file, without line ends."""
        return dict(changed_lines(self.hunks.decode("utf-8", "replace"), "-"))


def parse_diff(patch: bytes) -> list[FileDiff]:
    """The files of a two-sided patch, in order. Text between files is skipped."""
    # Every content line has a one-character prefix, so content cannot look like this header.
    return [_file(section) for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]]


def new_lines(old: str, new: str) -> dict[int, str]:
    """The lines of `new` that `old` lacks, by number. A further copy of a line is new."""
    return _not_in(dict(enumerate(split_lines(new), 1)), split_lines(old))


def only_new(olds: Iterable[bytes], new: bytes) -> bytes:
    """`new`, with the lines that `olds` have left blank. It holds no list of lines in memory."""
    spare = Counter(hash(line.rstrip(b"\n")) for old in olds for line in io.BytesIO(old))
    kept = io.BytesIO()
    for line in io.BytesIO(new):
        if is_old := spare.get(key := hash(line.rstrip(b"\n"))):
            spare[key] -= 1
        kept.write(b"\n" if is_old else line)
    return kept.getvalue()


def _not_in(lines: dict[int, str], old: Iterable[str]) -> dict[int, str]:
    spare = Counter(old)
    added = {}
    for number, line in lines.items():
        if spare.get(line):
            spare[line] -= 1
        else:
            added[number] = line
    return added


def split_lines(text: str) -> list[str]:
    """Lines as git counts them: `str.splitlines` would also break at a form feed or U+2028."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _file(section: bytes) -> FileDiff:
    header, marker, rest = section.partition(b"\n@@ ")
    names, *lines = header.split(b"\n")
    path = old_path = _unchanged_name(names)
    blob = old_blob = mode = ""
    binary = False
    for line in lines:
        words = line.decode("ascii", "replace").split(" ")
        if line.startswith((b"rename from ", b"copy from ")):
            old_path = _path(line.split(b" ", 2)[2])
        elif line.startswith((b"rename to ", b"copy to ")):
            path = _path(line.split(b" ", 2)[2])
        elif line.startswith(b"new file mode "):
            old_path, mode = "", words[-1]
        elif line.startswith(b"deleted file mode "):
            path, mode = "", words[-1]
        elif line.startswith(b"new mode "):
            mode = words[-1]
        elif line.startswith(b"index "):
            old_blob, _, blob = words[1].partition("..")
            mode = words[2] if len(words) > 2 else mode
        elif line.startswith((b"Binary files ", b"GIT binary patch")):
            binary = True
    blobs = (blob if path else "", old_blob if old_path else "")
    return FileDiff(path, old_path, *blobs, mode, binary, marker + rest)


def _unchanged_name(names: bytes) -> str:
    """`a/NAME b/NAME` can only be cut in the middle, as NAME may itself hold ` b/`."""
    old, new = names[: len(names) // 2], names[len(names) // 2 + 1 :]
    return _path(old) if old == new else _path(old)[2:]  # equal under `--no-prefix`


def _path(name: bytes) -> str:
    return unquote(name).decode("utf-8", "surrogateescape")


def unquote(name: bytes) -> bytes:
    """A file name without the quotes and escapes that git gives an unusual one."""
    if not name.startswith(b'"'):
        return name
    return re.sub(rb"\\([0-3][0-7][0-7]|.)", _unescape, name[1:-1])


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape.group(1)
    if len(code) == 3:
        return bytes([int(code, 8)])
    return code.translate(bytes.maketrans(b"abfnrtv", b"\a\b\f\n\r\t\v"))


def changed_lines(hunks: str, sign: str) -> list[tuple[int, str]]:
    """The added (`+`) or removed (`-`) lines, each with its number on its own side of the patch.

    Each hunk starts with a line feed and `@@`. Its counts are ignored, and its numbers optional,
    because people edit and truncate the diffs that they paste.
    """
    found, number = [], 1
    other = ("-" if sign == "+" else "+", "\\")
    for hunk in hunks.split("\n@@")[1:]:
        header, *body = hunk.split("\n")
        if start := re.search(rf"[{sign}](\d{{1,9}})", header):
            number = int(start[1]) or 1
        for line in body:
            first = line[:1]
            if first == sign:
                found.append((number, line[1:].removesuffix("\r")))
                number += 1
            elif first in ("", " "):
                number += 1
            elif first not in other:  # such as the next commit's message, in a series of patches
                break
    return found
