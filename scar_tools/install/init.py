"""`scar init`: a brain, a site and the hooks, added to whatever the repository has."""

import os
from pathlib import Path
from typing import NamedTuple

from scar_tools.brain.attachments import attachment_for
from scar_tools.brain.formats.paths import LOCAL
from scar_tools.brain.project import Project, find_project, own_code_root
from scar_tools.brain.settings.load import FILE
from scar_tools.brain.subfolders import add_to_list
from scar_tools.capture.importers.sources import importable
from scar_tools.errors import Refusal, ScarError, join_message
from scar_tools.findings import Check
from scar_tools.git.config import require_version
from scar_tools.git.identity import remote_address
from scar_tools.git.repository import find_top
from scar_tools.install import packaging, pins, skeleton, submodules, workflows
from scar_tools.install.attachment import attachment_of
from scar_tools.install.doctor import coverage
from scar_tools.install.edits.plan import EditPlan, PlannedChange
from scar_tools.install.hooks import spare_push
from scar_tools.install.hooks.attached import Attached
from scar_tools.install.hooks.choose import gated_roots, manager_of
from scar_tools.install.hooks.manager import STAGES, Manager, stages_for
from scar_tools.install.hooks.precommit import PreCommit
from scar_tools.install.hooks.proof import prove_hooks
from scar_tools.install.hooks.watch import expects_hooks_path
from scar_tools.install.hooks.wrappers import Wrappers
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource, parse_source


class InitOptions(NamedTuple):
    repository: str = ""  # "public" or "private", if the user has said
    source: InstallSource | None = None
    workflows: bool = True
    pages: bool = False
    dry_run: bool = False


class Setup(NamedTuple):
    project: Project
    changes: list[PlannedChange]
    notes: list[str]
    checks: list[Check]  # one for each git hook; none on a dry run
    importable: dict[str, int]
    is_new: bool  # not a teammate's clone, or a second run


def choose_root(named: str | None) -> Path:
    """The named folder, else the nearest with a brain, else one that has hooks, else the top."""
    named = named or os.environ.get("SCAR_ROOT")
    start = Path(named or ".").expanduser().resolve()
    top = find_top(str(start))
    if top is None or ".git" in start.relative_to(top).parts:
        raise ScarError(
            f"{start} is not in a git working tree, where a brain lives", "run `git init` first"
        )
    inside = [folder for folder in (start, *start.parents) if folder.is_relative_to(top)]
    nearest = next((folder for folder in inside if (folder / FILE).exists()), None)
    if named:
        return start
    # In a teammate's clone, choose the brain that the hooks run for rather than make a second.
    return nearest or next(gated_roots(Repository(top)), Path(top))


def must_ask(root: Path) -> bool:
    """Whether a new brain would be pushed to a remote, which may be public."""
    repository = Repository(root)
    _check_can_init(repository)
    return not (root / FILE).exists() and bool(remote_address(str(repository.top)))


def set_up(root: Path, options: InitOptions) -> Setup:
    repository = Repository(root)
    _check_can_init(repository)
    changes, manager = repository.changes(), manager_of(repository)
    # In a teammate's clone only this machine is set up: what the team deleted stays deleted.
    is_new = not ((root / FILE).exists() and manager.is_set_up())
    settings = skeleton.plan_settings(repository, changes, options.repository, options.source)
    exists = (root / FILE).exists()
    local = find_project(str(root), str(root), settings).local if exists else str(root / LOCAL)
    project = Project(str(root), settings, local, own_code_root(str(root), settings))
    _plan(repository, changes, manager, project, options, is_new)
    found = importable(str(root), [str(root / settings.paths.brain)]) if is_new else {}
    if options.dry_run:
        return Setup(project, changes.listed, changes.notes, [], found, is_new)
    changes.apply()
    if repository.prefix:
        add_to_list(str(repository.top), repository.prefix)
    # Fetch only an address that the user typed. One from a cloned repository is not trusted.
    stages, fetch = stages_for(settings.public_repository), options.source is not None
    checks = prove_hooks(manager, stages, fetch=fetch)
    project = find_project(str(root), str(root))
    return Setup(project, changes.listed, changes.notes, checks, found, is_new)


def renew_hooks(root: Path) -> EditPlan:
    """Restore what Scar had under `.git`, after another tool or a pull has changed the hooks."""
    repository = Repository(find_top(str(root)) or root)
    changes, hooks = repository.changes(), Attached(repository)
    if attachment_for(str(repository.top)) and hooks.is_set_up():
        hooks.add(changes, STAGES, None)
        submodules.gate_new(repository)
    else:
        changes = spare_push.renew(repository)
    changes.apply()
    return changes


def _check_can_init(repository: Repository) -> None:
    require_version(repository.git)
    if attachment_of(repository):
        raise Refusal("this repository is attached to a brain", "run `scar attach --remove` first")
    settings = repository.root / FILE
    if not os.path.lexists(settings) and repository.has(settings):
        raise ScarError(
            f"git has {repository.prefix}{FILE} but this checkout does not",
            f"bring it back with "
            f"`git restore` or `git sparse-checkout add {repository.prefix or '/' + FILE}`",
        )


def _plan(
    repository: Repository,
    changes: EditPlan,
    manager: Manager,
    project: Project,
    options: InitOptions,
    is_new: bool,
) -> None:
    settings = project.settings
    source = parse_source(settings.general.source) if settings.general.source else None
    skeleton.plan_brain(repository, changes, project)
    packaging.plan_exclusions(changes, project, is_new=is_new)
    if is_new or options.pages:
        skeleton.plan_site(repository, changes, project)
    if options.workflows and options.source:
        workflows.renew(repository, changes, project, options.source)
    if options.pages:
        workflows.plan_pages(repository, changes, project, source)
    if options.workflows and source and (is_new or options.source):
        workflows.plan_review(repository, changes, project, source)
    if isinstance(manager, PreCommit) and not expects_hooks_path(repository):
        Wrappers(repository).turn_off(changes)  # an earlier manager's, which pre-commit refuses
    manager.add(changes, stages_for(settings.public_repository), source)
    if settings.public_repository:
        spare_push.add(changes, manager)
    if options.source:
        pins.move(repository, changes, options.source)
    repository.remember_command(changes)
    if repository.prefix:
        covered = coverage(project)
        changes.notes.append(f"Rules apply to {join_message(covered.detail, covered.fix)}.")
    if repository.ignores(repository.root / FILE):
        changes.notes.append(f"git ignores {FILE}; add it with `git add --force`.")
    if settings.public_repository and repository.has(
        Path(project.root, settings.paths.brain, "denylist.txt")
    ):
        changes.notes.append(
            f"List the terms of {settings.paths.brain}/denylist.txt with `scar deny`, and "
            "delete it. If it was ever committed, this history must not be published."
        )
