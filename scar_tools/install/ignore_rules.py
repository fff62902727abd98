"""The rule that keeps `.scar/` out of packages.

git is content with `.scar/.gitignore`, but packaging tools such as hatchling read only the nearest
`.gitignore` at or above their project, and follow the link to the private state.
"""

import re
from pathlib import Path

from scar_tools.brain.formats.paths import STATE
from scar_tools.brain.private_state import ignores_state
from scar_tools.findings import Check, CheckState
from scar_tools.install.edits.plan import CREATED, EditPlan, insert_lines
from scar_tools.install.repository import Repository

_STATE_RULE = f"# Scar's private state, which must stay out of packages too\n{STATE}/\n"
_MANIFESTS = ("pyproject.toml", "hatch.toml", "setup.py", "package.json", "Cargo.toml")


def add_rules(changes: EditPlan, file: Path, lines: str) -> None:
    rules = changes.read(file)
    if rules is None:
        changes.create(file, CREATED + lines)
    else:  # with no final line break, go first, or a later `>>` would extend our line
        at = len(rules) if rules.endswith("\n") else 0
        changes.edit(file, lambda old: insert_lines(old, at, lines))


def remove_rules(changes: EditPlan, file: Path, lines: str) -> None:
    pattern = re.escape(lines).replace("\\\n", r"\r?\n")
    changes.edit(file, lambda text: re.sub(pattern, "", text))
    changes.delete_if_only(file, CREATED)


def ignore_state(repository: Repository, changes: EditPlan) -> None:
    for file in _lacking(repository, changes):
        add_rules(changes, file, _STATE_RULE)


def stop_ignoring_state(repository: Repository, changes: EditPlan) -> None:
    for folder in _folders(repository):
        remove_rules(changes, folder / ".gitignore", _STATE_RULE)


def check_state_is_ignored(repository: Repository) -> Check:
    """It fails where a package is built. Elsewhere a missing rule gets advice."""
    changes = repository.changes()
    names = " and ".join(map(changes.name, _lacking(repository, changes)))
    if not names:
        return Check("private state", CheckState.PASSED, f".gitignore has {STATE}/")
    packaged = any((f / name).exists() for f in _folders(repository) for name in _MANIFESTS)
    return Check(
        "private state",
        CheckState.FAILED if packaged else CheckState.PASSED,
        f"{STATE}/ is not in {names}, so a package built here could hold it",
        "run `scar init`, which adds the line",
    )


def _folders(repository: Repository) -> list[Path]:
    root = repository.root
    return [folder for folder in (root, *root.parents) if folder.is_relative_to(repository.top)]


def _lacking(repository: Repository, changes: EditPlan) -> list[Path]:
    """The top's `.gitignore`, and any other on the way to the brain, that lack the rule."""
    files = []
    for folder in _folders(repository):
        rules = changes.read(folder / ".gitignore")
        inner = "".join(f"{part}/" for part in repository.root.relative_to(folder).parts)
        is_read = rules is not None or folder == repository.top
        if is_read and not ignores_state(rules or "", inner):
            files.append(folder / ".gitignore")
    return files
