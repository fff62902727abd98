"""The reminders that a repository's own past commits would have had, and their rollbacks."""

from collections import Counter
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.git.log import Commit, commits_with_patches, latest_ids, patch_of
from scar_tools.git.repository import Git, GitError
from scar_tools.progress import progress
from scar_tools.recall.changes import from_git
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.undoing.rollbacks import Rollback, find_rollbacks
from scar_tools.recall.work import Work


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


def near_recent_commits(brain: Brain, count: int, context: object) -> list[str]:
    """The ids of the reminders for the last commits' code, the latest commit's first.

    Each commit is read once for as long as `context` holds.
    """
    project = brain.project
    recaller = Recaller(brain, watch=False, encoder=False, max_to_embed=0)
    recaller.look_up_files()  # hooks cannot wait for this, and a session's start can
    own = below(project.location(brain.settings.paths.brain), project.code_root)

    def near(commit: str) -> list[str]:
        works = (_work(git, one) for one in patch_of(git, commit, own and git.prefix + own))
        tried = (each for work in works if work.files for each in (work, work._replace(task="")))
        return [r.card.id for work in tried for r in recaller.recall(work, unasked=True).results]

    try:
        git = Git(project.code_root)
        git.forbid_fetching()
        commits = dict.fromkeys(latest_ids(git, count))
        name = f"recall.near-commits-{digest(project.code_root):x}"
        found = brain.cache.each(name, context, commits, near)
    except GitError:
        return []
    return list(dict.fromkeys(name for commit in commits for name in found[commit]))


def _recent(git: Git, count: int) -> list[Commit]:
    return list(commits_with_patches(git, head, count)) if (head := git.commit("HEAD")) else []


def _work(git: Git, commit: Commit) -> Work:
    return Work(f"{commit.subject}\n{commit.body}", from_git(git, commit.diffs))


def replay(recaller: Recaller, count: int) -> Replay:
    """Try today's lessons on each commit, as if it were the first on its branch."""
    git = Git(recaller.brain.project.code_root)
    if not (commits := _recent(git, count)):
        raise ScarError("there is no commit to replay", "commit first")
    spoke = at_commit = in_review = 0
    lessons: Counter[tuple[str, str]] = Counter()
    for commit in progress(commits if recaller.brain.layout.lessons else [], "Replaying"):
        work = _work(git, commit)
        tried = (work._replace(task=""), work) if work.files else ()
        answers = [recaller.recall(each, unasked=True).results for each in tried] or [[], []]
        shown = {result.card.id: result.card.title for results in answers for result in results}
        lessons.update(shown.items())
        spoke += bool(shown)
        at_commit, in_review = at_commit + bool(answers[0]), in_review + bool(answers[1])
    order = sorted(lessons, key=lambda lesson: (-lessons[lesson], lesson))
    counts = [LessonCount(*lesson, lessons[lesson]) for lesson in order]
    return Replay(len(commits), spoke, at_commit, in_review, counts, find_rollbacks(git, commits))
