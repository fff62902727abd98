"""The rules that one version of a brain enforces, and a later one does not."""

from scar_tools.brain.brain import Brain
from scar_tools.brain.settings.load import FILE
from scar_tools.errors import ScarError
from scar_tools.git.repository import Git, GitError, find_top, head_stamp

_FOLDERS = ("rules", "included")


def lifted_rules(before: Brain, after: Brain) -> set[str]:
    """The ids of `before`'s rules that `after` deletes, demotes, retires or gives another check."""
    from scar_tools.checks.scan.scanner import Scan

    rules = {name for name, facts in before.signed.items() if facts.is_rule}
    old, new = Scan(before, rules).signatures, Scan(after).signatures

    def is_kept(name: str) -> bool:
        now = after.resolve(name) or name
        return new.get(now) == old[name] and after.lessons[now].is_rule

    same_reach = _reach(before) == _reach(after)
    return {name for name in old if not (same_reach and is_kept(name))}


def lifted_in_working_copy(brain: Brain) -> list[str]:
    """The ids of HEAD's rules that uncommitted edits lift. While nothing changes, no git runs."""

    def compute() -> list[str]:
        from scar_tools.git.worktree import has_uncommitted

        git = Git(brain.project.root)
        paths = FILE, *(f"{brain.layout.brain}/{name}" for name in _FOLDERS)
        if not has_uncommitted(git, [git.prefix + path for path in paths]):
            return []
        head = brain_of(brain, "HEAD")
        return sorted(lifted_rules(head, brain)) if head else []

    project = brain.project
    if brain.tree.kind != "work" or not find_top(project.root):
        return []
    context = head_stamp(project.root), [*map(brain.layout.folder, _FOLDERS)], brain.settings.data
    return brain.cache.value("scan.lifted", (*context, project.scope, project.unattached), compute)


def brain_of(brain: Brain, revision: str) -> Brain | None:
    """The brain in a commit. None if there is no such commit, or its scar.toml is broken."""
    if not (commit := Git(brain.project.root).commit(revision)):
        return None
    try:
        return Brain.in_git(brain.project, commit, brain.cache)
    except GitError:
        raise
    except ScarError:
        return None


def _reach(brain: Brain) -> tuple[str, ...]:
    """The settings that decide which files every check reads."""
    settings = brain.settings
    return brain.project.code_root, settings.paths.brain, settings.paths.out
