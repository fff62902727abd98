"""`scar build`: MkDocs, driven with settings that Scar chose."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig

from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.publish.mkdocs.config import read_config
from scar_tools.publish.plugin import ScarPlugin
from scar_tools.publish.publication import Publication


class Built(NamedTuple):
    lessons: int
    rules: int
    out: Path
    url: str


def build_site(publication: Publication, out: Path | None = None) -> Built:
    """Build, check every file, and only then replace `out`."""
    out = (out or publication.out).resolve()
    publication.require_apart(publication.pages, out)
    settings = read_config(publication.config)
    if publication.intranet:
        settings.pop("site_url", None)  # the public site's, to which no private id may be sent
        settings["site_name"] = f"{settings['site_name']} (private)"
    with tempfile.TemporaryDirectory() as empty, _passing_on_warnings():
        pages = publication.pages if publication.pages.exists() else empty
        folders = {"docs_dir": str(pages), "site_dir": str(out)}
        config = _validated(publication.config, settings | folders | {"plugins": ["scar"]})
        plugin = config.plugins["scar"]
        assert isinstance(plugin, ScarPlugin)
        plugin.given = publication
        try:
            build(config)
        except OSError as error:
            raise ScarError(f"could not build the site, so {out} is as it was: {error}") from error
        finally:
            plugin.close()
    lessons = publication.view.lessons
    rules = sum(lesson.is_rule for lesson in lessons)
    return Built(len(lessons) - rules, rules, out, config.site_url or "")


def _validated(path: Path, settings: dict[str, Any]) -> MkDocsConfig:
    config = MkDocsConfig(config_file_path=str(path))
    config.load_dict(settings)
    failures, warnings = config.validate()
    if faults := [f"`{key}`: {fault}" for key, fault in (*failures, *warnings)]:
        raise ScarError(f"{path.name}: {'; '.join(faults)}")
    return config


class _Warner(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:
            warn(record.getMessage())


@contextmanager
def _passing_on_warnings() -> Iterator[None]:
    """Show MkDocs' logged warnings, such as a dead link. Its errors are raised as exceptions."""
    logger, handler = logging.getLogger("mkdocs"), _Warner()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
