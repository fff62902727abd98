"""What a repository is, wherever it is cloned: its first commit, and the address of its remote."""

import os
import re
import zlib

from scar_tools.git.repository import Git, git_folders

FIRST_COMMIT = "commit "
REMOTE = "remote "


def identity(git: Git) -> list[str]:
    """Clones share at least one of these. A shallow one has no first commit to give."""
    marks = []
    if git.commit("HEAD") and not os.path.exists(git.path("shallow")):
        first = git.text("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
        marks.append(FIRST_COMMIT + first)
    names = git.text("remote").split()
    if names:
        url = git.text("ls-remote", "--get-url", "origin" if "origin" in names else names[0])
        marks.append(REMOTE + _address(url, git.top))
    return marks


def remotes_stamp(top: str) -> int:
    """A value that changes with the remotes' addresses, found without running git."""
    _, common = git_folders(top) or ("", "")
    try:
        with open(os.path.join(common, "config"), "rb") as file:
            lines = [line for line in file if line.lstrip().startswith(b"url")]
    except OSError:
        lines = []
    return zlib.crc32(b"".join(lines), os.path.exists(os.path.join(common, "shallow")))


def _address(url: str, top: str) -> str:
    """The same for SSH and HTTPS, and without a password."""
    url = url.removeprefix("file://")
    parts = re.fullmatch(r"(?:[\w+]+://)?(?:[^/]*@)?([^/:\\]+)(?::\d+(?=/))?[:/]+(.*)", url)
    if not parts or ":" not in url or os.path.splitdrive(url)[0]:
        return os.path.realpath(os.path.join(top, url))
    return f"{parts[1]}/{parts[2].rstrip('/').removesuffix('.git')}".lower()
