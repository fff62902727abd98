"""Everything specific to Material for MkDocs. Another theme would replace this and `theme/`."""

from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_theme_dir

from scar_tools.errors import ScarError
from scar_tools.publish.publication import Publication

_OVERRIDES = Path(__file__).with_name("theme")
_EXTENSIONS = ("admonition", "def_list", "footnotes", "pymdownx.superfences")
_UNUSED = ("assets/javascripts/workers", "assets/javascripts/lunr", "assets/images/favicon.png")


def configure_theme(config: MkDocsConfig, publication: Publication) -> None:
    """Configure the theme of a site that Scar builds whole, with third-party requests off."""
    theme = config.theme
    if theme.name != "material":
        raise ScarError(
            "the scar plugin needs `theme: {name: material}`",
            "to add the lessons to a site with "
            "another theme, give the plugin a sub-folder, as in `scar: {mount: lessons-learned}`",
        )
    stock = Path(get_theme_dir("material"))
    if not (stock / f"partials/languages/{theme['language']}.html").is_file():
        raise ScarError("`theme.language` must be a code that Material knows, such as en or pt-BR")
    theme.dirs.insert(1 if theme.custom_dir else 0, str(_OVERRIDES))
    theme["font"] = False
    theme["features"] = []
    theme["palette"] = list(_palettes())
    if theme["favicon"] == "assets/images/favicon.png":
        theme["favicon"] = "assets/scar/logo.svg"
    config.extra["scar"] = {
        "private": publication.view.private,
        "intranet": publication.intranet,
        "repository": config.repo_url,
    }
    # Material would call the repository host's API, and prints these settings unescaped.
    config.repo_url = config.edit_uri = None
    for key in ("site_name", "site_description", "site_author"):
        config[key] = config[key] and escape(config[key])
    config.markdown_extensions += [e for e in _EXTENSIONS if e not in config.markdown_extensions]


def _palettes() -> Iterator[dict[str, object]]:
    for media, scheme, icon, other in (
        ("light", "default", "weather-night", "dark"),
        ("dark", "slate", "white-balance-sunny", "light"),
    ):
        yield {
            "media": f"(prefers-color-scheme: {media})",
            "scheme": scheme,
            "primary": "custom",
            "accent": "custom",
            "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
        }


def restrict_frontmatter(page: Page) -> None:
    """Keep two keys of a hand-written page, since others can set a template or include a file."""
    kept = (key for key in ("title", "description") if page.meta.get(key))
    page.meta = {key: escape(str(page.meta[key])) for key in kept}


def speed_up(environment: Environment) -> None:
    """Give templates `once`, which renders a piece one time for each value of its arguments."""
    rendered: dict[tuple[object, ...], str] = {}

    def once(*key: object, caller: Callable[[], str]) -> str:
        if key not in rendered:
            rendered[key] = caller()
        return rendered[key]

    environment.globals["once"] = once
    environment.trim_blocks = environment.lstrip_blocks = True


def drop_unused(files: Files, config: MkDocsConfig) -> None:
    """Leave out the theme's search engine and source maps, which are most of its size."""
    for file in list(files):
        unused = file.src_uri.startswith(_UNUSED) or file.src_uri.endswith(".map")
        if unused and file.src_dir in config.theme.dirs:
            files.remove(file)


def finish(folder: Path) -> None:
    # The first holds the build's date and cannot be leak-checked. No page reads the second.
    for name in ("sitemap.xml.gz", "search/search_index.json"):
        (folder / name).unlink(missing_ok=True)
