"""Asking a remote which commits it has. Tracking refs only say what some URL once had."""

import os
from collections.abc import Iterable

from scar_tools.git.commits import CommitRange, branch_ref
from scar_tools.git.repository import Git, GitError

_FETCH_OBJECTS = (
    *("-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch", "--quiet", "--no-tags"),
    *("--no-write-fetch-head", "--recurse-submodules=no", "--refmap="),
)


def push_remote(git: Git) -> str:
    """The remote that `git push` would use; empty if there is none."""
    branch = "branch." + branch_ref(git).removeprefix("refs/heads/")
    keys = (f"{branch}.pushRemote", "remote.pushDefault", f"{branch}.remote")
    names = git.text("remote").split()
    usual = "origin" if "origin" in names else "".join(names[:1])
    return next((name for name in map(git.config, keys) if name not in ("", ".")), usual)


def default_branch(git: Git) -> str:
    """The remote's default branch; else one with a usual name; else the one checked out."""
    remote = f"refs/remotes/{push_remote(git) or 'origin'}/"
    if head := git.text("symbolic-ref", "-q", f"{remote}HEAD", ok=(0, 1)):
        return head.removeprefix(remote)
    usual = filter(None, (git.config("init.defaultBranch"), "main", "master"))
    found = (
        name for name in usual if git.commit(remote + name) or git.commit(f"refs/heads/{name}")
    )
    return next(found, branch_ref(git).removeprefix("refs/heads/") or "main")


def push_urls(git: Git, remote: str) -> list[str]:
    """Where a push goes. `remote` may be a URL itself."""
    try:
        return git.text("remote", "get-url", "--push", "--all", "--", remote).splitlines()
    except GitError:
        return [remote]


def tips_at(git: Git, url: str) -> list[str]:
    """The objects of this clone that the refs at `url` point to now. Raises GitError.

    Where a branch that this clone follows has moved on, its new commits are fetched, since only
    they say which older ones are behind it. No ref changes.
    """
    rows = [line.split("\t") for line in git.text("ls-remote", "--", url).splitlines()]
    tips = {name: oid for oid, name in rows}
    known = _present(git, tips.values())
    followed = set(git.text("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").split())
    moved = [
        name
        for name, oid in tips.items()
        if oid not in known and name.startswith("refs/heads/") and name[11:] in followed
    ]
    if moved:
        git.run(*_FETCH_OBJECTS, "--", url, *moved)
        known = _present(git, tips.values())
    return sorted(known)


def shared_history(git: Git, tip: str, others: Iterable[str]) -> list[str]:
    """A few commits that exclude from `tip`'s history all that the many `others` would."""
    revisions = "\n".join([tip, *(f"^{oid}" for oid in others), ""]).encode()
    listed = git.run("rev-list", "--boundary", "--stdin", input=revisions).decode().split()
    return [oid[1:] for oid in listed if oid[0] == "-"] if listed else [tip]


def on_no_other_remote(git: Git, commits: CommitRange, remote: str) -> set[str]:
    """The commits in the range that, by the tracking refs, no remote but `remote` has."""
    others = (f"--exclude={remote}/*", "--remotes")
    return set(git.text("rev-list", commits.tip, "--not", *commits.excluded, *others, "--").split())


def _present(git: Git, oids: Iterable[str]) -> set[str]:
    asked = "".join(f"{oid}\n" for oid in set(oids)).encode()
    # Unlike cat-file, this does not make a partial clone fetch what it lacks.
    command = ("rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
    return set(os.fsdecode(git.run(*command, input=asked)).split()) if asked else set()
