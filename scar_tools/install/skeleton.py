"""The first files of a brain and its site."""

import contextlib
import itertools
import posixpath
import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scar_tools.brain.access.denylists import LOCAL_LIST
from scar_tools.brain.layout import FOLDERS
from scar_tools.brain.private_state import had_denylist
from scar_tools.brain.project import Project, find_project
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.brain.settings.tables import FORMAT
from scar_tools.errors import Refusal, ScarError
from scar_tools.files import write_atomically
from scar_tools.install.edits import toml_file
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.ignore_rules import add_rules, remove_rules
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource
from scar_tools.publish.mkdocs.config import starter_files

_SITE_CONFIGS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "zensical.toml")
# Jekyll, Quarto and Eleventy build into `_site` too.
_OTHER_BUILDERS = ("_config.yml", "_quarto.yml", ".eleventy.js", "eleventy.config.js")
_BRAIN_PARTS = ("lessons", "records", "rules", "denylist.txt")
_SETTINGS = f"""\
# Scar's settings. A key that is left out has its default.
format = {FORMAT}
"""
_COVERS = """\
# Rules apply to the whole repository, and `paths` start at its top. Or: "folder", for this one.
covers = "repository"
"""
_DENYLIST = """\
# Names that must never be published: clients, their products, people and hosts. One a line.
# Other spellings and letter cases are found without being listed.
# A line that starts with re: is a regular expression. A [name] line starts a scope.
"""
_IGNORED = "# The site that `scar build` makes\n"


def choose_paths(repository: Repository) -> dict[str, str]:
    """The settings of `[paths]` that must differ from their defaults."""
    root = repository.root

    def exists(*names: str) -> bool:
        return any(repository.has(root / name) for name in names)

    def free(name: str, inside: str = "") -> bool:
        return not exists(name) and not repository.ignores(root / name / inside)

    chosen = {}
    has_mkdocs = exists(*_SITE_CONFIGS)  # which builds into `site`, and empties it first
    is_brain = exists(*(f"brain/{part}" for part in _BRAIN_PARTS))
    if (exists("brain") and not is_brain) or repository.ignores(root / "brain/lessons/a.md"):
        chosen["brain"] = _first_free("scar-brain{}", lambda name: free(name, "lessons/a.md"))
    if has_mkdocs or not free("site", "index.md"):
        chosen["pages"] = _first_free("scar-site{}", lambda name: free(name, "index.md"))
    if has_mkdocs or not free("mkdocs.yml"):
        chosen["site_config"] = _first_free("scar-mkdocs{}.yml", free)
    if exists(*_OTHER_BUILDERS) or (exists("_site") and not exists("_site/.scar-site")):
        chosen["out"] = _first_free("_scar-site{}", lambda name: not exists(name))
    return chosen


def _first_free(pattern: str, is_free: Callable[[str], bool]) -> str:
    for suffix in itertools.chain([""], (f"-{number}" for number in range(2, 10))):
        if is_free(name := pattern.format(suffix)):
            return name
    raise ScarError(
        f"git would ignore {pattern.format('')}",
        "allow it in .gitignore, or write a scar.toml with the [paths] that you want",
    )


def plan_settings(
    repository: Repository, changes: EditPlan, kind: str, source: InstallSource | None
) -> Settings:
    """Write `scar.toml`, or add to it what the flags ask for. Only `source` is ever changed."""
    file = repository.root / FILE
    if changes.read(file) is None:
        paths = choose_paths(repository)
        text = _SETTINGS + (_COVERS if repository.prefix else "")
        changes.create(file, text + (f"\n{toml_file.dumps({'paths': paths})}" if paths else ""))
    for key, value in {"source": str(source or ""), "repository": kind}.items():
        text = changes.read(file) or ""
        if value and getattr(Settings(text.encode()).general, key) != value:
            written = [name for name in tomllib.loads(text) if name.lower() == key]
            if written and key != "source":
                raise Refusal(f"{FILE} has another `{key}`", "edit it there, or leave the flag out")
            add = partial(toml_file.add_top_level, key=key, value=value, after="format")
            change = partial(toml_file.set_value, path=written, value=value)
            changes.edit(file, change if written else add)
    return Settings((changes.read(file) or "").encode())


def plan_brain(repository: Repository, changes: EditPlan, project: Project) -> None:
    public = project.settings.public_repository
    brain = repository.root / project.settings.paths.brain
    if not repository.has(brain):
        for name in FOLDERS:
            if not (public and name == "inbox"):
                changes.create(brain / name / ".gitkeep", "")
    if not public and not repository.has(brain / "denylist.txt"):
        changes.create(brain / "denylist.txt", _DENYLIST)
    if public and _lacks_local_denylist(project):
        name = "the denylist in your private state"
        changes.later("created", name, lambda: _start_local_denylist(project.root))


def _lacks_local_denylist(project: Project) -> bool:
    """An empty list in place of one that has gone would let its names through."""
    exists = Path(project.location(LOCAL_LIST)).exists()
    return not exists and not had_denylist(project.root, project.local)


def _start_local_denylist(root: str) -> None:
    if _lacks_local_denylist(project := find_project(root, root)):
        with contextlib.suppress(FileExistsError):
            write_atomically(project.location(LOCAL_LIST), _DENYLIST.encode(), new=True)


def _site_files(project: Project) -> dict[Path, str]:
    root, paths = Path(project.root), project.settings.paths
    beside = posixpath.dirname(paths.site_config) or "."
    # The repository's name may be a client's, so the site does not take it.
    files = starter_files("Our", *(posixpath.relpath(p, beside) for p in (paths.pages, paths.out)))
    config = {root / paths.site_config: files.pop("config")}
    return config | {root / paths.pages / name: text for name, text in files.items()}


def plan_site(repository: Repository, changes: EditPlan, project: Project) -> None:
    paths = project.settings.paths
    if not repository.keeps(repository.root / paths.site_config):
        for path, text in _site_files(project).items():
            if not repository.keeps(path):
                changes.create(path, text)
    if not repository.ignores(repository.root / paths.out / "index.html"):
        add_rules(changes, repository.root / ".gitignore", _ignore_lines(paths.out))


def _ignore_lines(out: str) -> str:
    pattern = re.sub(r"[*?\[]", r"\\\g<0>", out)
    return f"{_IGNORED}/{pattern}/\n"


def remove_site(changes: EditPlan, project: Project) -> None:
    """Plan to delete the site's files and ignore rule, where they are unedited."""
    for path, text in _site_files(project).items():
        changes.delete_if_only(path, text)
    remove_rules(
        changes, Path(project.root, ".gitignore"), _ignore_lines(project.settings.paths.out)
    )
