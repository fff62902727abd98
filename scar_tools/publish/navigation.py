"""Adding the generated pages to a site's `nav`. Lessons stay out: there they cost O(n²)."""

from collections.abc import Iterator
from typing import Any

from mkdocs.utils import nest_paths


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
    """Home, the lists, and then the hand-written pages; or the user's own, if it places a list."""
    if nav and _places(nav, ours):
        return nav
    theirs = nav or nest_paths(written)  # type: ignore[no-untyped-call]
    rest = [item for item in theirs if [path for path, _ in entries(item)] != [home]]
    return [{"Home": home}, *ours, *rest]


def host_site(nav: list[Any] | None, title: str, ours: list[str]) -> list[Any] | None:
    """One more section, unless the host places the pages itself or lets MkDocs do it."""
    if nav is None or _places(nav, ours):
        return nav
    return [*nav, {title: ours}]


def _places(nav: list[Any], paths: list[str]) -> bool:
    return any(path in paths for path, _ in entries(nav))
