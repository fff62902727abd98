"""`scar doctor`: checks the brain, the denylist, the git hooks and the agents in this clone."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from scar_tools.brain.access.denylists import gather_terms
from scar_tools.brain.access.scope import held_back_warnings
from scar_tools.brain.attachments import read_attachments
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.checks.gates.runner import check
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, Check, CheckState
from scar_tools.git.config import require_version
from scar_tools.git.repository import Git
from scar_tools.git.worktree import is_sparse
from scar_tools.install import packaging, pins, submodules, zensical
from scar_tools.install.agents import doctor as agent_checks
from scar_tools.install.hooks.attached import Attached
from scar_tools.install.hooks.choose import manager_of
from scar_tools.install.hooks.manager import STAGES, stages_for
from scar_tools.install.hooks.proof import prove_hooks
from scar_tools.install.repository import Repository


def _git(project: Project) -> Iterator[Check]:
    yield Check("git", CheckState.PASSED, require_version(Git(project.code_root)))


def _brain(project: Project) -> Iterator[Check]:
    repository, folder = Repository(project.root), project.settings.paths.brain
    if is_sparse(repository.git, repository.prefix + folder):
        fix = f"run `git sparse-checkout add {repository.prefix}{folder}`"
        yield Check("brain", CheckState.FAILED, f"this sparse checkout leaves out {folder}/", fix)
    elif not Path(project.location(folder)).is_dir():
        yield Check("brain", CheckState.FAILED, f"there is no {folder}/", "run `scar init`")
    elif errors := sum(finding.severity == ERROR for finding in check(Brain(project))):
        fix = "run `scar check` in the brain's repository"
        yield Check("brain", CheckState.FAILED, f"errors in its files: {errors}", fix)
    else:
        yield Check("brain", CheckState.PASSED, "passes `scar check`")


def coverage(project: Project) -> Check:
    """It always passes, since a brain may be meant for one folder, but then comes with advice."""
    folder = Git(project.code_root).prefix
    if not folder:
        return Check("covers", CheckState.PASSED, "the whole repository")
    advice = (
        f'for the whole repository, set covers = "repository" in {folder}scar.toml, '
        f"and start each glob of `paths` that has a folder with {folder}"
    )
    return Check("covers", CheckState.PASSED, f"only the code under {folder}", advice)


def _denylist(project: Project) -> Iterator[Check]:
    """An empty list passes, since a fork has none, but comes with advice."""
    terms, command = gather_terms(Brain(project)), "scar deny NAME"
    if project.scope:
        terms = [term for term in terms if term.scope == project.scope]
        command += f" --scope {project.scope}"
    advice = "" if terms else f"list the names that must not get out with `{command}`"
    yield Check("denylist", CheckState.PASSED, f"terms: {len(terms)}", advice)


def _private_state(project: Project) -> Iterator[Check]:
    if os.access(project.local, os.W_OK):
        yield Check("private state", CheckState.PASSED, f"is in {project.local}")
    else:
        problem = f"{project.local} cannot be written"
        yield Check("private state", CheckState.FAILED, problem, "allow it, or set XDG_DATA_HOME")


def _sharing(project: Project) -> Iterator[Check]:
    if any(row.root == project.root for row in read_attachments()):
        for found in held_back_warnings(Brain(project)):
            yield Check("sharing", CheckState.PASSED, found.problem, found.fix)


def _git_hooks(project: Project) -> Iterator[Check]:
    if project.scope:
        yield from Attached(Repository(project.code_root)).prove_all(STAGES)
        yield from submodules.checks(Repository(project.code_root))
    else:
        stages = stages_for(project.settings.public_repository)
        yield from prove_hooks(manager_of(Repository(project.root)), stages)


CHECKS: dict[str, Callable[[Project], Iterable[Check]]] = {
    "git": _git,
    "brain": _brain,
    "covers": lambda project: [coverage(project)],
    "denylist": _denylist,
    "private state": _private_state,
    "packages": packaging.checks,
    "sharing": _sharing,
    "git hooks": _git_hooks,
    "source": pins.checks,
    "agents": agent_checks.checks,
    "site": zensical.checks,
}


def examine(project: Project) -> list[Check]:
    """Every check's result. One that raises an error counts as failed, and the others still run."""
    results: list[Check] = []
    for name, checks in CHECKS.items():
        try:
            results.extend(checks(project))
        except ScarError as error:
            results.append(
                Check(name, CheckState.FAILED, error.located_problem, error.fix or error.hint)
            )
    return results
