"""The GitHub workflows: one that gates every pull request, and one that publishes the site."""

import re
import shlex
import zlib
from pathlib import Path
from string import Template

from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.git.remotes import default_branch
from scar_tools.install.edits.plan import EditPlan
from scar_tools.install.edits.yaml_file import inline
from scar_tools.install.hooks.manager import root_words
from scar_tools.install.hooks.scripts import text_of
from scar_tools.install.repository import Repository
from scar_tools.install.source import InstallSource
from scar_tools.text.ids import slug

WORKFLOWS = ("review", "pages")
_HEADER = "# Written by `scar init`. While it is unedited ({}), `scar uninstall` deletes it.\n"
_DEPLOYS = re.compile(r"deploy-pages|gh-deploy|gh-pages|pages-deploy|mike deploy")
_OTHER_HOSTS = (".gitlab-ci.yml", "bitbucket-pipelines.yml", "azure-pipelines.yml", ".forgejo")


class _Template(Template):
    delimiter = "@@"  # a workflow has its own uses for `$` and for braces


def _part(name: str, **values: str) -> str:
    text = Path(__file__).with_name("templates").joinpath(f"{name}.yml").read_text("utf-8")
    return _Template(text).substitute(values)


def _render(name: str, repository: Repository, project: Project, source: InstallSource) -> str:
    prefix, public = repository.prefix, project.settings.public_repository
    root = "".join(f" {shlex.quote(word)}" for word in root_words(prefix))
    branches = inline([default_branch(repository.git)])
    setup = _part("install", source=inline(source.requirement()))
    setup += _part("denylist") if public else ""
    setup += _part("public-steps", root=root) if public and name == "review" else ""
    body = _part(
        name,
        setup=setup.rstrip("\n"),
        trigger=_part("public-trigger", branches=branches) if public else "",
        branches=branches,
        root=root,
        check=inline(_check_name(repository)),
        config=inline(prefix + project.settings.paths.site_config),
        out=inline(prefix + project.settings.paths.out),
    )
    return _header(body) + body


def _check_name(repository: Repository) -> str:
    """The job's name, which is what GitHub requires. So each brain's must be its own."""
    return f"Scar review ({slug(repository.prefix)})" if repository.prefix else "Scar review"


def _is_unedited(path: Path) -> bool:
    header, _, body = text_of(path).partition("\n")
    return f"{header}\n" == _header(body)


def _header(body: str) -> str:
    return _HEADER.format(f"{zlib.crc32(body.encode()):08x}")


def workflow_path(repository: Repository, name: str) -> Path:
    return repository.top / ".github/workflows" / f"{slug(f'scar {name} {repository.prefix}')}.yml"


def _on_github(repository: Repository) -> bool:
    elsewhere = any((repository.top / name).exists() for name in _OTHER_HOSTS)
    return not elsewhere or repository.has(repository.top / ".github")


def plan_review(
    repository: Repository, changes: EditPlan, project: Project, source: InstallSource
) -> None:
    path = workflow_path(repository, "review")
    if not _on_github(repository) or repository.keeps(path):
        return
    if source.is_local:
        changes.notes.append(
            "Scar wrote no review workflow: the source is a path on this machine, which a GitHub "
            "runner lacks. Run `scar init --source` with a URL."
        )
        return
    changes.create(path, _render("review", repository, project, source))
    note = (
        f'On GitHub, make "{_check_name(repository)}" a required check. To push a workflow, a '
        "token needs the `workflow` scope. Store any secret that it uses for Dependabot too."
    )
    if source.requirement().startswith("git+ssh:"):
        note += (
            " First give the workflow a key for the source, in a step before `Install Scar`: a "
            "runner has no SSH key, so until then the check fails."
        )
    changes.notes.append(note)


def renew(
    repository: Repository, changes: EditPlan, project: Project, source: InstallSource
) -> None:
    """Plan to write the unedited workflows again, as this release has them."""
    for name in WORKFLOWS:
        path = workflow_path(repository, name)
        if _is_unedited(path) and not source.is_local:
            text = _render(name, repository, project, source)
            if text != text_of(path):
                changes.put(path, text)


def plan_pages(
    repository: Repository, changes: EditPlan, project: Project, source: InstallSource | None
) -> None:
    """Plan the Pages workflow, unless the repository has a site, which it would replace."""
    path = workflow_path(repository, "pages")
    if repository.keeps(path):
        return
    if not source or source.is_local:
        raise ScarError(
            "the Pages workflow needs a URL to install Scar from", "add --source URL@REV"
        )
    own_config = project.settings.paths.site_config
    has_mkdocs = own_config != "mkdocs.yml" and any(repository.root.glob("mkdocs.y*ml"))
    if has_mkdocs or any(_DEPLOYS.search(text_of(other)) for other in path.parent.glob("*")):
        changes.notes.append(
            "This repository has a site already, so Scar wrote no Pages workflow. To show the "
            "lessons in an MkDocs site, add to its plugins: {scar: {mount: lessons-learned}}"
        )
    else:
        changes.create(path, _render("pages", repository, project, source))


def remove_workflows(repository: Repository, changes: EditPlan) -> None:
    for path in (workflow_path(repository, name) for name in WORKFLOWS):
        if _is_unedited(path):
            changes.delete(path)
        elif text_of(path):
            changes.notes.append(
                f"{changes.name(path)} was edited, so it stays; it still runs Scar."
            )
