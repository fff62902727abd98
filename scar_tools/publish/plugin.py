"""The MkDocs plugin `scar`. `scar build` and plain `mkdocs build` both come through here."""

import logging
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory, write_file

from scar_tools.brain.brain import Brain
from scar_tools.brain.layout import is_litter
from scar_tools.brain.project import find_project
from scar_tools.errors import ScarError
from scar_tools.progress import progress
from scar_tools.publish.audit import Written
from scar_tools.publish.earlier_site import note_earlier_site
from scar_tools.publish.feeds import Identity
from scar_tools.publish.mkdocs import generated, material
from scar_tools.publish.mkdocs.config import TEXT_KEYS
from scar_tools.publish.mkdocs.generated import GeneratedPage, Mount, is_built
from scar_tools.publish.output import PRIVATE_MARKER, Staging
from scar_tools.publish.pages import Pages, SitePage
from scar_tools.publish.publication import Publication
from scar_tools.text.decode import decode

_EDITORS_LEFTOVERS = (".bak", ".orig", ".rej", ".tmp")


class ScarOptions(Config):  # type: ignore[no-untyped-call]
    mount = options.Type(str, default="")
    title = options.Type(str, default="Lessons learned")
    root = options.Optional(options.Dir(exists=True))


class ScarPlugin(BasePlugin[ScarOptions]):  # type: ignore[no-untyped-call]
    """Builds the whole site or, with `mount`, one folder of an existing site."""

    def __init__(self) -> None:
        # Set by `scar build`, which has already read the brain and reports errors itself.
        self.given: Publication | None = None
        self._staging: Staging | None = None
        self._brain: Brain | None = None

    @event_priority(50)
    def on_config(self, config: MkDocsConfig) -> None:
        with self._reporting():
            self._mount = _mount_folder(self.config.mount)
            start = self.config.root or Path(config.config_file_path).parent
            self._out = config.site_dir
            if self.given:
                self._publication = self.given
            else:
                self._brain = Brain(find_project(cwd=str(start)))
                self._publication = Publication(self._brain)
            mask_log(self._publication.masked)
            self._pages = Pages(self._publication.view, mounted=bool(self._mount))
            self._site = _identity(config, self._mount, self.config.title)
            if not self._mount:
                self._publication.require_apart(Path(config.docs_dir), Path(config.site_dir))
                material.configure_theme(config, self._publication)
                self._staging = Staging(Path(config.site_dir), self._publication.intranet)
                config.site_dir = str(self._staging.folder)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with self._reporting():
            self._publication.require_outside(file.abs_src_path for file in files if is_built(file))
            _refuse_private_site(files)
            if not self._mount:
                _leave_out_leftovers(files)
                material.drop_unused(files, config)
            self._own = [f for f in files if is_built(f) and f.src_dir not in config.theme.dirs]
            self._generate(files, config)
        self._written: list[Page] = []
        # Each page is worked on twice: once for its content, and once in the theme.
        self._steps = iter(progress(range(2 * len(files.documentation_pages())), "Building"))

    def _generate(self, files: Files, config: MkDocsConfig) -> None:
        written = [file.src_uri for file in files.documentation_pages() if _in_nav(file)]
        mount = Mount(self._mount, files, config)
        title = "Overview" if self._mount else "Home"
        overview = SitePage("", title, partial(self._pages.home, self._site.name), in_nav=True)
        self._home = mount.written("index.html") or mount.add_page(overview)
        listed = [file.src_uri for file in map(mount.add_page, self._pages) if _in_nav(file)]
        self._data_files: list[File] = []
        for path, data in self._publication.files(self._pages, self._site):
            self._data_files.append(mount.add_file(path, data))
        if self._mount:
            ours = [self._home.src_uri, *listed]
            config.nav = generated.host_site(config.nav, self.config.title, ours, self._mount)
        else:
            config.nav = generated.whole_site(config.nav, self._home.src_uri, listed, written)

    def on_page_read_source(self, /, *, page: Page, **_: Any) -> str | None:
        if self._mount:
            return None
        with self._reporting():
            return decode(page.file.content_bytes, page.file.src_uri)

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        if isinstance(page, GeneratedPage):
            page.is_rendered_late = bool(self.given)  # then no other plugin reads it
        elif not self._mount:
            material.restrict_frontmatter(page)

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        next(self._steps, None)
        if isinstance(page, GeneratedPage):
            return html
        if page.file is self._home:
            return self._pages.home(self._site.name, html)
        self._written.append(page)
        return html

    def on_env(self, env: Environment, /, **_: Any) -> None:
        if not self._mount:
            material.speed_up(env)

    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        if isinstance(page, GeneratedPage) and page.is_rendered_late:
            page.content = page.html()

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> None:
        next(self._steps, None)
        if isinstance(page, GeneratedPage) and page.is_rendered_late:
            page.content = ""

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        next(self._steps, None)
        for file in self._data_files:  # they have been written, and may be large
            file.content_bytes = b""
        folder, themes = Path(config.site_dir), _installed_themes(config)
        written = _hand_written(self._own, config)
        with self._reporting():
            # A host site's own search finds its pages.
            entries = [] if self._mount else list(map(generated.search_entry, self._written))
            for path, data in self._pages.search_files(entries):
                write_file(data, str(folder / self._mount / path))
            if self._staging:
                material.finish(folder)
                self._publication.audit(folder, themes, written)
                self._staging.commit()
                config.site_dir = self._out
                return
            try:
                self._publication.audit(folder, themes, written, self._mount)
            except ScarError:
                # MkDocs emptied this folder when the build began; leave nothing to deploy.
                clean_directory(config.site_dir)
                raise

    def on_build_error(self, *, error: Exception) -> None:
        self.close()

    def on_serve(self, server: Any, /, **_: Any) -> None:
        for path in filter(Path.exists, self._publication.sources):
            server.watch(str(path))

    def close(self) -> None:
        """Remove what an unfinished build left."""
        if self._staging:
            self._staging.discard()
            self._staging = None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except ScarError as error:
            if self.given:
                raise
            if self._brain:
                note_earlier_site(error, self._brain, Path(self._out), self._mount)
            raise PluginError(f"scar: {error}") from error


def _mount_folder(mount: str) -> str:
    folder = posixpath.normpath(mount.replace("\\", "/").strip("/"))
    if folder != "." and (folder.startswith(".") or ":" in folder):
        raise ScarError(f"`mount` must be a sub-folder such as lessons-learned, not {mount!r}")
    return "" if folder == "." else folder


def _identity(config: MkDocsConfig, mount: str, title: str) -> Identity:
    url = config.site_url and posixpath.join(config.site_url, mount, "")
    if mount:
        return Identity(title, "", config.site_author or config.site_name, url or "")
    about = config.site_description or ""
    return Identity(config.site_name, about, config.site_author or "", url or "")


def _installed_themes(config: MkDocsConfig) -> list[str]:
    return [folder for folder in config.theme.dirs if folder != config.theme.custom_dir]


def _hand_written(files: list[File], config: MkDocsConfig) -> Written:
    """Yield the text that people wrote. The gates do not read a host site's pages or includes."""
    settings = (config[key] or "" for key in TEXT_KEYS)
    yield Path(config.config_file_path).name, "\n\n".join(settings)
    for file in files:
        yield file.src_uri, file.content_bytes
        if file.page:
            yield file.src_uri, re.sub("<[^<>]*>", "", f"{file.page.title}\n\n{file.page.content}")


def _in_nav(file: File) -> bool:
    return is_built(file) and file.inclusion is not InclusionLevel.NOT_IN_NAV


def _refuse_private_site(files: Files) -> None:
    marks = (file.src_uri for file in files if file.src_uri.endswith(PRIVATE_MARKER))
    folders = tuple(mark.removesuffix(PRIVATE_MARKER) for mark in marks)
    if any(is_built(file) and file.src_uri.startswith(folders) for file in files):
        raise ScarError("the pages hold a site of private lessons", "move it out of `docs_dir`")


def _leave_out_leftovers(files: Files) -> None:
    for file in files:
        if file.src_uri.lower().endswith(_EDITORS_LEFTOVERS) or is_litter(file.src_uri):
            file.inclusion = InclusionLevel.EXCLUDED


class _Masker(logging.Filter):
    def __init__(self, mask: Callable[[str], str]) -> None:
        super().__init__()
        self.mask = mask

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.mask(record.getMessage()), ()
        return True


def mask_log(mask: Callable[[str], str]) -> None:
    """Pass each message of MkDocs and its plugins through `mask`, in place of any earlier one."""
    for handler in logging.getLogger("mkdocs").handlers:  # a logger's filter misses its children
        handler.filters = [each for each in handler.filters if not isinstance(each, _Masker)]
        handler.addFilter(_Masker(mask))
