"""Choosing `[paths]`: the usual names, unless the repository has a use for them."""

import itertools
from collections.abc import Callable

from scar_tools.errors import ScarError
from scar_tools.install.repository import Repository

_SITE_CONFIGS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "zensical.toml")
# Jekyll, Quarto and Eleventy build into `_site` too.
_OTHER_BUILDERS = ("_config.yml", "_quarto.yml", ".eleventy.js", "eleventy.config.js")
_BRAIN_PARTS = ("lessons", "records", "rules", "denylist.txt")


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
        chosen["brain"] = _first("scar-brain{}", lambda name: free(name, "lessons/a.md"))
    if has_mkdocs or not free("site", "index.md"):
        chosen["pages"] = _first("scar-site{}", lambda name: free(name, "index.md"))
    if has_mkdocs or not free("mkdocs.yml"):
        chosen["site_config"] = _first("scar-mkdocs{}.yml", free)
    if exists(*_OTHER_BUILDERS) or (exists("_site") and not exists("_site/.scar-site")):
        chosen["out"] = _first("_scar-site{}", lambda name: not exists(name))
    return chosen


def _first(pattern: str, is_free: Callable[[str], bool]) -> str:
    for suffix in itertools.chain([""], (f"-{number}" for number in range(2, 10))):
        if is_free(name := pattern.format(suffix)):
            return name
    raise ScarError(
        f"git would ignore {pattern.format('')}; allow it in .gitignore, "
        "or write a scar.toml with the [paths] that you want"
    )
