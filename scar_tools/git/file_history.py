"""The past versions of one file, which may have had several paths."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.git.gitpython import Command
from scar_tools.git.repository import Git

_MOST_VERSIONS = 100


class Version(NamedTuple):
    commit: str
    parent: str  # the first; empty for a first commit
    date: str
    blob: str


def versions(git: Git, paths: Iterable[str]) -> list[Version]:
    """Each version that a commit of HEAD's wrote at one of these paths, newest first."""
    if not git.commit("HEAD"):
        return []
    shape = ("--format=%x01%H %as %P", "--raw", "--no-abbrev", "--no-renames", "--root")
    plain = ("--no-show-signature", "--no-notes", "--no-color", "--no-follow", "--topo-order")
    names = (f":(literal){path}" for path in paths)
    log = Command(git, "log", *shape, *plain, f"--max-count={_MOST_VERSIONS}", "--", *names)
    found = []
    for entry in log.text().split("\x01")[1:]:
        commit, date, *parents = entry.partition("\n")[0].split()
        blobs = re.findall(r"(?m)^:\d+ 100\d+ \w+ (\w+) ", entry)
        found += [Version(commit, "".join(parents[:1]), date, blob) for blob in blobs[:1]]
    return found
