"""`scar uninstall`: removes everything that `init` and `connect` added, except the brain."""

from pathlib import Path

from scar_tools.brain.attachments import read_attachments
from scar_tools.brain.formats.paths import STATE
from scar_tools.brain.project import Project
from scar_tools.install.agents.connect import disconnect_all
from scar_tools.install.attachment import detach
from scar_tools.install.edits.plan import EditPlan, PlannedChange
from scar_tools.install.hooks import spare_push
from scar_tools.install.hooks.choose import every_manager, gated_roots, manager_of
from scar_tools.install.hooks.folders import HookFolder
from scar_tools.install.hooks.manager import COMMIT
from scar_tools.install.hooks.precommit import PreCommit
from scar_tools.install.ignore_rules import remove_rules
from scar_tools.install.repository import Repository
from scar_tools.install.skeleton import remove_site
from scar_tools.install.workflows import remove_workflows

# Earlier releases wrote this.
_FORMER_RULE = f"# Scar's private state, which must stay out of packages too\n{STATE}/\n"


def leave_clone(project: Project, *, dry_run: bool = False) -> EditPlan:
    """Take out what is under `.git`, and change none of the team's files."""
    if project.scope:
        return detach(project.code_root, dry_run=dry_run)
    repository = Repository(project.root)
    changes, manager = repository.changes(), manager_of(repository)
    spare_push.remove(changes, repository)
    HookFolder(repository, repository.git_folder / "hooks").remove(changes)
    is_last = set(gated_roots(repository)) <= {repository.root}
    if is_last and isinstance(manager, PreCommit):
        manager.remove_installed(changes)
    hook = repository.hooks / COMMIT
    is_left = hook.exists() and all(change.path != changes.name(hook) for change in changes.listed)
    if is_left and manager.is_set_up():
        changes.notes.append(
            f"{changes.name(hook)} is not this brain's alone, so it stays, and still runs Scar "
            "through the team's files while Scar is installed."
        )
    if is_last:
        repository.forget_command(changes)
    if not dry_run:
        changes.apply()
    return changes


def uninstall(project: Project, *, dry_run: bool = False) -> EditPlan:
    if project.scope:
        return detach(project.code_root, dry_run=dry_run)
    repository = Repository(project.root)
    changes = repository.changes()
    spare_push.remove(changes, repository)
    for manager in every_manager(repository):
        manager.remove(changes)
    remove_workflows(repository, changes)
    remove_site(changes, project)
    if set(gated_roots(repository)) <= {repository.root}:
        repository.forget_command(changes)
    remove_rules(changes, repository.top / ".gitignore", _FORMER_RULE)
    changes.notes.append(f"Private state is still in {project.local}.")
    if Path(project.location(project.settings.paths.out)).exists():
        changes.notes.append(f"The built site is still in {project.settings.paths.out}/.")
    if any(attachment.root == project.root for attachment in read_attachments()):
        changes.notes.append("Other repositories are still attached; `scar attach` lists them.")
    if dry_run:
        changes.notes.append("Coding agents that are connected here would be disconnected too.")
    else:
        disconnected = disconnect_all(project)
        changes.apply()
        changes.listed += [PlannedChange("changed", changes.name(Path(p))) for p in disconnected]
    return changes
