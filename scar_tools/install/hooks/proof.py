"""Whether the gates are active: each hook reaches Scar now, and nothing is set to replace it."""

import os
from collections.abc import Sequence

from scar_tools.findings import Check, CheckState
from scar_tools.git.config import superproject
from scar_tools.git.repository import find_top
from scar_tools.install.edits.blocks import has_block
from scar_tools.install.hooks import probe, scripts
from scar_tools.install.hooks.manager import Manager, failed, probe_result, unproven
from scar_tools.install.hooks.owners import Owner, Owners, calls_scar
from scar_tools.install.repository import Repository


def prove_hooks(manager: Manager, stages: Sequence[str], *, fetch: bool = True) -> list[Check]:
    owners = Owners(manager.repository)
    checks = [_prove(manager, owners, stage, fetch) for stage in stages]
    return checks + _outer_repository(manager.repository)


def _prove(manager: Manager, owners: Owners, stage: str, fetch: bool) -> Check:
    check, repository = manager.prove(stage, fetch=fetch), manager.repository
    others = [owner for owner in owners.at(stage) if not manager.owns(owner.path)]
    if lacking := [owner for owner in others if not owners.runs_scar(owner, stage)]:
        detail = f"another tool installs this hook from {lacking[0]}, without Scar"
        return failed(stage, detail, _how_to_join(lacking[0], stage, repository.prefix))
    hook = repository.hooks / stage
    text = scripts.text_of(hook)
    is_theirs = (
        others and text and not (scripts.runner_of(hook) or has_block(text, repository.prefix))
    )
    if check.ok or not is_theirs:
        return check
    fix = f"install the hooks of {others[0].path} again, and put scar-tools on PATH"
    if not calls_scar(text, stage):
        return unproven(stage, "another tool's hook runs, which Scar does not try", fix)
    files = {f"{repository.prefix}scar.toml": ""}
    problem = probe.in_scratch(repository, hook, stage, files, probe.TIMEOUT)
    return probe_result(stage, others[0].path, problem, fix)


def _how_to_join(owner: Owner, stage: str, prefix: str) -> str:
    line = f"scar-tools {scripts.arguments(stage, prefix)} || exit"
    if owner.is_script:
        return f"start that script with `{line}`, or install it and run `scar init` again"
    return f"start its {stage} command with `{line};`"


def _outer_repository(repository: Repository) -> list[Check]:
    """A brain in a submodule gates its own commits, and not those of the repository around it."""
    here = find_top(os.getcwd())
    if here in (None, str(repository.top)) or superproject(repository.git) != here:
        return []
    name = os.path.relpath(repository.top, here)
    detail = f"{name} is a submodule, whose hooks see only its own commits"
    fix = "run `scar init` here without --root, to give this repository a brain and hooks"
    return [Check("this repository", CheckState.FAILED, detail, fix)]
