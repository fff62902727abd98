"""The push hook of a public repository, where the hook manager's would not run.

husky, lefthook and a hooks folder keep their hooks in the branch, so one from before Scar has none
of Scar's. pre-commit's stop once `core.hooksPath` is set. A script under `.git` stands in for them,
with lines for each brain.
"""

from scar_tools.install.edits.blocks import block, without_block
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks import scripts, watch
from scar_tools.install.hooks.lefthook import Lefthook, lefthook_file
from scar_tools.install.hooks.manager import PUSH, Manager
from scar_tools.install.hooks.precommit import PreCommit
from scar_tools.install.hooks.wrappers import Wrappers
from scar_tools.install.repository import Repository

_SCRIPT = "scar-spare-push"
_MARK = "spare push hook"
_CALL = f"""\
scar_script="$(git rev-parse --git-common-dir)/{_SCRIPT}"
[ ! -e "$scar_script" ] || {scripts.GIVE_REFS}sh "$scar_script" "$@" || exit
"""
_LINES = block(_MARK, scripts.with_refs(_CALL))


def add(changes: EditPlan, manager: Manager) -> None:
    repository, is_pre_commit = manager.repository, isinstance(manager, PreCommit)
    script, prefix = repository.git_folder / _SCRIPT, repository.prefix
    lines = scripts.shell_lines(PUSH, prefix, old_branch=not is_pre_commit)
    if lines not in (text := changes.read(script) or scripts.HEAD):
        changes.put(script, without_block(text, prefix) + lines)
    if not (is_pre_commit or isinstance(manager, Lefthook)):
        Wrappers(repository).add(changes, {PUSH: _LINES})
        return
    hook = repository.git_folder / "hooks" / PUSH
    if not hook.parent.is_symlink():
        watch.add_watch(changes, repository)
    if not is_pre_commit and _LINES not in scripts.text_of(
        hook
    ):  # lefthook may be about to write it
        changes.later("changed", changes.name(hook), lambda: renew(repository).apply())


def renew(repository: Repository) -> EditPlan:
    """Plan to put the call back in lefthook's push hook, or ahead of a new `core.hooksPath`."""
    changes, hook = repository.changes(), repository.git_folder / "hooks" / PUSH
    if not (repository.git_folder / _SCRIPT).exists():
        return changes
    if lefthook_file(repository) or scripts.runner_of(hook) == "lefthook":
        scripts.add_lines(changes, hook, _LINES)
    elif watch.expects_hooks_path(repository):
        Wrappers(repository).add(changes, {PUSH: _LINES})
    else:
        Wrappers(repository).turn_off(changes)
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
