"""Questions about the working tree and the index. Paths start at the repository's top."""

import os
from collections.abc import Iterable

from scar_tools.git.repository import Git


def tracked(git: Git) -> list[str]:
    return git.names("ls-files", "-z")


def tracked_or_new(git: Git) -> list[str]:
    """The files under `git.prefix` that git tracks or would add, deleted ones included."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return git.names("--literal-pathspecs", *listing, "--", git.prefix or ".")


def modified_or_new(git: Git) -> list[str]:
    """The files that differ from the index, or that git would add."""
    return git.names("ls-files", "-z", "--modified", "--others", "--exclude-standard")


def mentions(git: Git, pattern: str) -> bool:
    """Whether a tracked file, at most one folder deep, has a line that matches the expression."""
    near = (":(top,glob)*", ":(top,glob)*/*")
    return bool(git.run("grep", "-liIE", "-e", pattern, "--", *near, ok=(0, 1)))


def deleted(git: Git) -> set[str]:
    """The tracked files that are missing from the working tree."""
    return set(git.names("ls-files", "-z", "--deleted"))


def is_ignored(git: Git, path: str) -> bool:
    """Whether `git add` would skip `path`, which may be absolute. It skips no tracked file."""
    return bool(git.run("check-ignore", "--", path, ok=(0, 1)))


def matches_ignore_rule(git: Git, path: str) -> bool:
    """Whether an ignore rule covers `path`, tracked or not. False for a path behind a link."""
    return bool(git.run("check-ignore", "--no-index", "--", f"./{path}", ok=(0, 1, 128)))


def is_sparse(git: Git, folder: str) -> bool:
    """Whether a sparse checkout leaves out any file of `folder`."""
    rows = git.names("--literal-pathspecs", "ls-files", "-tz", "--", folder)
    return any(row.startswith("S ") for row in rows)


def has_uncommitted(git: Git, paths: Iterable[str]) -> bool:
    status = ("--no-optional-locks", "--literal-pathspecs", "status", "--porcelain")
    return bool(git.run(*status, "--", *paths))


def smudge_commands(git: Git) -> dict[str, str]:
    """This clone's commands that restore a file, by filter, such as git-crypt's.

    That of LFS is left out, since it may fetch.
    """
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


def mark_executable(git: Git, path: str) -> None:
    """Have the next commit of `path` make it executable. Its content is not staged."""
    git.run("--literal-pathspecs", "add", "--intent-to-add", "--chmod=+x", "--", path)
