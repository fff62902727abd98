"""compound-engineering's `docs/solutions`: one solved problem a file, which becomes one lesson."""

import re

from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.formats import decisions, lessons_md
from scar_tools.capture.importers.markdown import actions, causes
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.prose import GIST_LENGTH, phrases, shorten
from scar_tools.capture.importers.tags import topic_in

_OWN_KEYS = {"problem_type", "root_cause", "symptoms", "symptom", "applies_when", "resolution_type"}
_TRIGGER_KEYS = ("symptoms", "symptom", "applies_when")
_DATE_KEYS = ("created_date", "date_encountered", "date_decided", "date_solved")
_RETIRED = {"stale", "superseded", "deprecated", "obsolete", "archived", "retired"}


def detect(file: Document) -> bool:
    keys = file.header.keys()
    if "solutions/" in file.path.lower() and keys & {*_OWN_KEYS, "module", "component"}:
        return True
    if "docs/solutions/" in file.path.lower() and {"tags", "category"} <= keys:
        return True
    return "problem_type" in keys or len(keys & _OWN_KEYS) > 1


def read(file: Document) -> list[Found]:
    if reason := _why_skip(file):
        return [Skip("", reason)]
    if not file.header.keys() & _OWN_KEYS and file.stem.lower().endswith("patterns"):
        return lessons_md.read(file)
    action = actions.action_of(file.parts) or actions.unlabelled_advice(file.title, file.parts)
    summary = shorten(file.first("solution_summary", "summary"), GIST_LENGTH)
    lesson = Lesson(
        id=file.stem,
        path="",
        title=file.title,
        mechanism=causes.mechanism_of(file.parts, explains=True),
        action=action,
        summary="" if action else summary or causes.summary_of(file.parts),
        triggers=_triggers(file),
        topic=topic_in(file.first("category", "problem_type")),
        tags=file.tags,
        created=file.date(*_DATE_KEYS),
        status="retired" if file.first("status").lower() in _RETIRED else "active",
        origin="imported",
        body=file.with_header(file.body, "title", "tags", *_TRIGGER_KEYS),
    )
    return [Entry("", decisions.unless_rejected(lesson, file))]


def _why_skip(file: Document) -> str:
    header, outline = file.header, file.outline
    described = header.keys() & {*_OWN_KEYS, "module", "component", "tags", "category"}
    if "yyyy-mm-dd" in file.first("date", "created", *_DATE_KEYS).lower():
        return "a template"
    if not any(block.kind != "heading" for block in outline.blocks) and not described:
        return "no text"
    if not header and not outline.headings:
        return "neither frontmatter nor a heading, so not a solution"
    if not described and re.search(r"^[*_( ]*No \w+ (documented )?yet", outline.text, re.I | re.M):
        return "a placeholder with no entries yet"
    if not described and header and re.search(r"^import .* from [\"']", outline.text, re.M):
        return "an MDX page, not a solution"
    return ""


def _triggers(file: Document) -> tuple[str, ...]:
    stated = unique(item for key in _TRIGGER_KEYS for item in file.header.get(key, ()))
    below = (cue for part in file.parts.having("when", "symptom") for cue in phrases(part.content))
    return stated if len(stated) > 1 else unique([*stated, *list(below)[:8]])
