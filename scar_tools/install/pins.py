"""The release of Scar that workflows and hooks install, which `source` in scar.toml sets."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scar_tools.brain.project import Project
from scar_tools.findings import Check, CheckState
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.edits.yaml_file import inline
from scar_tools.install.hooks.choose import manager_of
from scar_tools.install.hooks.scripts import text_of
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource, parse_source
from scar_tools.install.workflows import WORKFLOWS, workflow_path

_INSTALL = re.compile(r"""(?<= SOURCE: )["']?git\+[^\s"']+["']?""")
_ON_GITHUB = re.compile(r"github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


def _moved(repository: Repository, path: Path, source: InstallSource, text: str) -> str:
    """A workflow that installs `source`: in Scar's own install step, or as the action."""
    if path in (workflow_path(repository, name) for name in WORKFLOWS):
        wanted = source.requirement()
        text = _INSTALL.sub(lambda m: m[0] if m[0].strip("\"'") == wanted else inline(wanted), text)
    if action := _ON_GITHUB.search(source.url):
        uses = rf"""(?i)(\buses: +["']?{re.escape(action[1])}@)[^\s"']+"""
        text = re.sub(uses, rf"\g<1>{source.revision}", text)
    return text


def _stale(repository: Repository, source: InstallSource) -> Iterator[Path]:
    """The workflows that install another release. A runner cannot install a local source."""
    folder = workflow_path(repository, WORKFLOWS[0]).parent
    for path in () if source.is_local else sorted(folder.glob("*.y*ml")):
        text = text_of(path)
        if _moved(repository, path, source, text) != text:
            yield path


def move(repository: Repository, changes: EditPlan, source: InstallSource) -> None:
    """Plan for the hooks and every workflow, edited ones too, to install `source`."""
    manager_of(repository).pin(changes, source)
    for path in _stale(repository, source):
        changes.edit(path, partial(_moved, repository, path, source))


def checks(project: Project) -> Iterator[Check]:
    if project.scope or not project.settings.general.source:
        return
    repository, source = Repository(project.root), parse_source(project.settings.general.source)
    changes = repository.changes()
    move(repository, changes, source)
    if changes.listed:
        names = ", ".join(change.path for change in changes.listed)
        detail = f"scar.toml has {source}, which is not what {names} would run"
        yield Check("source", CheckState.FAILED, detail, f"run `scar init --source {source}`")
    else:
        yield Check("source", CheckState.PASSED, f"every pin is {source.revision}")
