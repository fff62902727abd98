"""An index of commits, for finding the earlier commit that a later one refers to."""

import re
from collections.abc import Collection

from scar_tools.git.log import BlobChange, Commit, commits_by_id
from scar_tools.git.repository import Git


class History:
    """`commits` are in order, oldest first."""

    def __init__(self, git: Git, commits: list[Commit]) -> None:
        self.git = git
        self.commits = commits
        self._position = {commit.id: place for place, commit in enumerate(commits)}
        self._by_prefix = {commit.id[:7]: commit for commit in commits}
        self._subjects: dict[str, list[Commit]] = {}
        self._by_result: dict[tuple[str, str], list[tuple[Commit, BlobChange]]] = {}
        for commit in commits:
            self._subjects.setdefault(without_pr_number(commit.subject), []).append(commit)
            for change in commit.changes:
                self._by_result.setdefault((change.path, change.after), []).append((commit, change))

    def include(self, ids: Collection[str]) -> None:
        """Make these commits known to `by_id`, though they are too old or on another branch."""
        found = commits_by_id(self.git, (id for id in ids if not self.by_id(id)))
        self._by_prefix |= {commit.id[:7]: commit for commit in found}

    def by_id(self, id: str) -> Commit | None:
        """The commit whose id starts with these seven or more digits."""
        commit = self._by_prefix.get(id[:7].lower())
        return commit if commit and commit.id.startswith(id.lower()) else None

    def by_subject(self, subject: str, before: Commit) -> Commit | None:
        """The latest earlier commit with that subject."""
        same = reversed(self._subjects.get(without_pr_number(subject), []))
        return next((commit for commit in same if self._precedes(commit, before)), None)

    def previous(self, change: BlobChange, of: Commit) -> tuple[Commit, BlobChange] | None:
        """The latest earlier commit, on any branch, that wrote the blob which `change` replaces."""
        made = reversed(self._by_result.get((change.path, change.before), []))
        return next((pair for pair in made if self._precedes(pair[0], of)), None)

    def _precedes(self, one: Commit, other: Commit) -> bool:
        return self._position[one.id] < self._position[other.id]


def without_pr_number(subject: str) -> str:
    """A subject without the pull request's number, which a forge adds when it merges."""
    return re.sub(r"(?: \(#\d+\))+$", "", subject) if subject.endswith(")") else subject


def newest_version(git: Git, path: str) -> bytes | None:
    """The content that a file was last given, on any branch; None if it was never committed."""
    asked = ("log", "--all", "-1", "--no-renames", "--diff-filter=AM", "--no-show-signature")
    commit = git.text("--literal-pathspecs", *asked, "--format=%H", "-s", "--", path)
    return next(git.blobs(git.committed(commit, [path])))[1] if commit else None
