"""compound-engineering's `docs/solutions`: one solved problem a file, which becomes one lesson."""

import re

from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.formats import decisions, lessons_md
from scar_tools.capture.importers.markdown.causes import mechanism_of
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.incident import lesson_of
from scar_tools.capture.importers.markdown.prose import GIST_LENGTH, shorten
from scar_tools.capture.importers.tags import topic_in

_OWN_KEYS = {"problem_type", "root_cause", "symptoms", "symptom", "applies_when", "resolution_type"}
_KEYS = {*_OWN_KEYS, "module", "component"}
_TRIGGER_KEYS = ("symptoms", "symptom", "applies_when")
_DATE_KEYS = ("created_date", "date_encountered", "date_decided", "date_solved")
_RETIRED = {"stale", "superseded", "deprecated", "obsolete", "archived", "retired"}


def detect(file: Document) -> bool:
    keys = file.header.keys()
    if "solutions/" in file.path.lower() and keys & _KEYS:
        return True
    if "docs/solutions/" in file.path.lower() and {"tags", "category"} <= keys:
        return True
    return "problem_type" in keys or len(keys & _OWN_KEYS) > 1


def read(file: Document) -> list[Found]:
    if reason := _why_skip(file):
        return [Skip("", reason)]
    if not file.header.keys() & _OWN_KEYS and file.stem.lower().endswith("patterns"):
        return lessons_md.read(file)
    stated = unique(item for key in _TRIGGER_KEYS for item in file.header.get(key, ()))
    body = file.with_header(file.body, "title", "tags", *_TRIGGER_KEYS)
    lesson = lesson_of(file.title, file.date(*_DATE_KEYS), file.parts, body)
    summary = shorten(file.first("solution_summary", "summary"), GIST_LENGTH)
    lesson = lesson._replace(
        id=file.stem,
        mechanism=mechanism_of(file.parts, explains=True),
        summary=lesson.summary and (summary or lesson.summary),
        triggers=stated if len(stated) > 1 else unique([*stated, *lesson.triggers]),
        topic=topic_in(file.first("category", "problem_type")),
        tags=file.tags,
        status="retired" if file.first("status").lower() in _RETIRED else "active",
        body=body,
    )
    return [Entry("", decisions.unless_rejected(lesson, file))]


def _why_skip(file: Document) -> str:
    if file.why_blank or file.header.keys() & {*_KEYS, "tags", "category"}:
        return file.why_blank
    if not file.header and not file.outline.headings:
        return "neither frontmatter nor a heading, so not a solution"
    if re.search(r"(?im)^[*_( ]*No \w+ (documented )?yet", file.body):
        return "a placeholder with no entries yet"
    is_page = file.header and re.search(r"(?m)^import .* from [\"']", file.body)
    return "an MDX page, not a solution" if is_page else ""
