"""Finding the commit with which a file or a line arrived, or which merged a pull request."""

import os
import re
from collections.abc import Collection

from scar_tools.git.diffs import unquote
from scar_tools.git.fix_commit import CommitHeader
from scar_tools.git.gitpython import Command
from scar_tools.git.repository import Git

_PLAIN = ("--no-show-signature", "--no-notes", "--no-color")
_MOST_FOLDERS = 50


def adding_commits(git: Git, paths: Collection[str]) -> dict[str, str]:
    """Return the commit that added each file that HEAD's history has. Moves are followed."""
    folders = {path.partition("/")[0] for path in paths}
    limit = [f":(literal){name}" for name in folders] if len(folders) <= _MOST_FOLDERS else []
    # Only moves without a change are seen, since comparing contents would need every blob.
    flags = ("--format=%x01%H", "--name-status", "--root", "--diff-filter=AR", "-M100%")
    log = Command(git, "log", *flags, *_PLAIN, "HEAD", "--", *limit).text() if paths else ""
    sought, found = {path: path for path in paths}, {}
    for entry in log.split("\x01")[1:]:
        id, *rows = entry.strip().split("\n")
        for status, *names in (row.split("\t") for row in rows if row):
            before, after = (_unquoted(name) for name in (names[0], names[-1]))
            if path := sought.pop(after, None):
                if status == "A":
                    found[path] = id
                else:
                    sought[before] = path
    return found


def blamed_lines(git: Git, path: str) -> list[tuple[str, str]]:
    """Return each line of the file at HEAD, after the commit that last changed it."""
    options = ("--porcelain", "-w", "--no-textconv", "--ignore-revs-file=")
    blamed = Command(git, "blame", *options, "HEAD", "--", path).text()
    return re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+.*\n(?:[^\t\n].*\n)*\t(.*)", blamed)


def pull_requests(git: Git) -> dict[str, str]:
    """Return the commit that brought in each pull request, by its number."""
    log = Command(git, "log", "--format=%H %s", *_PLAIN, "HEAD", "--").text()
    rows = re.findall(r"(?m)^(\w+) (?:Merge pull request #(\d+) .*|.*\(#(\d+)\))$", log)
    return {merged or squashed: id for id, merged, squashed in rows}


def known_headers(git: Git, ids: Collection[str]) -> dict[str, CommitHeader]:
    """Return the commits that these ids, which may be short, name. Any other text is left out."""
    wanted = [id for id in ids if re.fullmatch("[0-9a-f]{7,64}", id)]
    given = "".join(f"{id}^{{commit}}\n" for id in wanted).encode()
    options = ("-z", "--format=%H%n%P%n%B", "--no-walk", "--ignore-missing", "--stdin")
    log = Command(git, "log", *options, *_PLAIN, stdin=given).text() if wanted else ""
    rows = (f"{entry}\n\n".split("\n", 2) for entry in log.split("\0") if entry)
    found = {id[:7]: CommitHeader(id, parents.split(), "", "", text) for id, parents, text in rows}
    return {
        id: found[id[:7]] for id in wanted if id[:7] in found and found[id[:7]].id.startswith(id)
    }


def _unquoted(name: str) -> str:
    return os.fsdecode(unquote(os.fsencode(name))) if name.startswith('"') else name
