"""Fetching the brain that is to be included, and refusing one that cannot be."""

import contextlib
import os
import posixpath
import tempfile
from collections.abc import Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.git_tree import GitTree
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.errors import ScarError
from scar_tools.git.fetching import check_source, clone_at, is_path
from scar_tools.git.identity import address_of, remote_address
from scar_tools.git.repository import Git, find_top


@contextlib.contextmanager
def fetched(project: Project, source: str, revision: str) -> Iterator[tuple[Brain, str]]:
    """The brain at `source`, as another repository may see it, and its commit."""
    check_source(source, revision)
    location = _located(source, project.root)
    with tempfile.TemporaryDirectory(prefix="scar-", ignore_cleanup_errors=True) as scratch:
        clone = os.path.join(os.path.realpath(scratch), "clone")
        os.mkdir(clone)
        commit = clone_at(location, revision, clone)
        try:
            git = Git(os.path.join(clone, _brain_folder(Git(clone), commit)))
            with contextlib.closing(git):
                brain = _brain_in(git, commit, os.path.join(scratch, "private"))
                _refuse_cycle(project, location, git.prefix, brain.settings)
                yield brain, commit
        except ScarError as error:
            raise ScarError(f"cannot include {source}: {error}") from None


def _located(source: str, root: str) -> str:
    return os.path.abspath(os.path.join(root, source)) if is_path(source) else source


def _brain_folder(git: Git, commit: str) -> str:
    """The folder of the `scar.toml` that is nearest the top."""
    paths = (entry.path.split("/") for entry in git.committed(commit))
    found = [parts[:-1] for parts in paths if parts[-1] == FILE and all(map(_is_plain, parts))]
    nearest = [parts for parts in found if len(parts) == min(map(len, found))]
    if not nearest:
        raise ScarError(f"it has no brain, as no {FILE} is committed there")
    if nearest[1:]:
        raise ScarError(f"it has several brains: {', '.join(map('/'.join, nearest))}")
    return posixpath.join("", *nearest[0])


def _is_plain(name: str) -> bool:
    return bool(name.strip(".")) and name.lower() != ".git" and not set(name) & set("\\:")


def _brain_in(git: Git, commit: str, private: str) -> Brain:
    def tree_of(path: str) -> GitTree:
        tree = GitTree(git, [path], commit)
        tree.filters = {}  # so that no file of it is given to a program
        return tree

    settings = Settings(tree_of(FILE).read(FILE))
    root = os.path.normpath(os.path.join(git.top, git.prefix))
    return Brain(Project(root, settings, private, root).elsewhere(), tree_of(settings.paths.brain))


def _refuse_cycle(project: Project, location: str, prefix: str, theirs: Settings) -> None:
    git = Git(project.root) if find_top(project.root) else None
    ours = {git.top, os.path.join(git.top, ".git"), remote_address(git.top)} if git else set()
    if git and prefix == git.prefix and address_of(location, project.root) in ours:
        raise ScarError("it is this brain itself")
    start = os.path.join(location.removeprefix("file://"), prefix)
    for name, include in theirs.includes.items():
        is_our_commit = git and len(include.commit) >= 40 and git.commit(include.commit)
        if is_our_commit or address_of(include.source, start) in ours:
            problem = f"it includes this brain, as `{name}`, and two cannot include each other"
            raise ScarError(problem, "carry lessons up with `scar import`")
