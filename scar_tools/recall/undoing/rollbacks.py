"""Commits that roll back a recent commit without saying so, as a stale copy of a file does.

Bringing old lines back is the sign, since a deliberate removal only deletes.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from scar_tools.git.changes import inside
from scar_tools.git.commits import is_ancestor
from scar_tools.git.diffs import CHANGE_FLAGS, changed_lines
from scar_tools.git.log import Commit, commits_by_id, patches_before
from scar_tools.git.repository import Git
from scar_tools.git.reverts import is_undoing
from scar_tools.recall.undoing.lines import bare, distinctive
from scar_tools.recall.undoing.messages import cites, says_it_undoes, topics
from scar_tools.text.file_roles import CODE, PROSE, role

RECENT_SECONDS = 3 * 24 * 3600
_MOST_LINES = 400  # of the earlier commit
_LEAST_RESTORED = 2
_LEAST_UNDONE = 6
_LEAST_SHARE = 0.8  # of the earlier commit's lines
_MOST_NEW_SHARE = 0.2  # of the undone lines: with more new ones in their place, it is a rewrite

Line = tuple[str, str]  # its path, and its distinctive text


class Rollback(NamedTuple):
    commit: str
    rolls_back: tuple[str, ...]  # newest first
    paths: tuple[str, ...]
    subjects: dict[str, str]  # by commit

    def named(self, commit: str) -> str:
        return f"{commit[:10]} ({self.subjects[commit]})"

    def as_json(self) -> dict[str, object]:
        return {"commit": self.commit, "rolls_back": self.rolls_back, "paths": self.paths}


class _Hunk(NamedTuple):
    added: list[Line]
    removed: list[Line]


class _Lines:
    """The distinctive lines of source that a commit gains and loses. A moved line is neither."""

    def __init__(self, git: Git, commit: Commit) -> None:
        self.commit = commit
        self.hunks: list[_Hunk] = []
        for diff in commit.diffs:
            path = diff.path or diff.old_path
            if inside(git, path) and role(path) == CODE and not path.endswith(PROSE):
                texts = diff.hunks.decode("utf-8", "replace").split("\n@@")[1:]
                self.hunks += (_hunk(path, f"\n@@{text}") for text in texts)
        self.added = {line for hunk in self.hunks for line in hunk.added}
        self.removed = {line for hunk in self.hunks for line in hunk.removed}

    @cached_property
    def _moved(self) -> set[str]:
        return {text for _, text in self.added} & {text for _, text in self.removed}

    @cached_property
    def gained(self) -> set[Line]:
        return {line for line in self.added if line[1] not in self._moved}

    @cached_property
    def lost(self) -> set[Line]:
        return {line for line in self.removed if line[1] not in self._moved}


def _hunk(path: str, text: str) -> _Hunk:
    added, removed = ([line for _, line in changed_lines(text, sign)] for sign in "+-")
    if added and removed and "".join(map(bare, added)) == "".join(map(bare, removed)):
        return _Hunk([], [])  # only rewrapped
    sides = (filter(None, map(distinctive, side)) for side in (added, removed))
    return _Hunk(*([(path, line) for line in side] for side in sides))


def find_rollbacks(git: Git, commits: Sequence[Commit]) -> list[Rollback]:
    """Those of `commits` that roll back an ancestor. They have patches, and none is a merge."""
    read = [_Lines(git, commit) for commit in commits if not is_undoing(commit)]
    suspects = [lines for lines in read if _could_roll_back(lines)]
    if not suspects:
        return []
    removers: dict[Line, list[_Lines]] = {}
    for lines in (*read, *_earlier(git, commits, suspects)):
        for line in lines.lost:
            removers.setdefault(line, []).append(lines)
    found = []
    for later in suspects:
        restored = Counter(earlier for line in later.gained for earlier in removers.get(line, ()))
        undone = [earlier for earlier in restored if _rolls_back(git, later, earlier)]
        undone.sort(key=lambda earlier: (-earlier.commit.committed, earlier.commit.id))
        paths = {inside(git, path) for earlier in undone for path, _ in _undone(later, earlier)}
        if undone:
            ids = tuple(earlier.commit.id for earlier in undone)
            subjects = {each.commit.id: each.commit.subject for each in (later, *undone)}
            found.append(Rollback(later.commit.id, ids, tuple(sorted(paths)), subjects))
    return found


def _could_roll_back(lines: _Lines) -> bool:
    enough = len(lines.gained) >= _LEAST_RESTORED
    enough = enough and len(lines.gained) + len(lines.lost) >= _LEAST_UNDONE
    return enough and not says_it_undoes(lines.commit)


def _earlier(git: Git, commits: Sequence[Commit], suspects: list[_Lines]) -> list[_Lines]:
    """The recent commits before `commits` that removed a line which a suspect adds."""
    gained = {line for lines in suspects for line in lines.gained}
    since = min(lines.commit.committed for lines in suspects) - RECENT_SECONDS
    # Patches are the cost, so at first only those of the suspects' files are read.
    partial = patches_before(git, commits, since, {path for path, _ in gained})
    ids = [c.id for c in partial if len(gained.intersection(_taken(c))) >= _LEAST_RESTORED]
    whole = commits_by_id(git, ids, CHANGE_FLAGS)
    return [_Lines(git, commit) for commit in whole if not is_undoing(commit)]


def _taken(commit: Commit) -> Iterator[Line]:
    """The lines that a commit removes, less those that it adds again in the same file."""
    for diff in commit.diffs:
        old, new = ({*map(str.strip, side.values())} for side in (diff.removed(), diff.added()))
        yield from ((diff.path or diff.old_path, bare(line)) for line in old - new)


def _undone(later: _Lines, earlier: _Lines) -> set[Line]:
    return (earlier.gained & later.lost) | (earlier.lost & later.gained)


def _rolls_back(git: Git, later: _Lines, earlier: _Lines) -> bool:
    removed, restored = earlier.gained & later.lost, earlier.lost & later.gained
    undone, size = len(removed) + len(restored), len(earlier.gained) + len(earlier.lost)
    if not (
        0 <= later.commit.committed - earlier.commit.committed <= RECENT_SECONDS
        and size <= _MOST_LINES
        and undone >= max(_LEAST_UNDONE, _LEAST_SHARE * size)
        and len(removed) >= len(earlier.gained) / 2
        and len(restored) >= max(_LEAST_RESTORED, len(earlier.lost) / 2)
    ):
        return False
    in_their_place = {
        line for hunk in later.hunks if not removed.isdisjoint(hunk.removed) for line in hunk.added
    }
    return (
        len(in_their_place & later.gained - restored) <= _MOST_NEW_SHARE * undone
        and not cites(later.commit, earlier.commit.id, earlier.commit.subject)
        and not topics(later.commit.subject) & topics(earlier.commit.subject)
        and is_ancestor(git, earlier.commit.id, later.commit.id)
    )
