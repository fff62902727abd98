"""The generated pages and files in the form that MkDocs takes."""

import posixpath
from collections.abc import Iterator
from html import escape
from typing import Any

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents
from mkdocs.utils import nest_paths

from scar_tools.errors import ScarError
from scar_tools.publish.pages import SECTIONS, SitePage
from scar_tools.publish.search_index import SearchEntry
from scar_tools.publish.templating import shorten


def entries(nav: Any, title: str | None = None) -> Iterator[tuple[str, str | None]]:
    """Each path in a `nav` setting, with the title that it is given."""
    if isinstance(nav, str):
        yield nav, title
    elif isinstance(nav, list):
        for item in nav:
            yield from entries(item)
    elif isinstance(nav, dict):
        for name, item in nav.items():
            yield from entries(item, name)


def whole_site(nav: list[Any] | None, home: str, ours: list[str], written: list[str]) -> list[Any]:
    """Return the `nav`: home, Scar's lists, other pages. One that places a list is kept."""
    if nav and _places(nav, [f"{name}.md" for name in SECTIONS]):
        return nav
    theirs = nav or nest_paths(written)  # type: ignore[no-untyped-call]
    rest = [item for item in theirs if [path for path, _ in entries(item)] != [home]]
    return [{"Home": home}, *ours, *rest]


def host_site(nav: list[Any] | None, title: str, ours: list[str], folder: str) -> list[Any] | None:
    """Add Scar's section to a host site's `nav`, unless it has none or places Scar's pages."""
    if nav is None or _places(nav, [*ours, *(f"{folder}/{name}.md" for name in SECTIONS)]):
        return nav
    return [*nav, {title: ours}]


def _places(nav: list[Any], paths: list[str]) -> bool:
    return any(path in paths for path, _ in entries(nav))


def is_built(file: File) -> bool:
    return file.inclusion not in (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)


def search_entry(page: Page) -> SearchEntry:
    """Return a hand-written page as the search index takes it."""
    title = Markup(str(page.title)).striptags()
    text = Markup((page.content or "").replace("<", " <")).striptags()
    summary = shorten(text.removeprefix(title))
    return SearchEntry(page.url, title, f"<a>{escape(title)}</a><p>{escape(summary)}</p>", text)


class GeneratedPage(Page):
    """A page that bypasses MkDocs' Markdown and frontmatter parsing, and other plugins' macros."""

    def __init__(self, source: SitePage, title: str, file: File, config: MkDocsConfig) -> None:
        super().__init__(title, file, config)
        self._source = source
        self.is_rendered_late = False  # just before it is written, so that few are held at once

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""
        # Themes print these unescaped. Without `title` here, Material would unescape the other.
        self.meta = {
            "title": self.title,
            "description": escape(self._source.description),
            "section": self._source.section,
            "hide": ["toc"],
            "search": {"exclude": not self._source.searchable},
        }

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content = "" if self.is_rendered_late else self.html()
        self.toc = TableOfContents([])

    def html(self) -> str:
        return self._source.render()


class Mount:
    """Adds to a site's files under one folder, and never over a hand-written file."""

    def __init__(self, folder: str, files: Files, config: MkDocsConfig) -> None:
        self._folder = folder
        self._files = files
        self._config = config
        self._titles = dict(entries(config.nav))
        self._taken = {
            file.dest_uri.lower(): file
            for file in files
            if file.src_dir == config.docs_dir and is_built(file)
        }

    def written(self, path: str) -> File | None:
        """The hand-written file that is built to this path, if any."""
        return self._taken.get(posixpath.join(self._folder, path).lower())

    def add_page(self, page: SitePage) -> File:
        name = posixpath.join(self._folder, f"{page.path or 'index'}.md")
        file = self._add(name, posixpath.join(page.path, "index.html"), b"")
        file.inclusion = InclusionLevel.INCLUDED if page.in_nav else InclusionLevel.NOT_IN_NAV
        GeneratedPage(page, self._titles.get(name) or escape(page.title), file, self._config)
        return file

    def add_file(self, path: str, data: bytes) -> File:
        return self._add(posixpath.join(self._folder, path), path, data)

    def _add(self, name: str, path: str, data: bytes) -> File:
        if clash := self.written(path) or self._files.src_uris.get(name):
            raise ScarError(
                f"the hand-written {clash.src_uri} has the address of a generated page",
                "rename it",
            )
        file = File.generated(self._config, name, content=data, inclusion=InclusionLevel.INCLUDED)
        file.dest_uri = posixpath.join(self._folder, path)
        self._files.append(file)
        return file
