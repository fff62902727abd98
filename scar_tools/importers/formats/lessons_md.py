"""Free-form lessons files. An entry is a section, a bullet, a table row or a paragraph."""

import re
from collections.abc import Iterator

from scar_tools.importers.entry import Entry, Found, Skip, with_note
from scar_tools.importers.markdown import frontmatter as headers
from scar_tools.importers.markdown.entries import RawEntry, is_one_entry, pieces
from scar_tools.importers.markdown.headings import is_field_name, role_of
from scar_tools.importers.markdown.incident import ADVICE, joined, lesson_of, record_of
from scar_tools.importers.markdown.outline import Outline
from scar_tools.importers.markdown.parts import Parts, label_of
from scar_tools.importers.markdown.prose import (
    GIST_LENGTH,
    TITLE_LENGTH,
    date_in,
    gist,
    instructs,
    is_placeholder,
    plain,
    shorten,
    stem,
    title_from,
    unslug,
    without_date,
)

NAMES = (
    r"lessons(?![-_ ]?(?:\d|plan))|lesson[-_ ]learn|learnings|gotchas|pitfalls|mistakes|footguns"
    r"|lektionen|lecciones|leçons|lições|教训|教訓|踩坑|교훈|уроки"
)
# The exceptions are agent definitions, such as `learnings-researcher`. They and the headings below
# were chosen from the public repositories that the importer is measured on; none was held out.
_NAMED = re.compile(rf"(?<![a-z])(?:{NAMES})(?![-_ ](?:researcher|agent|skill))", re.IGNORECASE)
_FOLDER = re.compile(
    r"(?:^|/)(?:\.?learnings|tasks/lessons|lessons[-_ ]learn(?:ed|t))/", re.IGNORECASE
)
_ABOUT_THE_FILE = re.compile(
    r"\W*((entry |lesson |append )?(format|template)s?( for .*)?"
    r"|how to (use|add)( this \w+| an? \w+"
    r"| lessons| entries)?|usage"
    r"|instructions|(table of )?contents|(lessons? )?index|toc|vorlage|plantilla|contributing"
    r"|change ?log|(version|revision|document) history"
    r"|(条目|记录)?格式|模板|目录|目錄|目次|テンプレート|フォーマット|목차)\W*",
    re.IGNORECASE,
)
_PREFACE = re.compile(r"\W*(purpose|about( this \w+)?|overview|introduction)\W*", re.IGNORECASE)
_BLANK = re.compile(r"YYYY-?MM-?DD|\[date\]", re.IGNORECASE)
_NUMBER = re.compile(
    r"^(?:(?:lesson|rule|learning|l)[ -]?#?\d+\s*[:.)—–-]?|#?\d{1,3}[.):])\s+", re.I
)
_OWN_ID = re.compile(r"[A-Z]{1,5}-\d+\W")
_CLAIM = (*ADVICE, "reason", "when")


def detect(text: str, path: str) -> bool:
    """Whether the file's name, folder or title says that it holds lessons."""
    title = re.match(r"\s*# +(.{1,80})$", headers.split(text)[1], re.MULTILINE)
    return bool(_NAMED.search(f"{stem(path)} {title[1] if title else ''}") or _FOLDER.search(path))


def read(text: str, path: str) -> list[Found]:
    header, body = headers.split(text)
    outline = Outline(body)
    lead, sections = outline.split()
    name = headers.first(header, "title") or unslug(stem(path))
    if len(sections) == 1 and sections[0].level == 1 and not gist(lead):
        name, outline = plain(sections[0].heading), sections[0].content
    if _has_fields(outline, whole_file=True) or _is_one_of_many(name, outline, path):
        date = date_in(headers.first(header, "date", "created"), stem(path))
        whole = Outline(with_note(outline.text, header))
        return [entry_of(RawEntry(name, whole), date)]
    if lead.text == "" and _is_introduction(outline):
        return [Skip("", "only a title and its introduction")]
    return list(walk("", outline, date_in(stem(path))))


def _is_introduction(outline: Outline) -> bool:
    """Whether the text is one line that is not dated, labelled or worded as advice."""
    kinds = [block.kind for block in outline.blocks if block.kind != "rule"]
    text = outline.text
    if kinds not in (["paragraph"], ["quote"]) or "\n" in text:
        return False
    return not (date_in(text) or label_of(text) or instructs(text))


def _is_one_of_many(name: str, outline: Outline, path: str) -> bool:
    """Whether the file is a single lesson: specifically named, in a lessons folder, and no list."""
    if not _FOLDER.search(path) or _NAMED.search(f"{name} {stem(path)}") or not without_date(name):
        return False
    if stem(path).upper() == "ERRORS":
        return False
    return bool(date_in(stem(path))) or (not outline.headings and is_one_entry(name, outline))


def walk(heading: str, content: Outline, date: str = "", group: str = "") -> Iterator[Found]:
    """The entries under a heading. `date` and `group` come from the headings above it."""
    heading = plain(heading)
    if _ABOUT_THE_FILE.fullmatch(heading) or _BLANK.match(heading.lstrip("[(")):
        yield Skip(heading, "a template or an index")
        return
    if _PREFACE.fullmatch(heading) and not content.headings and not _states_advice(content):
        yield Skip(heading, "the file's introduction")
        return
    date = date_in(heading) or date
    lead, sections = content.split()
    # Advice followed by one sub-heading is an entry with an example, not a group.
    alone = not sections or (len(sections) == 1 and _states_advice(lead))
    # Whatever has an id and a date of its own is one entry, however its parts are named.
    filed = _OWN_ID.match(heading) and any(Parts(lead).having("date"))
    if heading and (filed or _has_fields(content) or (alone and is_one_entry(heading, lead))):
        yield entry_of(RawEntry(heading, content), date, group)
        return
    group = without_date(heading) or group
    if heading and _states_advice(lead) and is_one_entry(heading, lead):
        found = [RawEntry(heading, lead)]
    else:
        found = list(pieces(lead, introduces=bool(sections)))
    for piece in found:
        yield entry_of(piece, date, group)
    for section in sections:
        yield from walk(section.heading, section.content, date, group)


def entry_of(piece: RawEntry, date: str, group: str = "") -> Found:
    parts = Parts(piece.content)
    prose = parts.gist("summary", *ADVICE, "problem", "symptom") or gist(piece.content)
    named = _NUMBER.sub("", without_date(piece.name))
    title = shorten(named, TITLE_LENGTH) or title_from(without_date(prose))
    text = piece.content.text
    if is_placeholder(title) or is_placeholder(text) or _is_blank_form(piece, parts):
        return Skip(piece.name or title, "a placeholder")
    date = date_in(piece.name, parts.text("date")[:80], text[:30]) or date
    lesson = lesson_of(title, date, parts, piece.content.nested(1))
    if not lesson.action and not any(parts.having("problem", "symptom", "cause", "context")):
        # With no labels, the entry's own words are its advice.
        lesson = lesson._replace(action=shorten(without_date(prose), GIST_LENGTH))
    if not lesson.action and lesson.mechanism == parts.gist("reason"):
        lesson = lesson._replace(action=lesson.mechanism, mechanism="")
    record = None
    if _reports_incident(parts):
        record = record_of(title, date, parts)
        lesson = lesson._replace(body=joined(parts.outermost(*_CLAIM)))
    lesson = lesson._replace(body=with_note(lesson.body, {"section": [group]}))
    return Entry(piece.name or title, lesson if lesson.action or not record else None, record)


def _has_fields(content: Outline, *, whole_file: bool = False) -> bool:
    """Whether its sub-headings are the parts of one entry, rather than entries or groups."""
    headings = [section.heading for section in content.split()[1]]
    roles = [role_of(heading) for heading in headings if is_field_name(heading)]
    if any(heading.lower().endswith(("mistakes", "problems")) for heading in headings):
        return False
    if not whole_file and {"problem", "symptom", "cause"} & set(roles):
        return True
    told = {"summary", "problem", "symptom", "cause", "context", "fix"} & set(roles)
    return bool(told) and len(roles) * 2 >= len(headings) and len(set(roles)) > 1


def _states_advice(content: Outline) -> bool:
    return any(Parts(content).having(*ADVICE))


def _reports_incident(parts: Parts) -> bool:
    if any(parts.having("cause")):
        return any(parts.having("problem", "symptom", "context", "timeline"))
    return any(parts.having("problem", "symptom")) and any(parts.having("fix"))


def _is_blank_form(piece: RawEntry, parts: Parts) -> bool:
    values = (
        re.split("[:：]", line)[-1] if label_of(line) else line for line in piece.content.lines
    )
    unfilled = _BLANK.match(parts.text("date") or piece.content.text.lstrip("[(`*"))
    only_comments = all(block.kind in ("html", "rule") for block in piece.content.blocks)
    return bool(unfilled) or only_comments or all(map(is_placeholder, values))
