"""Reading `mkdocs.yml` without letting it run code, and the starter files of a new site."""

import json
from pathlib import Path
from typing import Any

import yaml

from scar_tools.brain.access.links import is_absolute
from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.text.decode import decode

TEXT_KEYS = ("site_name", "site_url", "site_description", "site_author", "copyright", "repo_url")
KEYS = (*TEXT_KEYS, "nav", "exclude_docs", "not_in_nav", "extra_css")
THEME_KEYS = ("language", "logo", "favicon")
# These are for plain `mkdocs build`; `scar build` takes its folders from scar.toml.
_EXPECTED = ("docs_dir", "site_dir", "theme", "plugins", "theme.name")
_CONFIG = """\
# Settings of the lesson site. Preview it with `scar serve`; build it with `scar build`.
site_name: {title}
# Once the site has an address, give it here: the feed, sitemap and 404 page use it.
# site_url: https://example.com/lessons/
docs_dir: {pages}
site_dir: {out}
theme:
  name: material
plugins:
  - scar
"""
_HOME = """\
# What we learned the hard way

Each lesson says what goes wrong, why, and what to do instead. Its confidence is computed from
recorded failures and votes.
"""


class _TextLoader(yaml.BaseLoader):
    """Loads every scalar as a string and ignores tags. Refuses aliases, which can expand hugely."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(None, None, "an alias; write it out", self.get_mark())
        return super().compose_node(parent, index)


def read_config(path: Path) -> dict[str, Any]:
    """The allowed settings, as MkDocs takes them. A warning names the others."""
    given = _load(path)
    theme = given.get("theme")
    theme = theme if isinstance(theme, dict) else {}
    config = {"site_name": "Lessons"} | {key: given[key] for key in KEYS if given.get(key)}
    ignored = [key for key in given if key not in KEYS]
    ignored += [f"theme.{key}" for key in theme if key not in THEME_KEYS]
    ignored += [f"plugins.{name}" for name in _names(given.get("plugins")) if name != "scar"]
    if ignored := [key for key in ignored if key not in (*_EXPECTED, "plugins.search")]:
        warn(f"{path.name}: `scar build` ignores {', '.join(ignored)}")
    look = {key: theme[key] for key in THEME_KEYS if theme.get(key)}
    _require_local(path, [*look.values(), *_names(config.get("extra_css"))])
    return config | {"theme": {"name": "material", **look}}


def _load(path: Path) -> dict[str, Any]:
    if path.is_symlink():
        raise ScarError(f"{path.name} is a symbolic link", "replace it with the file itself")
    if not path.exists():
        return {}
    try:
        given = yaml.load(decode(path.read_bytes(), path.name), _TextLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path.name}:{mark.line + 1}" if mark else path.name
        raise ScarError(f"{place}: not valid YAML: {getattr(error, 'problem', error)}") from error
    if not isinstance(given, dict | None):
        raise ScarError(f"{path.name} must hold `key: value` lines, such as `site_name: Lessons`")
    return given or {}


def _names(items: Any) -> list[Any]:
    """The entries of a list or mapping, where an entry may itself be `name: options`."""
    if not isinstance(items, list | dict):
        return []
    return [next(iter(item), "") if isinstance(item, dict) else item for item in items]


def _require_local(path: Path, values: list[Any]) -> None:
    if any(not isinstance(value, str) or is_absolute(value) for value in values):
        raise ScarError(
            f"{path.name}: `extra_css`, `theme.logo` and `theme.favicon` must name files in the "
            "pages folder, because the site makes no third-party request"
        )


def starter_files(name: str, pages_folder: str, out_folder: str) -> dict[str, str]:
    """The text of `mkdocs.yml` under the key "config", and of each page under its path.

    The two folders are relative to the folder of `mkdocs.yml`; page paths to the pages folder.
    """
    title = f"{name} lessons".strip()
    config = _CONFIG.format(title=_quote(title), pages=_quote(pages_folder), out=_quote(out_folder))
    return {"config": config, "index.md": _HOME}


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
