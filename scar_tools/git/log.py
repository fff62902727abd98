"""A repository's history, read in one pass with no patches."""

import re
from collections.abc import Collection, Iterator
from subprocess import Popen
from threading import Thread
from typing import NamedTuple

from scar_tools.git.repository import Git, GitError

# Whatever the user's configuration would add to a log, or take from it, is turned off.
_LISTING = (
    *("log", "-z", "--raw", "--root", "--no-abbrev", "--format=%H %at %ct %P%n%B"),
    *("--no-show-signature", "--no-notes", "--no-color", "--no-renames", "--encoding=UTF-8"),
)


class Change(NamedTuple):
    """One file in one commit, with the ids of its content before and after."""

    path: str
    before: str
    after: str


class Commit(NamedTuple):
    id: str
    authored: int
    committed: int
    is_merge: bool
    subject: str
    body: str
    changes: list[Change]

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


class History:
    """Commits, oldest first, and the ways in which a later commit can point at one."""

    def __init__(self, git: Git, commits: list[Commit]) -> None:
        self.git = git
        self.commits = commits
        self._place = {commit.id: place for place, commit in enumerate(commits)}
        self._by_prefix = {commit.id[:7]: commit for commit in commits}
        self._by_subject: dict[str, list[Commit]] = {}
        self._by_result: dict[tuple[str, str], list[tuple[Commit, Change]]] = {}
        for commit in commits:
            self._by_subject.setdefault(bare(commit.subject), []).append(commit)
            for change in commit.changes:
                self._by_result.setdefault((change.path, change.after), []).append((commit, change))

    @classmethod
    def read(cls, git: Git, listing: Popen[bytes]) -> "History":
        return cls(git, list(_commits(_fields(listing)))[::-1])

    def fetch(self, ids: Collection[str]) -> None:
        """Learn of commits that messages name, but that are too old or on another branch."""
        if wanted := "".join(f"{id}\n" for id in ids if not self.named(id)):
            options = ("--no-walk", "--ignore-missing", "--stdin")
            found = _commits(iter(_split(self.git.run(*_LISTING, *options, input=wanted.encode()))))
            self._by_prefix |= {commit.id[:7]: commit for commit in found}

    def named(self, id: str) -> Commit | None:
        commit = self._by_prefix.get(id[:7].lower())
        return commit if commit and commit.id.startswith(id.lower()) else None

    def titled(self, subject: str, before: Commit) -> Commit | None:
        """The latest earlier commit with that subject."""
        same = reversed(self._by_subject.get(bare(subject), []))
        return next((commit for commit in same if self._precedes(commit, before)), None)

    def previous(self, change: Change, of: Commit) -> tuple[Commit, Change] | None:
        """The commit that left the file as this change found it, on whichever branch."""
        made = reversed(self._by_result.get((change.path, change.before), []))
        return next((pair for pair in made if self._precedes(pair[0], of)), None)

    def _precedes(self, one: Commit, other: Commit) -> bool:
        return self._place[one.id] < self._place[other.id]


def start_listing(git: Git, *limits: str) -> Popen[bytes]:
    """Set git going, for `History.read`. It sorts every commit before it lists the first."""
    return git.start(*_LISTING, "--date-order", *limits, "HEAD", "--")


def bare(subject: str) -> str:
    """A subject without the pull request's number, which a forge adds when it merges."""
    return re.sub(r"(?: \(#\d+\))+$", "", subject) if subject.endswith(")") else subject


def _split(listing: bytes) -> list[str]:
    return listing.decode("utf-8", "replace").split("\0")


def _fields(process: Popen[bytes]) -> Iterator[str]:
    """The listing as it comes, so that parsing it takes no time beyond git's own."""
    complaints: list[bytes] = []
    with process:
        assert process.stdout and process.stderr
        listener = Thread(target=complaints.extend, args=(process.stderr,))
        listener.start()
        rest = b""
        try:
            while chunk := process.stdout.read(32 * 1024):
                whole, found, rest = (rest + chunk).rpartition(b"\0")
                yield from _split(whole) if found else ()
        finally:
            process.stdout.close()
            listener.join()
    if process.returncode:
        raise GitError(f"git log failed: {_split(b''.join(complaints))[0].strip()}")


def _commits(fields: Iterator[str]) -> Iterator[Commit]:
    """Fields end in NUL, which no message or path holds: a message, then two for each file."""
    changes: list[Change] = []
    for field in fields:
        if field.startswith((":", "\n:")):
            _, _, before, after, _ = field.split(" ")
            changes.append(Change(next(fields), before, after))
        elif field.strip():
            head, _, message = field.lstrip("\n").partition("\n")
            id, authored, committed, *parents = head.split(" ")
            subject, _, body = message.replace("\r\n", "\n").strip().partition("\n")
            changes = []
            times = int(authored or 0), int(committed or 0)
            yield Commit(id, *times, len(parents) > 1, subject.strip(), body.strip(), changes)
