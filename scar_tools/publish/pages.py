"""Every generated page, as HTML for a theme to wrap. This module does not depend on MkDocs."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from scar_tools.brain.access.public_view import PublicLesson, PublicView
from scar_tools.publish.catalog import Catalog, group_slug, level_of
from scar_tools.publish.markup import anchor, plain_title, render_body
from scar_tools.publish.search_index import SearchEntry, index_files
from scar_tools.publish.templating import gist, name_as_words, shorten, templates
from scar_tools.text.ids import as_file_name

PAGE_SIZE = 100
SECTIONS = ("lessons", "rules", "categories", "tags", "confidence", "console")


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
        self._row = cache(self._row_content)
        self._shared = {
            "catalog": self.catalog,
            "mounted": mounted,
            "facets": cache(self._facets),
            "row": self._row,
        }
        self._redirects = {old: lesson for lesson in view.lessons for old in lesson.aliases}
        self._urls = cache(self._linked_urls)

    def __iter__(self) -> Iterator[SitePage]:
        """Yield every page. The navigation has only those that tell these lessons apart."""
        catalog = self.catalog
        yield from self._list("lessons", "Lessons", catalog.active, in_nav=True)
        yield from self._list("rules", "Rules", catalog.rules, "kind=rule", bool(catalog.rules))
        grouped = catalog.tells_apart(catalog.topics) or catalog.tells_apart(catalog.categories)
        for path, title, in_nav in (
            ("categories", "Topics" if catalog.topics else "Categories", grouped),
            ("tags", "Tags", bool(catalog.shared_tags)),
            ("confidence", "Confidence", len(catalog.used_levels) > 1),
        ):
            yield SitePage(path, title, partial(self._render, f"{path}.html", path), in_nav=in_nav)
        search = next(self._list("lessons", "Search", catalog.active, shown_at="console"))
        yield search._replace(section="lessons")
        yield from self._group_lists()
        if catalog.retired:
            yield from self._list("retired", "Retired lessons", catalog.retired)
        for lesson in self._view.lessons:
            render = partial(self._lesson, lesson)
            path, title = f"lessons/{lesson.page}", plain_title(lesson.title)
            summary = shorten(plain_title(gist(lesson)))
            page = SitePage(path, title, render, summary, searchable=not lesson.retired)
            yield page._replace(section="rules") if lesson.is_rule else page

    def home(self, title: str, introduction: str = "") -> str:
        """The overview, under the HTML of the hand-written home page if there is one."""
        return self._render("home.html", "", title=title, introduction=introduction)

    def redirects(self) -> Iterator[tuple[str, str]]:
        """Yield the path and HTML of a redirect page for each former id."""
        page = templates().get_template("redirect.html")
        for old, lesson in self._redirects.items():
            title = plain_title(lesson.title)
            yield (
                f"lessons/{as_file_name(old)}/index.html",
                page.render(
                    title=title, url=f"../{quote(lesson.page)}/", private=self._view.private
                ),
            )

    def search_files(self, written: list[SearchEntry]) -> Iterator[tuple[str, bytes]]:
        """Yield the search index of the active lessons, and of the hand-written pages given."""
        catalog = self.catalog
        labels = {"kind=rule": "Rule", "has=check": "Has a check"}
        labels |= {f"confidence={level.slug}": level.name.title() for level in catalog.levels}
        for name, groups in (("topic", catalog.topics), ("category", catalog.categories)):
            labels |= {f"{name}={key}": name_as_words(each.name) for key, each in groups.items()}
        labels |= {f"tag={key}": group.name for key, group in catalog.tags.items()}
        return index_files(lambda: chain(map(self._entry, catalog.active), written), labels)

    def _entry(self, lesson: PublicLesson) -> SearchEntry:
        groups = [("topic", lesson.topic), ("category", lesson.category)]
        groups += [("confidence", level_of(lesson)), *(("tag", tag) for tag in lesson.tags)]
        groups += [("kind", "rule")] * lesson.is_rule + [("has", "check")] * bool(lesson.signature)
        filters = dict.fromkeys(f"{name}={group_slug(value)}" for name, value in groups if value)
        check = lesson.signature
        code = (
            (check.shown, check.template or "", *check.fires_on, *check.passes_on) if check else ()
        )
        said = (lesson.mechanism, lesson.action, lesson.summary, *lesson.tools, *lesson.task_types)
        more = (lesson.id, *lesson.aliases, lesson.category, lesson.topic, *lesson.paths, *code)
        return SearchEntry(
            url=f"lessons/{quote(lesson.page)}/",
            title=plain_title(lesson.title),
            html=f"<a>{self._row(lesson.id, False)}",
            text="\n".join((*said, lesson.body, *more)),
            headline="\n".join((*lesson.triggers, *lesson.tags)),
            filters=list(filters),
            date=lesson.created,
        )

    def _group_lists(self) -> Iterator[SitePage]:
        catalog = self.catalog
        for folder, name, groups, title in (
            ("lessons/topic", "topic", catalog.topics.values(), name_as_words),
            ("categories", "category", catalog.categories.values(), name_as_words),
            ("tags", "tag", catalog.shared_tags, "Tagged {}".format),
            ("confidence", "confidence", catalog.levels, lambda n: f"{n.title()} confidence"),
        ):
            for key, called, lessons in groups:
                yield from self._list(f"{folder}/{key}", title(called), lessons, f"{name}={key}")
        if catalog.checked:
            yield from self._list("lessons/has/check", "With a check", catalog.checked, "has=check")

    def _list(
        self,
        path: str,
        title: str,
        lessons: list[PublicLesson],
        scope: str = "",
        in_nav: bool = False,
        shown_at: str = "",
    ) -> Iterator[SitePage]:
        """Yield a list's pages. `scope` is the filter that picks the same lessons in a browser."""
        paths = _page_paths(path, lessons)
        for at, own in enumerate(paths):
            shown = lessons[at * PAGE_SIZE : (at + 1) * PAGE_SIZE]
            values = {"title": title, "lessons": shown, "total": len(lessons), "paths": paths}
            place = shown_at or own
            render = partial(self._render, "list.html", place, at=at, scope=scope, **values)
            name = f"{title}, page {at + 1}" if at else title
            yield SitePage(place, name, render, in_nav=in_nav and not at)

    def _lesson(self, lesson: PublicLesson) -> str:
        return self._render(
            "lesson.html",
            f"lessons/{lesson.page}",
            lesson=lesson,
            anchor=anchor(plain_title(lesson.title)),
            body=render_body(lesson.text, lesson.title, self._urls(lesson.included)),
            related=self.catalog.related(lesson),
            members=[self.catalog.by_id[member] for member in lesson.members],
            urls=self._urls(lesson.included),
            bar=self._view.bar,
        )

    def _linked_urls(self, included: str) -> dict[str, str]:
        pages = self.catalog.linked_pages(included)
        return {name: f"../{quote(page)}/" for name, page in pages.items()}

    def _render(self, template: str, path: str, **values: Any) -> str:
        values |= self._shared | {"root": _root(path), "section": path.partition("/")[0]}
        return templates().get_template(template).render(values)

    def _row_content(self, name: str, brief: bool) -> Markup:
        parts: Any = templates().get_template("parts.html").module
        return Markup(parts.row_content(self.catalog.by_id[name], self.catalog, brief))

    def _facets(self, root: str) -> Markup:
        page = templates().get_template("facets.html")
        return Markup(page.render(catalog=self.catalog, root=root))


def _page_paths(path: str, lessons: list[PublicLesson]) -> list[str]:
    later = range(PAGE_SIZE, len(lessons), PAGE_SIZE)
    return [path, *(f"{path}/page/{start // PAGE_SIZE + 1}" for start in later)]


def _root(path: str) -> str:
    return "../" * (path.count("/") + 1) if path else "./"
