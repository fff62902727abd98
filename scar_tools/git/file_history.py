"""The past of files: their versions, and the commits that added, changed, moved or deleted them."""

import os
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from scar_tools.git.diffs import CHANGE_FLAGS
from scar_tools.git.gitpython import GitProcess
from scar_tools.git.log import FILES, commits_by_id, log, short_log
from scar_tools.git.repository import Git

_MOST_VERSIONS = 100
_MOST_FOLDERS = 50


class Version(NamedTuple):
    commit: str
    parent: str  # the first; empty for a first commit
    date: str
    blob: str
    replaced: str  # the blob before it, at any of the paths; empty if there was none


def versions(git: Git, paths: Iterable[str]) -> list[Version]:
    """Each version that a commit of HEAD's wrote at one of these paths, newest first."""
    if not git.commit("HEAD"):
        return []
    names = (f":(literal){path}" for path in paths)
    order, found = ("--topo-order", f"--max-count={_MOST_VERSIONS}"), []
    for commit in short_log(git, *FILES, *order, "--", *names):
        if blobs := [change.after for change in commit.changes if change.mode.startswith("100")]:
            old = next((one.before for one in commit.changes if one.before.strip("0")), "")
            parent = "".join(commit.parents[:1])
            found.append(Version(commit.id, parent, commit.date, blobs[0], old))
    return found


def ever_changed(git: Git, folders: Collection[str]) -> set[str]:
    """The files under these folders that were edited, moved or deleted since they were added."""
    if not git.commit("HEAD"):
        return set()
    names = [f":(literal){folder}" for folder in folders]
    commits = short_log(git, *FILES, "--diff-filter=MD", "HEAD", "--", *names)
    flags = ("-z", "--name-only", "--no-relative", "--no-renames")
    uncommitted = git.names("--no-optional-locks", "diff", *flags, "HEAD", "--", *names)
    return {*uncommitted, *(path for commit in commits for path in commit.paths)}


def adding_commits(git: Git, paths: Collection[str]) -> dict[str, str]:
    """The commit that added each file that HEAD's history has. Moves are followed."""
    folders = {path.partition("/")[0] for path in paths}
    limit = [f":(literal){name}" for name in folders] if len(folders) <= _MOST_FOLDERS else []
    # Only moves without a change are seen, since comparing contents would need every blob.
    flags = ("--raw", "--diff-filter=AR", "-M100%")
    sought = {os.fsencode(path).decode("utf-8", "replace"): path for path in paths}
    found = {}
    for commit in log(git, *flags, "HEAD", "--", *limit) if paths else ():
        for change in commit.changes:
            if path := sought.pop(change.path, None):
                if change.old_path == change.path:
                    found[path] = commit.id
                else:
                    sought[change.old_path] = path
    return found


def deletions(git: Git, head: str, since: str = "") -> dict[str, str]:
    """For each path deleted up to `head` and after `since`, the last commit that deleted it."""
    revisions = (head, "--ignore-missing", "--not", since) if since else (head,)
    commits = list(log(git, *FILES, "--diff-filter=D", *revisions, "--"))
    return {path: commit.id for commit in reversed(commits) for path in commit.paths}


def deletes_files(git: Git, old: str, new: str) -> bool:
    """Whether one commit lacks a file that another has."""
    return bool(git.run("diff-tree", "-r", "--name-only", "--diff-filter=D", old, new, "--"))


def renames(git: Git, ids: Iterable[str]) -> dict[tuple[str, str], str]:
    """The new path, by commit and old path, of each file that these commits rename."""
    commits = commits_by_id(git, ids, ("--raw", "--diff-filter=R", "--find-renames"))
    return {(one.id, change.old_path): change.path for one in commits for change in one.changes}


def blamed_lines(
    git: Git, revision: str, path: str, numbers: Iterable[int] = ()
) -> list[tuple[str, str]]:
    """The id of the commit that last changed each line, and its text. `numbers` selects lines."""
    options = ("--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file")
    ranges = (f"-L{number},{number}" for number in numbers)
    blame = GitProcess(git, "blame", *options, *ranges, revision, "--", path)
    text = os.fsdecode(b"".join(blame.chunks()))
    return re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+.*\n(?:[^\t\n].*\n)*\t(.*)", text)


def past_lines(git: Git, paths: Collection[str]) -> dict[str, set[str]]:
    """By path, every line that a commit of HEAD's wrote in one of these files."""
    names = [f":(literal){path}" for path in paths]
    found: dict[str, set[str]] = {}
    for commit in log(git, *CHANGE_FLAGS, "--", *names) if names and git.commit("HEAD") else ():
        for diff in commit.diffs:
            found.setdefault(diff.path, set()).update(diff.added().values())
    return found
