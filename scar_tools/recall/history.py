"""The reminders that a repository's own past commits would have had, and their rollbacks."""

from collections import Counter
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.git.log import Commit, last_commits
from scar_tools.git.repository import Git
from scar_tools.progress import progress
from scar_tools.recall.changes import of_commit
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.undoing.rollbacks import Rollback, find_rollbacks


class LessonCount(NamedTuple):
    id: str
    title: str
    commits: int


class Replay(NamedTuple):
    """How many commits would have had a reminder. Field names are the keys of its JSON."""

    commits: int
    spoke: int  # in either place
    at_commit: int  # from the diff alone
    in_review: int  # from the message and the diff
    lessons: list[LessonCount]  # the most frequent first
    rollbacks: list[Rollback]  # oldest first


def _recent(git: Git, count: int) -> list[Commit]:
    return list(last_commits(git, head, count)) if (head := git.commit("HEAD")) else []


def replay(recaller: Recaller, count: int) -> Replay:
    """Try today's lessons on each commit, as if it were the first on its branch."""
    git = Git(recaller.brain.project.code_root)
    if not (commits := _recent(git, count)):
        raise ScarError("there is no commit to replay", "commit first")
    spoke = at_commit = in_review = 0
    lessons: Counter[tuple[str, str]] = Counter()
    for commit in progress(commits if recaller.brain.layout.lessons else [], "Replaying"):
        work = of_commit(git, commit)
        tried = (work._replace(task=""), work) if work.files else ()
        answers = [recaller.recall(each, unasked=True).results for each in tried] or [[], []]
        shown = {result.card.id: result.card.title for results in answers for result in results}
        lessons.update(shown.items())
        spoke += bool(shown)
        at_commit, in_review = at_commit + bool(answers[0]), in_review + bool(answers[1])
    order = sorted(lessons, key=lambda lesson: (-lessons[lesson], lesson))
    counts = [LessonCount(*lesson, lessons[lesson]) for lesson in order]
    return Replay(len(commits), spoke, at_commit, in_review, counts, find_rollbacks(git, commits))
