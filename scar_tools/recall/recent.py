"""The lessons that bear on a repository's latest commits."""

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.files import below
from scar_tools.git.log import latest_ids, patch_of
from scar_tools.git.repository import Git, GitError
from scar_tools.recall.changes import of_commit
from scar_tools.recall.recaller import Recaller


def near_recent_commits(brain: Brain, count: int, context: object) -> list[str]:
    """The ids of the reminders for the last commits' code, the latest commit's first.

    Each commit is read once for as long as `context` holds.
    """
    project = brain.project
    recaller = Recaller(brain, watch=False, encoder=False, max_to_embed=0)
    recaller.look_up_files()  # hooks cannot wait for this, and a session's start can
    own = below(project.location(brain.settings.paths.brain), project.code_root)

    def near(commit: str) -> list[str]:
        works = (of_commit(git, one) for one in patch_of(git, commit, own and git.prefix + own))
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
