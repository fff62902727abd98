"""Every generated page, as HTML for a theme to wrap. This module does not depend on MkDocs."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from scar_tools.access.public_view import PublicLesson, PublicView
from scar_tools.publish.catalog import Catalog, Group, group_slug
from scar_tools.publish.highlight import code_block
from scar_tools.publish.markup import render_body, render_line
from scar_tools.text.wording import plural, squeezed

PAGE_SIZE = 100
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")


class SitePage(NamedTuple):
    """`path` is the page's folder, without slashes at its ends; the home page's is empty."""

    path: str
    title: str
    render: Callable[[], str]
    description: str = ""
    in_nav: bool = False
    searchable: bool = False
    section: str = ""  # the list that it belongs to, where its path does not say


class Pages:
    """The pages of one view. Links are relative, so they work under any address."""

    def __init__(self, view: PublicView, mounted: bool = False) -> None:
        self.catalog = Catalog(view)
        self._view = view
        self._shared = {
            "catalog": self.catalog,
            "mounted": mounted,
            "browse": cache(self._side_lists),
            "details": cache(self._row_details),
        }
        self._redirects = {old: lesson for lesson in view.lessons for old in lesson.aliases}
        self._urls = {
            name: f"../{quote(lesson.id)}/"
            for name, lesson in (self._redirects | self.catalog.by_id).items()
        }

    def __iter__(self) -> Iterator[SitePage]:
        catalog = self.catalog
        yield from self._list("lessons", "Lessons", catalog.active, in_nav=True)
        yield from self._list("rules", "Rules", catalog.rules, in_nav=True)
        for path in ("categories", "tags", "confidence", "console"):
            render = partial(self._render, f"{path}.html", path)
            yield SitePage(path, path.capitalize(), render, in_nav=True)
        yield from self._group_lists()
        if catalog.retired:
            yield from self._list("retired", "Retired lessons", catalog.retired)
        for lesson in self._view.lessons:
            render = partial(self._lesson, lesson)
            summary = _shorten(lesson.action or lesson.mechanism)
            path = f"lessons/{lesson.id}"
            page = SitePage(path, lesson.title, render, summary, searchable=not lesson.retired)
            yield page._replace(section="rules") if lesson.is_rule else page

    def home(self, title: str, introduction: str = "") -> str:
        """The overview, under the HTML of the hand-written home page if there is one."""
        return self._render("home.html", "", title=title, introduction=introduction)

    def redirects(self) -> Iterator[tuple[str, str]]:
        """Yield the path and HTML of a redirect page for each former id of a lesson."""
        for old, lesson in self._redirects.items():
            page = _templates().get_template("redirect.html")
            yield f"lessons/{old}/index.html", page.render(title=lesson.title, url=self._urls[old])

    def _group_lists(self) -> Iterator[SitePage]:
        for group in self.catalog.categories.values():
            yield from self._list(f"categories/{group.slug}", _words(group.name), group.lessons)
        for group in self.catalog.tags.values():
            if len(group.lessons) > 1:
                yield from self._list(f"tags/{group.slug}", f"Tagged {group.name}", group.lessons)
        for group in self.catalog.levels:
            title = f"{group.name.capitalize()} confidence"
            yield from self._list(f"confidence/{group.slug}", title, group.lessons)

    def _list(
        self, path: str, title: str, lessons: list[PublicLesson], in_nav: bool = False
    ) -> Iterator[SitePage]:
        starts = range(0, len(lessons) or 1, PAGE_SIZE)
        paths = [f"{path}/page/{start // PAGE_SIZE + 1}" if start else path for start in starts]
        for at, start in enumerate(starts):
            shown = lessons[start : start + PAGE_SIZE]
            values = {"title": title, "lessons": shown, "total": len(lessons), "paths": paths}
            render = partial(self._render, "list.html", paths[at], at=at, **values)
            name = f"{title}, page {at + 1}" if at else title
            yield SitePage(paths[at], name, render, in_nav=in_nav and not at)

    def _lesson(self, lesson: PublicLesson) -> str:
        return self._render(
            "lesson.html",
            f"lessons/{lesson.id}",
            lesson=lesson,
            body=render_body(lesson.body, lesson.title, self._urls),
            related=self.catalog.related(lesson),
            members=[self.catalog.by_id[member] for member in lesson.members],
            urls=self._urls,
            bar=self._view.bar,
        )

    def _render(self, template: str, path: str, **values: Any) -> str:
        root = "../" * (path.count("/") + 1) if path else "./"
        section = path.partition("/")[0]
        values |= self._shared
        return _templates().get_template(template).render(values, root=root, section=section)

    def _row_details(self, name: str, brief: bool) -> Markup:
        parts: Any = _templates().get_template("parts.html").module
        return Markup(parts.row_details(self.catalog.by_id[name], brief))

    def _side_lists(self, root: str) -> Markup:
        page = _templates().get_template("browse.html")
        return Markup(page.render(catalog=self.catalog, root=root))


def _shorten(text: str, most: int = 200) -> str:
    text = squeezed(text)
    if len(text) <= most:
        return text
    return (text[:most].rpartition(" ")[0] or text[:most]).rstrip(",;:.") + "…"


def _summary(text: str) -> Markup:
    """Render a one-line summary without links, for a list."""
    return render_line(_shorten(_LINK.sub(r"\1", text)), {})


def _words(name: str) -> str:
    name = name.replace("-", " ").replace("_", " ")
    return name[:1].upper() + name[1:]


def _tag_path(group: Group) -> str:
    """Return the path of a tag's page or, if only one lesson has the tag, of that lesson."""
    if len(group.lessons) == 1:
        return f"lessons/{quote(group.lessons[0].id)}/"
    return f"tags/{quote(group.slug)}/"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("scar_tools.publish"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        code=code_block,
        count=plural,
        decimal=lambda hundredths: f"{hundredths / 100:g}",
        line=render_line,
        summary=_summary,
        slug=group_slug,
        tag_path=_tag_path,
        words=_words,
    )
    environment.tests["short"] = lambda text: len(text) <= 80
    return environment
