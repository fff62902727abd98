"""Leaving out the undone fixes that a commit's message accounts for."""

from collections.abc import Iterable

from scar_tools.brain.brain import Brain
from scar_tools.git.log import Commit
from scar_tools.git.repository import Git
from scar_tools.recall.changes import from_git
from scar_tools.recall.undoing import messages
from scar_tools.recall.undoing.notices import Undoing, texts_in, undoings


def unexplained(
    brain: Brain, git: Git, undone: list[Undoing], commits: Iterable[Commit]
) -> list[Undoing]:
    """What is left of all that `commits` undo. Only a commit that undoes a fix can explain it."""
    paths = {each.path for each in undone}
    explained: dict[str, bool] = {}
    for commit in commits:
        files = from_git(git, commit.diffs)
        if any(file.path in paths for file in files):
            for each in undoings(brain, files, texts_in(git, commit.diffs), whole=True):
                explained[each.commit] = _explains(brain, commit, each)
    return [each for each in undone if not explained.get(each.commit)]


def _explains(brain: Brain, commit: Commit, undone: Undoing) -> bool:
    """The record's title stands for the fix's subject, since a squash may have lost the commit."""
    record = brain.reader.record(undone.record)[0]
    title = record.title if record else ""
    return (
        messages.says_it_undoes(commit)
        or messages.cites(commit, undone.commit, title)
        or messages.takes_up(commit, title, undone.is_revert)
        or (undone.is_minor and messages.says_it_removes(commit))  # it goes with its feature
    )
