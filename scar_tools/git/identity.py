"""What a repository is, wherever it is cloned: its first commit, and the address of its remote."""

import os
import re

from scar_tools.git.repository import Git, git_folders

FIRST_COMMIT = "commit "
REMOTE = "remote "
_REMOTE_URL = r'(?m)^\[remote "(.*)"\]\s*\n(?:[^\[\n].*\n)*?\s*url\s*=(.*)'


def identity(git: Git) -> list[str]:
    """Clones share at least one of these. A shallow one has no first commit to give."""
    marks = []
    if git.commit("HEAD") and not is_shallow(git.top):
        first = git.text("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
        marks.append(FIRST_COMMIT + first)
    return marks + [REMOTE + address for address in [remote_address(git.top)] if address]


def is_same_project(marks: list[str], others: list[str]) -> bool:
    """A fork keeps the name. A project that began as a copy of another has its first commit too."""
    names = [set(map(_name, each)) - {""} for each in (marks, others)]
    return not set(marks).isdisjoint(others) and (not all(names) or bool(names[0] & names[1]))


def may_be_same_project(marks: list[str], others: list[str]) -> bool:
    """Where either lacks its first commit, the name is all that a fork has in common."""
    both = (marks, others)
    if all(any(mark.startswith(FIRST_COMMIT) for mark in each) for each in both):
        return not set(marks).isdisjoint(others)
    mine, theirs = ({*each, *map(_name, each)} - {""} for each in both)
    return not mine.isdisjoint(theirs)


def _name(mark: str) -> str:
    """The last part of a remote's address, unless that is just another checkout."""
    address = mark.removeprefix(REMOTE)
    is_checkout = os.path.isabs(address) and not address.endswith(".git")
    return "" if address == mark or is_checkout else os.path.basename(address).removesuffix(".git")


def remote_address(top: str) -> str:
    """That of `origin`, else of the first remote, or empty. It is found without running git."""
    _, common = git_folders(top) or ("", top)  # a bare repository is its own git directory
    try:
        with open(os.path.join(common, "config"), "rb") as file:
            urls = dict(re.findall(_REMOTE_URL, os.fsdecode(file.read())))
    except OSError:
        return ""
    url = urls.get("origin") or next(iter(urls.values()), "")
    return url and address_of(url.strip().strip('"'), os.path.dirname(common))


def is_shallow(top: str) -> bool:
    _, common = git_folders(top) or ("", "")
    return os.path.exists(os.path.join(common, "shallow"))


def address_of(url: str, top: str) -> str:
    """The same for SSH and HTTPS, and without a password."""
    url = url.removeprefix("file://")
    parts = re.fullmatch(r"(?:[\w+]+://)?(?:[^/]*@)?([^/:\\]+)(?::\d+(?=/))?[:/]+(.*)", url)
    if not parts or ":" not in url or os.path.splitdrive(url)[0]:
        return os.path.realpath(os.path.join(top, url))
    return f"{parts[1]}/{parts[2].rstrip('/').removesuffix('.git')}".lower()
