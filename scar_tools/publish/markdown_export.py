"""The public pages as a folder of plain Markdown, for any site generator."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from scar_tools.brain.access.public_view import PublicLesson
from scar_tools.publish.catalog import Catalog, level_of
from scar_tools.publish.export_folder import write_pages
from scar_tools.publish.markdown_writer import (
    block_markdown,
    code_block,
    code_span,
    escaped,
    inline_markdown,
)
from scar_tools.publish.markup import Urls, body_tokens, line_tokens, plain_title
from scar_tools.publish.publication import Publication
from scar_tools.publish.templating import language, name_as_words, waiver
from scar_tools.text.wording import plural

# Themes print a frontmatter title unescaped.
_HARMLESS = str.maketrans('<>"{}', "‹›”()")


def export_markdown(publication: Publication, out: Path) -> None:
    """Write `index.md` and `lessons/ID.md` in `out`, if they pass the leak check."""
    publication.require_apart(publication.pages, out)
    catalog = Catalog(publication.view)
    lessons = catalog.by_id.values()
    urls = {
        brain: {name: f"{quote(page)}.md" for name, page in catalog.linked_pages(brain).items()}
        for brain in {each.included for each in lessons}
    }
    pages = {f"lessons/{one.page}.md": _lesson(one, catalog, urls[one.included]) for one in lessons}
    files = {
        path: "\n\n".join(filter(None, parts)) + "\n"
        for path, parts in (pages | {"index.md": _index(catalog)}).items()
    }
    publication.require_clean(files)
    write_pages(out, files)


def _index(catalog: Catalog) -> Iterator[str]:
    yield "# Lessons learned"
    sections = {"Rules": catalog.rules}
    for lesson in catalog.lessons:
        sections.setdefault(name_as_words(lesson.topic) or "Lessons", []).append(lesson)
    for name, lessons in sections.items():
        if lessons:
            yield from (f"## {escaped(name)}", _links(lessons, "lessons/"))


def _lesson(lesson: PublicLesson, catalog: Catalog, urls: Urls) -> Iterator[str]:
    def line(text: str) -> str:
        return inline_markdown(line_tokens(text, urls))

    title = json.dumps(plain_title(lesson.title).translate(_HARMLESS), ensure_ascii=False)
    yield f"---\ntitle: {title}\n---"
    yield f"# {_title(lesson)}"
    yield " · ".join(_facts(lesson))
    for name, text in (
        ("What to do", line(lesson.action)),
        ("In short", line(lesson.summary)),
        ("Why it happens", line(lesson.mechanism)),
        ("When it applies", "\n".join(f"- {line(trigger)}" for trigger in lesson.triggers)),
    ):
        yield text and f"## {name}\n\n{text}"
    yield from _check(lesson)
    yield block_markdown(body_tokens(lesson.body, lesson.title, urls))
    if related := [*(catalog.by_id[name] for name in lesson.members), *catalog.related(lesson)]:
        yield from ("## Related lessons", _links(related))
    if lesson.tags:
        yield f"Tags: {escaped(', '.join(lesson.tags))}"


def _facts(lesson: PublicLesson) -> Iterator[str]:
    evidence = lesson.evidence
    if lesson.retired:
        yield "**Retired**"
    if lesson.is_rule:
        yield "**Provisional rule: a guess**" if evidence.provisional else "**Rule**"
    yield code_span(lesson.id)
    if lesson.included:
        yield f"From the included brain {code_span(lesson.included)}"
    if level := level_of(lesson):
        yield f"{level.capitalize()} confidence"
    if evidence.recurrence:
        yield plural(evidence.recurrence, "recorded failure")
    yield from map(escaped, filter(None, (name_as_words(lesson.category), lesson.created)))


def _check(lesson: PublicLesson) -> Iterator[str]:
    if not (check := lesson.signature):
        return
    yield "## The check"
    for name, examples in (("Bad:", check.fires_on), ("Good:", check.passes_on)):
        yield name if examples else ""
        yield from (code_block(example, language(check)) for example in examples)
    paths = ", ".join(map(code_span, check.paths))
    yield from (
        f"The pattern ({check.kind}){paths and f', in {paths}'}:",
        code_block(check.shown),
    )
    if check.template is not None:
        yield f"`scar scan --fix` {'writes:' if check.template else 'deletes a match.'}"
        yield check.template and code_block(check.template)
    if not lesson.retired:
        report = code_span(f"scar learn {lesson.id} dismiss")
        yield f"Waive it with {code_span(waiver(lesson))}, and report a false alarm with {report}."


def _title(lesson: PublicLesson) -> str:
    return inline_markdown(token for token in line_tokens(lesson.title, {}) if token.tag != "a")


def _links(lessons: Iterable[PublicLesson], folder: str = "") -> str:
    return "\n".join(f"- [{_title(each)}]({folder}{quote(each.page)}.md)" for each in lessons)
