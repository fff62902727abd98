"""Keeping a private brain out of the packages that are built from its repository."""

import re
import tomllib
from collections.abc import Collection, Iterator
from functools import partial, reduce
from pathlib import Path
from typing import Any

from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, Check, CheckState, Finding
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.ignore_rules import add_rules
from scar_tools.install.repository import Repository
from scar_tools.text.decode import line_end, unix_lines

_WHY = "# The brain is private, and stays out of packages\n"
# npm, pnpm and Yarn read the first. `git archive`, setuptools-scm and Meson read the second.
_IN_BRAIN = {".npmignore": "*\n", ".gitattributes": "* export-ignore\n"}
_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml")
# The Python build backends that package whatever git does not ignore, and their exclusions.
_BACKENDS = {
    "hatchling": ("tool", "hatch", "build", "targets", "sdist", "exclude"),
    "flit_core": ("tool", "flit", "sdist", "exclude"),
    "scikit_build_core": ("tool", "scikit-build", "sdist", "exclude"),
}
Keys = tuple[str, ...]


def plan_exclusions(changes: EditPlan, project: Project, *, is_new: bool) -> None:
    """A new brain is also kept out of the packages that may come later, where that is possible."""
    if project.settings.public_repository:
        return
    brain, top = Path(project.root, project.settings.paths.brain), Repository(project.root).top
    folders = [folder for folder in brain.parents if folder.is_relative_to(top)]
    if is_new or any((folder / name).exists() for folder in folders for name in _MANIFESTS):
        for name, rule in _IN_BRAIN.items():
            if rule.strip() not in (changes.read(brain / name) or "").splitlines():
                add_rules(changes, brain / name, _WHY + rule)
    for folder in folders:
        path = brain.relative_to(folder).as_posix()
        for file, keys in _exclusions(changes, folder):
            listed = _at(_parsed(changes, file), keys) or []
            if path not in (re.sub(r"^/|/\**$", "", str(each)) for each in listed):
                entry = f"{path}/" if "flit" in keys else f"/{path}/"
                changes.edit(file, partial(_with_entry, keys=keys, entry=entry))


def checks(project: Project) -> Iterator[Check]:
    changes = Repository(project.root).changes()
    plan_exclusions(changes, project, is_new=False)
    if changes.listed and not project.scope:
        names = ", ".join(change.path for change in changes.listed)
        problem = f"a package built here could hold the private brain, as {names} must change"
        yield Check("packages", CheckState.FAILED, problem, "run `scar init`")


def in_new_manifests(project: Project, added: Collection[str]) -> list[Finding]:
    """An error for each manifest that a commit adds, and whose package would hold the brain."""
    if project.scope:
        return []
    changes = Repository(project.root).changes()
    plan_exclusions(changes, project, is_new=False)
    problem, fix = "its package would hold the private brain", "run `scar init`, and add it again"
    paths = (change.path for change in changes.listed if change.path in added)
    return [Finding(path, 1, "leak.packaged-brain", ERROR, problem, fix) for path in paths]


def _exclusions(changes: EditPlan, folder: Path) -> Iterator[tuple[Path, Keys]]:
    """Each file of this folder that needs the brain in a list, with the keys of that list."""
    cargo = _parsed(changes, folder / "Cargo.toml").get("package")
    file = folder / "pyproject.toml"
    backend = str(_at(_parsed(changes, file), ("build-system", "build-backend")))
    # maturin packages what Cargo would, even for a crate that Cargo may not publish.
    if (
        cargo
        and "include" not in cargo
        and (cargo.get("publish") is not False or backend == "maturin")
    ):
        if isinstance(cargo.get("exclude"), dict):  # it is inherited, from this file at the top
            yield folder / "Cargo.toml", ("workspace", "package", "exclude")
        else:
            yield folder / "Cargo.toml", ("package", "exclude")
    if not (keys := _BACKENDS.get(backend.partition(".")[0], ())):
        return
    if "hatch" in keys:
        if "build" in _parsed(changes, folder / "hatch.toml"):  # it replaces that of pyproject.toml
            file, keys = folder / "hatch.toml", keys[2:]
        general, data = (*keys[:-3], "exclude"), _parsed(changes, file)
        if _at(data, keys) is None and _at(data, general):  # a target's list would replace it
            keys = general
    yield file, keys


def _parsed(changes: EditPlan, file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(changes.read(file) or "")
    except tomllib.TOMLDecodeError:  # no package can be built from it
        return {}


def _at(data: Any, keys: Keys) -> Any:
    return reduce(
        lambda table, key: table.get(key) if isinstance(table, dict) else None, keys, data
    )


def _with_entry(text: str, keys: Keys, entry: str) -> str:
    import tomlkit

    document = tomlkit.parse(unix_lines(text))
    table: Any = document
    try:
        for depth, key in enumerate(keys[:-1], 2):
            table = table.setdefault(key, tomlkit.table(is_super_table=depth < len(keys)))
        table.setdefault(keys[-1], tomlkit.array()).append(entry)
        edited = tomlkit.dumps(document)
        if entry in _at(tomllib.loads(edited), keys):
            return edited.replace("\n", line_end(text))
    except (ValueError, TypeError, AttributeError):
        pass
    raise ScarError(f"cannot take a new {'.'.join(keys)}", f'add "{entry}" to that list yourself')
