"""`scar attach`: a brain serves another repository, and only that repository's `.git` changes."""

import os
from pathlib import Path

from scar_tools.brain.access.denylists import foreign_terms, gather_terms
from scar_tools.brain.attachments import (
    Attachment,
    attachment_at,
    read_attachments,
    replace_attachment,
)
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE
from scar_tools.errors import Refusal, ScarError
from scar_tools.findings import Check
from scar_tools.git.config import require_version
from scar_tools.git.repository import find_top, main_worktree
from scar_tools.install import submodules
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.hooks.attached import Attached
from scar_tools.install.hooks.manager import STAGES
from scar_tools.install.repository import Repository
from scar_tools.text.ids import scope_name, slug

_LIST = "your list of attached repositories"


def attachment_of(repository: Repository) -> Attachment | None:
    return attachment_at(main_worktree(str(repository.top)))


def attachments_of(project: Project) -> list[Attachment]:
    """The repositories attached to this brain. From one of them, only those of its scope."""
    rows = [row for row in read_attachments() if row.root == project.root]
    return [row for row in rows if not project.scope or row.scope == project.scope]


def attach(project: Project, path: str, scope: str) -> tuple[Attachment, EditPlan, list[Check]]:
    if not slug(scope):
        raise ScarError("give --scope NAME, a word for whose repository this is")
    repository = _repository_at(path)
    require_version(repository.git)
    new = Attachment(main_worktree(str(repository.top)), project.root, scope_name(scope))
    old = attachment_at(new.path)
    _check_can_attach(project, repository, old)
    changes, hooks = repository.changes(), Attached(repository)
    old = old if old and _is_of_clone(old, new.path) else None
    if not (old and old.token and old.shown() == new.shown()):
        changes.later("changed", _LIST, lambda: replace_attachment(old or _left_at(new.path), new))
    hooks.add(changes, STAGES, None)
    repository.remember_command(changes)
    submodules.plan_hooks(repository, changes, wanted=True)
    terms = gather_terms(Brain(project))
    if unscoped := sum(not term.scope for term in foreign_terms(terms, new.scope)):
        changes.notes.append(
            f"Terms with no scope ({unscoped}) stop commits there too. List any that is this "
            f"repository's own under a [{new.scope}] line of the denylist."
        )
    elif all(term.scope != new.scope for term in terms):
        changes.notes.append(
            f"The denylist has no terms under a [{new.scope}] line, so nothing keeps this "
            "scope's names out of your other repositories. Add them."
        )
    if repository.brains():
        changes.notes.append("It has a brain too. Commands use yours, or with --root its own.")
    changes.apply()
    hooks = Attached(Repository(repository.top))  # git may look elsewhere for them now
    return new, changes, [*hooks.prove_all(STAGES), *submodules.checks(repository)]


def _is_of_clone(row: Attachment, path: str) -> bool:
    """Whether the entry is this clone's own, or that of a clone which it has replaced."""
    return row.path == path or attachment_at(row.path) != row or not os.path.isdir(row.path)


def _left_at(path: str) -> Attachment | None:
    """The entry for a path, whichever repository is there now."""
    return next((row for row in read_attachments() if row.path == path), None)


def _repository_at(path: str) -> Repository:
    folder = Path(path).expanduser()
    top = find_top(str(folder)) if folder.is_dir() else None
    if top is None:
        raise ScarError(f"{path} is not a git repository", "name the folder of one")
    return Repository(top)


def _check_can_attach(project: Project, repository: Repository, old: Attachment | None) -> None:
    own = find_top(project.root)
    if own and main_worktree(own) == main_worktree(str(repository.top)):
        raise Refusal(f"this brain is in {repository.top}, which needs no attachment of its own")
    if old and old.root != project.root and Path(old.root, FILE).exists():
        raise Refusal("it is attached to another brain", "run `scar attach --remove` on it first")


def detach(path: str, *, dry_run: bool = False) -> EditPlan:
    """Undo `attach`, even if the brain or the repository has been deleted."""
    folder = Path(path).expanduser().resolve()
    gone = _left_at(str(folder)) if not os.path.lexists(folder / ".git") else None
    if gone:
        changes = EditPlan(folder, folder / ".git")
    else:
        repository = _repository_at(path)
        changes, hooks, gone = repository.changes(), Attached(repository), attachment_of(repository)
        if not gone and (repository.has(repository.top / FILE) or not hooks.is_set_up()):
            raise Refusal(f"{repository.top} is not attached", "`scar attach` lists those that are")
        if gone and not _is_of_clone(gone, main_worktree(str(repository.top))):
            changes.notes.append(f"Its clone {gone.path} is attached, so agents here are served.")
            gone = None
        hooks.remove(changes)
        repository.forget_command(changes)
        submodules.plan_hooks(repository, changes, wanted=False)
    if gone:
        changes.later("changed", _LIST, lambda: replace_attachment(gone, None))
    if not dry_run:
        changes.apply()
    return changes
