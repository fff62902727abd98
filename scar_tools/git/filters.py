"""Reading files that a clean filter, such as git-crypt's, keeps in another form in git."""

import os
from collections.abc import Iterable

from scar_tools.git.repository import Git


def smudge_commands(git: Git) -> dict[str, str]:
    """This clone's commands that restore a filtered file, by filter. LFS's may fetch, so not it."""
    asked = ("config", "-z", "--get-regexp", r"^filter\..*\.(smudge|process)$")
    rows = (row.partition("\n") for row in os.fsdecode(git.run(*asked, ok=(0, 1))).split("\0"))
    found = {key[len("filter.") :].rpartition(".")[0]: value for key, _, value in rows if value}
    return {name: command for name, command in found.items() if name != "lfs"}


def filters_of(git: Git, paths: Iterable[str]) -> dict[str, str]:
    """The value of each path's `filter` attribute."""
    asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
    words = os.fsdecode(git.run("check-attr", "-z", "--stdin", "filter", input=asked)).split("\0")
    return dict(zip(words[::3], words[2::3], strict=False))


def smudged(git: Git, path: str, oid: str) -> bytes:
    """A blob as a checkout would write it at `path`."""
    return git.run("cat-file", "--filters", f"--path={path}", oid)
