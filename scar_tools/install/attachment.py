"""`scar attach`: a brain serves another repository, and only that repository's `.git` changes."""

import os
from pathlib import Path

from filelock import FileLock

from scar_tools.brain.access.denylists import foreign_terms, gather_terms
from scar_tools.brain.attachments import (
    Attachment,
    attachment_at,
    read_attachments,
    user_folder,
    write_attachments,
)
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE
from scar_tools.errors import Refusal, ScarError
from scar_tools.findings import Check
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
    new = Attachment(main_worktree(str(repository.top)), project.root, scope_name(scope))
    old = attachment_at(new.path)
    _check_can_attach(project, repository, old)
    changes, hooks = repository.changes(), Attached(repository)
    if new != old:
        changes.later("changed", _LIST, lambda: _replace(old, new))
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
    if project.settings.public_repository:
        changes.notes.append("This brain's repository is public: so is each record written here.")
    changes.apply()
    hooks = Attached(Repository(repository.top))  # git may look elsewhere for them now
    return new, changes, [*hooks.prove_all(STAGES), *submodules.checks(repository)]


def _repository_at(path: str) -> Repository:
    folder = Path(path).expanduser()
    top = find_top(str(folder)) if folder.is_dir() else None
    if top is None:
        raise ScarError(f"{path} is not a git repository", "name the folder of one")
    return Repository(top)


def _check_can_attach(project: Project, repository: Repository, old: Attachment | None) -> None:
    holds_it = find_top(project.root) == str(repository.top)
    if holds_it or repository.has(repository.top / FILE) or repository.brains():
        raise Refusal(f"{repository.top} has a {FILE} of its own, so it uses that brain")
    if old and old.root != project.root and Path(old.root, FILE).exists():
        raise Refusal("it is attached to another brain", "run `scar attach --remove` on it first")


def detach(path: str, *, dry_run: bool = False) -> EditPlan:
    """Undo `attach`, even if the brain or the repository has been deleted."""
    folder = Path(path).expanduser().resolve()
    gone = attachment_at(str(folder)) if not os.path.lexists(folder / ".git") else None
    if gone:
        changes = EditPlan(folder, folder / ".git")
    else:
        repository = _repository_at(path)
        changes, hooks, gone = repository.changes(), Attached(repository), attachment_of(repository)
        if not gone and (repository.has(repository.top / FILE) or not hooks.is_set_up()):
            raise Refusal(f"{repository.top} is not attached", "`scar attach` lists those that are")
        hooks.remove(changes)
        repository.forget_command(changes)
        submodules.plan_hooks(repository, changes, wanted=False)
    if gone:
        changes.later("changed", _LIST, lambda: _replace(gone, None))
    if not dry_run:
        changes.apply()
    return changes


def _replace(old: Attachment | None, new: Attachment | None) -> None:
    os.makedirs(user_folder(), exist_ok=True)
    with FileLock(os.path.join(user_folder(), "attached.lock")):  # a lost row turns a gate off
        kept = [row for row in read_attachments() if row != old]
        write_attachments([*kept, new] if new else kept)
