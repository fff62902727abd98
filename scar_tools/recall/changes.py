"""Changed files for recall, from git or from the text of a unified diff."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scar_tools.errors import ScarError
from scar_tools.git.changes import inside
from scar_tools.git.diffs import FileDiff, changed_lines, parse_diff, unquote
from scar_tools.git.repository import Git
from scar_tools.recall.work import ChangedFile, Work
from scar_tools.text.terminal import strip_ansi

if TYPE_CHECKING:
    from scar_tools.git.log import Commit

_HEADER = r"(?m)^--- (.*)\n\+\+\+ (.*)\n(?=@@)"
_MAIL_SIGNATURE = r"(?m)^-- \n(?=\d)"  # `git format-patch` ends with it, and its version
_MOST_BYTES = 1 << 18  # of one file's hunks; matching reads fewer lines than that holds


def from_git(git: Git, diffs: Iterable[FileDiff]) -> list[ChangedFile]:
    """The files inside the folder that `git` was opened on, relative to it."""
    files = []
    for diff in diffs:
        if path := inside(git, diff.path or diff.old_path):
            diff = diff._replace(hunks=diff.hunks[:_MOST_BYTES])
            files.append(ChangedFile(path, diff.added(), list(diff.removed().values())))
    return files


def of_commit(git: Git, commit: "Commit") -> Work:
    return Work(f"{commit.subject}\n{commit.body}", from_git(git, commit.diffs))


def from_text(text: str, name: str) -> list[ChangedFile]:
    """The files of a diff as git or `diff -u` prints it. `name` is its source, for an error."""
    text = text.replace("\r\n", "\n")
    text = strip_ansi(text)
    files = []
    for section in re.split(r"(?m)^(?=diff --git )", text):
        header, *parts = re.split(_HEADER, section)
        named = [d.path or d.old_path for d in parse_diff(header.encode("utf-8", "replace"))]
        for old, new, hunks in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            files.append(_file(_path(_name(old), _name(new), named), hunks))
        files += [] if parts else [ChangedFile(path, {}) for path in named]
    if text.strip() and not files:
        raise ScarError(f"{name} is not a unified diff", "make one with `git diff` or `diff -u`")
    return files


def _file(path: str, hunks: str) -> ChangedFile:
    hunks = "\n" + re.sub(_MAIL_SIGNATURE, "", hunks)
    removed = [line for _, line in changed_lines(hunks, "-")]
    return ChangedFile(path, dict(changed_lines(hunks, "+")), removed)


def _path(old: str, new: str, named_by_git: list[str]) -> str:
    """The file's path without a prefix, which is a/ and b/, two folders that differ, or none."""
    path = old if new == "/dev/null" else new
    if old != new and path not in named_by_git:
        rest = path.partition("/")[2]
        if rest and (old.partition("/")[2] == new.partition("/")[2] or re.match("[abciow]/", path)):
            path = rest
    return path.removeprefix("./")


def _name(header: str) -> str:
    name = header.partition("\t")[0].rstrip().encode("utf-8", "replace")
    return unquote(name).decode("utf-8", "replace")
