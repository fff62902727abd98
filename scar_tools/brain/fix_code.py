"""The code before and after a fix: its whole files from git, or else what its record keeps."""

import contextlib
import difflib
import itertools
import os
import re
from bisect import bisect_left
from collections.abc import Iterable

from scar_tools.brain.formats.change import Hunk, read_changes, read_hunks
from scar_tools.brain.formats.model import Record
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.git import fix_commit
from scar_tools.git.diffs import FileDiff, split_lines
from scar_tools.git.fix_commit import FileStat
from scar_tools.git.log import Commit
from scar_tools.git.repository import Git, find_top
from scar_tools.text.decode import encodable
from scar_tools.text.file_roles import SECRETS, role
from scar_tools.text.signatures.enclosing import enclosing_lines
from scar_tools.text.signatures.sources import text_of

WHOLE = 10_000_000  # lines of context that make a patch hold all of each file
_MOST_FILES_READ = 200
_MOST_CHANGED_LINES = 3000
_LARGEST_ENCODED_FILE = 2 * 1024 * 1024


def hunks_of(record: Record) -> list[Hunk]:
    """The redacted extract that a record keeps."""
    return [hunk for change in read_changes(record.body) for hunk in change.hunks]


def code_of(project: Project, record: Record) -> list[Hunk]:
    """The whole files of a record's fix, not redacted; or its extract, if git lacks the commit."""
    commits = {change.commit for change in read_changes(record.body)}
    if commits and all(re.fullmatch("[0-9a-f]{40,64}", commit) for commit in commits):
        with contextlib.suppress(ScarError):
            git = Git(project.code_root)
            git.forbid_fetching()
            return [hunk for name in sorted(commits) for hunk in _whole(project, git, name)]
    return hunks_of(record)


def _whole(project: Project, git: Git, name: str) -> list[Hunk]:
    commit = fix_commit.read_commit(git, name)
    files = readable(code_files(project, git, commit))
    return hunks_in(git, fix_commit.patches(git, commit, files, WHOLE), whole=True)


def code_files(project: Project, git: Git, commit: Commit) -> list[FileStat]:
    """The files that a commit changed outside the brain, the likeliest to hold a mistake first."""
    own = brain_folder(project, git)
    files = (f for f in fix_commit.changed_files(git, commit) if not f.path.startswith(own))
    return sorted(files, key=importance)


def brain_folder(project: Project, git: Git) -> tuple[str, ...]:
    """The brain's folder as a prefix of this repository's paths; none if it is another's."""
    if git.top != find_top(project.root):
        return ()
    folder = os.path.relpath(project.location(project.settings.paths.brain), git.top)
    return (folder.replace(os.sep, "/") + "/",)


def importance(file: FileStat) -> tuple[int, bool]:
    return role(file.path), not file.lines


def readable(files: list[FileStat]) -> list[FileStat]:
    small = (file for file in files if file.lines <= _MOST_CHANGED_LINES)
    return [file for file in small if role(file.path) != SECRETS][:_MOST_FILES_READ]


def hunks_in(git: Git, diffs: Iterable[FileDiff], *, whole: bool) -> list[Hunk]:
    """The hunks of some patches. If those have WHOLE lines of context, each is a file."""
    return [
        hunk._replace(parses=whole)
        for diff in diffs
        if diff.mode != "160000"  # a submodule
        for hunk in read_hunks(_patch(git, diff, whole), shown(git, diff.path or diff.old_path))
    ]


def _patch(git: Git, diff: FileDiff, whole: bool) -> list[str]:
    if not (diff.binary and whole):
        text = re.sub("(?m)^([-+ ])\ufeff", r"\1", diff.hunks.decode("utf-8", "replace"))
        return split_lines(text)
    # git shows no lines of UTF-16, which checks read as text.
    blobs = (
        git.blob(oid, _LARGEST_ENCODED_FILE) if oid else b"" for oid in (diff.old_blob, diff.blob)
    )
    old, new = (None if data is None else split_lines(text_of(data)) for data in blobs)
    if old is None or new is None:
        return []
    return list(difflib.unified_diff(old, new, n=WHOLE, lineterm=""))


def shown(git: Git, path: str) -> str:
    """A path as checks name it, on one line."""
    return encodable(re.sub(r"[\r\n]", " ", path.removeprefix(git.prefix)))


def enclosing_rows(
    file: Hunk, rows: set[int], context: int, *, functions: bool = True
) -> set[int] | None:
    """These rows of a file, with what encloses them on each side. None without a grammar."""
    kept = set(rows)
    for sign in "-+":
        side = file.side(sign)
        # A row of the other side stands for the line that follows it on this one.
        lines = {min(bisect_left(side, row), len(side) - 1) for row in rows} if side else set()
        found = enclosing_lines(file.path, file.text(sign), lines, context, functions=functions)
        if found is None:
            return None
        kept.update(side[line] for line in found if line < len(side))
    for last, following in itertools.pairwise(sorted(kept)):
        if not any(row[1:].strip() for row in file.rows[last + 1 : following]):
            kept.update(range(last, following))
    return kept
