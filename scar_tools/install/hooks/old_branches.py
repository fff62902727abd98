"""The push hook of a public repository, for a branch from before Scar.

husky, lefthook and a hooks folder keep their hooks in the branch, so that one has none of Scar's.
A script under `.git` stands in for them, with lines for each brain.
"""

from scar_tools.install.edits.blocks import block
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks import scripts, watch
from scar_tools.install.hooks.lefthook import Lefthook
from scar_tools.install.hooks.manager import PUSH, Manager
from scar_tools.install.hooks.precommit import PreCommit
from scar_tools.install.hooks.wrappers import Wrappers
from scar_tools.install.repository import Repository

_SCRIPT = "scar-old-branch-push"
_MARK = "for old branches"
_CALL = f"""\
scar_script="$(git rev-parse --git-common-dir)/{_SCRIPT}"
[ ! -e "$scar_script" ] || {scripts.GIVE_REFS}sh "$scar_script" "$@" || exit
"""
_LINES = block(_MARK, scripts.with_refs(_CALL))


def add(changes: EditPlan, manager: Manager) -> None:
    repository = manager.repository
    if isinstance(manager, PreCommit):  # its own push hook is under `.git`
        return
    lines = scripts.shell_lines(PUSH, repository.prefix, old_branch=True)
    scripts.add_lines(changes, repository.git_folder / _SCRIPT, lines)
    if isinstance(manager, Lefthook):
        watch.add_watch(changes, repository)
        hook = repository.git_folder / "hooks" / PUSH
        if _LINES not in scripts.text_of(hook):  # lefthook may be about to write it
            changes.later("changed", changes.name(hook), lambda: renew(repository).apply())
    else:
        Wrappers(repository).add(changes, {PUSH: _LINES})


def renew(repository: Repository) -> EditPlan:
    """Plan to put the call back in lefthook's push hook."""
    changes, hook = repository.changes(), repository.git_folder / "hooks" / PUSH
    if (repository.git_folder / _SCRIPT).exists():
        scripts.add_lines(changes, hook, _LINES)
    return changes


def remove(changes: EditPlan, repository: Repository) -> None:
    script = repository.git_folder / _SCRIPT
    if not script.exists():
        return
    scripts.remove_lines(changes, script, repository.prefix)
    if changes.read(script) is None:  # no other brain needs it
        scripts.remove_lines(changes, repository.git_folder / "hooks" / PUSH, _MARK)
        watch.remove_watch(changes, repository)
        Wrappers(repository).remove(changes)
