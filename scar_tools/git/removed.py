"""The files that HEAD's history has deleted, and which of them were only renamed."""

import os
from collections.abc import Collection

from scar_tools.git.gitpython import Command
from scar_tools.git.repository import Git

_PLAIN = ("--no-show-signature", "--no-notes", "--no-color", "--no-relative", "-z")


def deletions(git: Git, head: str, since: str = "") -> dict[str, str]:
    """For each path deleted up to `head` and after `since`, the last commit that deleted it."""
    commits = (head, "--ignore-missing", "--not", since) if since else (head,)
    options = ("--format=%x01%H", "--diff-filter=D", "--no-renames", "--name-only")
    log = os.fsdecode(b"".join(Command(git, "log", *_PLAIN, *options, *commits, "--").chunks()))
    found: dict[str, str] = {}
    for entry in log.split("\x01")[1:]:
        commit, _, paths = entry.partition("\0")
        for path in paths.removeprefix("\n").split("\0"):
            found.setdefault(path, commit)
    found.pop("", None)
    return found


def renames(git: Git, commits: Collection[str]) -> dict[tuple[str, str], str]:
    """The new path, by commit and old path, of each file that these commits rename."""
    if not commits:
        return {}
    options = ("--format=%x01%H", "--diff-filter=R", "--find-renames", "--name-status")
    wanted = "".join(f"{commit}\n" for commit in commits).encode()
    log = Command(git, "log", *_PLAIN, *options, "--no-walk", "--stdin", stdin=wanted)
    found: dict[tuple[str, str], str] = {}
    for entry in os.fsdecode(b"".join(log.chunks())).split("\x01")[1:]:
        commit, *fields = entry.split("\0")
        found |= {(commit, old): new for old, new in zip(fields[1::3], fields[2::3], strict=False)}
    return found
