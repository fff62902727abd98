"""The submodules of an attached repository. Each has its own hooks, and takes the same scope."""

import os
from collections.abc import Iterator

from scar_tools.brain.attachments import attachment_at
from scar_tools.findings import Check, CheckState
from scar_tools.git.repository import main_worktree
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks.attached import Attached
from scar_tools.install.hooks.manager import STAGES
from scar_tools.install.repository import Repository


def submodules_of(repository: Repository) -> Iterator[Repository]:
    """Those that are checked out, at any depth, and have no attachment of their own."""
    entries = repository.git.staged(conflicts=True)
    for path in sorted({entry.path for entry in entries if entry.mode == "160000"}):
        top = repository.top / path
        own = attachment_at(main_worktree(str(top)))
        is_served = own and own.path == str(top)
        if os.path.lexists(top / ".git") and not is_served:
            yield (inner := Repository(top))
            yield from submodules_of(inner)


def plan_hooks(repository: Repository, changes: EditPlan, *, wanted: bool) -> None:
    """Plan to add Scar's hooks to each submodule, or to remove them."""
    for inner in submodules_of(repository):
        own = inner.changes()
        if wanted:
            Attached(inner).add(own, STAGES, None)
            inner.remember_command(own)
        else:
            Attached(inner).remove(own)
            inner.forget_command(own)
        if own.listed:
            changes.later("changed", f"the hooks of submodule {changes.name(inner.top)}", own.apply)


def gate_new(repository: Repository) -> None:
    """Give Scar's hooks to each submodule that was checked out after `attach`."""
    for inner in submodules_of(repository):
        if not (hooks := Attached(inner)).is_set_up():
            changes = inner.changes()
            hooks.add(changes, STAGES, None)
            inner.remember_command(changes)
            changes.apply()


def checks(repository: Repository) -> Iterator[Check]:
    for inner in submodules_of(repository):
        name = f"submodule {repository.changes().name(inner.top)}"
        failed = [check for check in Attached(inner).prove_all(STAGES) if not check.ok]
        passed = Check(name, CheckState.PASSED, "its hooks run Scar")
        yield failed[0]._replace(name=name) if failed else passed
