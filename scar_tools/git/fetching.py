"""Cloning another repository to read one commit of it. Nothing is checked out, or run."""

import os
import re

from scar_tools.errors import ScarError
from scar_tools.git.repository import LOCAL_VARIABLES, Git, GitError

_SCHEMES = ("https", "http", "ssh", "git", "file")
_URL = re.compile(rf"({'|'.join(_SCHEMES[:-1])})://(?!-)[^/\s]+/\S+|file://.+")
_SCP = re.compile(r"(\w[\w.-]*@)?\w[\w.-]+:(?!:|//|-)[^\s@]+")
_LOGIN = re.compile(r"https?://[^/]*@|\w+://[^/]*:[^/]*@|\w+://.*[?#]|[^/@]*:[^/@]*@")
_REVISION = re.compile(r"\w[\w./+-]*")
_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")


def is_path(source: str) -> bool:
    """Whether git takes this for a folder, rather than a URL."""
    return ":" not in source.partition("/")[0] or bool(os.path.splitdrive(source)[0])


def split_revision(text: str) -> tuple[str, str]:
    """`SOURCE[@REV]` in its parts. A URL may have a user's name, and a folder an `@` in its own."""
    source, _, revision = text.rpartition("@")
    is_whole = _URL.fullmatch(source) or _SCP.fullmatch(source) or (source and is_path(text))
    is_split = is_whole and ":" not in revision and not os.path.isdir(text)
    return (source, revision) if is_split else (text, "")


def check_source(source: str, revision: str) -> None:
    """Refuse what git could take for an option or a program, and what holds a credential."""
    if not is_path(source) and _LOGIN.match(source):
        raise ScarError("the source would be committed with its login", "use a credential helper")
    known = _URL.fullmatch(source) or _SCP.fullmatch(source) or is_path(source)
    if not (source and known and source.isprintable()) or source.startswith("-"):
        raise ScarError(f"the source must be a path, or a git URL by {', '.join(_SCHEMES)}")
    if revision and not _REVISION.fullmatch(revision):
        raise ScarError("the revision must be the name of a branch or a tag, or a commit's id")


def clone_at(source: str, revision: str, folder: str) -> str:
    """Clone into the empty `folder`, and return the commit. A path must be absolute."""
    import subprocess

    check_source(source, revision)
    allowed = os.environ.get("GIT_ALLOW_PROTOCOL", ":".join(_SCHEMES)).split(":")
    env = {name: value for name, value in os.environ.items() if name not in LOCAL_VARIABLES}
    env["GIT_ALLOW_PROTOCOL"] = ":".join(name for name in allowed if name in _SCHEMES)
    name = re.sub("^refs/(heads|tags)/|^HEAD$", "", revision)
    is_id = _COMMIT.fullmatch(name)  # a server need not give out one commit, so all are fetched
    options = ["--quiet", "--no-checkout", "--no-local", "--template=", "--origin=origin"]
    options += [] if is_id else ["--depth=1", f"--branch={name}"] if name else ["--depth=1"]
    try:
        command = ["git", "clone", *options, "--", source, folder]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False)
    except OSError as error:
        raise GitError(f"could not run git: {error.strerror}", "is it on PATH?") from None
    place = f"{source}@{revision}" if revision else source
    if done.returncode:
        raise GitError(f"could not fetch {place}: {done.stderr.decode('utf-8', 'replace').strip()}")
    git = Git(folder)
    commit = (git.commit(f"origin/{name}") or git.commit(name)) if is_id else git.commit("HEAD")
    if not commit:
        what = f"revision `{revision}`" if name else "commit on its default branch"
        raise GitError(f"{source} has no {what}", "name a branch, a tag or a commit as SOURCE@REV")
    return commit
