"""Postmortems: each is a record and, where it states lessons learned, a lesson that cites it."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.formats import lessons_md
from scar_tools.capture.importers.markdown.actions import FIRM, incident_advice, with_title
from scar_tools.capture.importers.markdown.dates import date_in, start_of
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.headings import ADVICE, TROUBLE, is_field_name, role_of
from scar_tools.capture.importers.markdown.incident import joined, lesson_of, record_of, without
from scar_tools.capture.importers.markdown.parts import Part, Parts, label_of
from scar_tools.capture.importers.markdown.prose import ITALIC, gist, plain, title_from, unslug
from scar_tools.text.outline import Outline
from scar_tools.text.wording import squeezed

NAMES = (
    r"post[-_ ]?mortems?|inciden(?:te?|cia)s?(?:[-_ ](?:reports?|reviews?))?|outages?|rca"
    r"|инциденты?|root cause analysis|ポストモーテム|障害報告|复盘|復盤|事故报告|포스트모템"
)
_NAMED = re.compile(rf"(?<![a-z])(?:{NAMES})(?![a-z])", re.IGNORECASE)
_PREFIX = re.compile(rf"^(?:incident )?(?:{NAMES}) ?[:：—–-] ?(?=\S)", re.IGNORECASE)
_GUIDE = re.compile(
    r"\b(guide(lines?)?|process|policy|playbook|runbook|checklist|how to)\b", re.IGNORECASE
)
_HEADING = re.compile(r"^#{1,4} +(.{1,80})|^(\w.{0,60})\n(?:---|===)", re.MULTILINE)
_BOLD = re.compile(r"^\*\*([^*\n]{1,80})", re.MULTILINE)
_OWN_WORDS = re.compile(r"^(?!.*\?).*([\d`]|^.(Always|Never|Do not|Don't))")  # unlike a prompt's
_OWN_KEYS = {"summary", "incident", "incident_id", "severity", "start_time", "impact", "root_cause"}
_BLANK = re.compile(r"(?i)\b(yyyy|20xx)-mm-dd|\[(date|name|title|owner|item)[^\]\n]{0,30}\](?!\()")


def detect(file: Document) -> bool:
    """Whether the file has a postmortem's sections. Fewer are needed if it is named as one."""
    headings = [marked or underlined for marked, underlined in _HEADING.findall(file.text)]
    roles = set(map(role_of, headings))
    title = file.first("title") or "".join(headings[:1])
    if {"timeline", "cause"} <= roles and roles & {"follow-up", *ADVICE}:
        return True
    if {"problem", "cause", "lesson"} <= roles and not lessons_md.detect(file):
        return True
    if _GUIDE.search(f"{title} {file.stem}") and not date_in(file.path, title):
        return False
    if not _NAMED.search(f"{'/'.join(file.path.split('/')[-3:])} {title}"):
        return False
    roles |= set(map(role_of, _BOLD.findall(file.text)))
    is_described = roles & {"timeline", "cause"} or file.header.keys() & _OWN_KEYS
    return bool(is_described or date_in(file.stem, title))


def read(file: Document) -> list[Found]:
    parts, title = file.parts, _title(file)
    date = _date(file, title)
    is_told = file.header.keys() & _OWN_KEYS or any(p.role and gist(p.content) for p in parts.all)
    if file.why_blank or (not date and _BLANK.search(file.text)):
        return [Skip("", file.why_blank or "a template")]
    is_guide = _GUIDE.search(title) and not (date and any(parts.having("timeline", *TROUBLE)))
    if is_guide or not (date or is_told):
        return [Skip("", "not the report of an incident")]
    record = record_of(title, date, parts)
    incident = file.first("incident", "incident_id") or parts.value("incident id")
    record = record._replace(incident=incident, body=file.with_header(record.body, "title"))
    lesson = _lesson(title, date, parts)
    return [Entry("", lesson and lesson._replace(tags=unique([*file.tags, *lesson.tags])), record)]


def _lesson(title: str, date: str, parts: Parts) -> Lesson | None:
    """Return the lesson from what was learned and what is to be done. The story stays out."""
    # If nothing went wrong it is a status report, whose next steps are only chores.
    tasks = ["follow-up"] * any(parts.having("timeline", *TROUBLE))
    roles = ["rule", "lesson", "prevention", *tasks, "shortfall", "fix"]
    action, source = incident_advice(parts, roles)
    action = action or (with_title(title, "") if FIRM.search(title) else "")
    told = parts.outermost("lesson", "shortfall", "prevention", "rule")
    told += (one for one in source if not any(p.start <= one.start < p.end for p in told))
    shown = [part for part in map(_without_praise, told) if part.content.text]
    summary = "" if action else next(filter(None, (gist(part.content) for part in shown)), "")
    lesson = lesson_of(title, date, parts, joined(shown), action)
    return lesson._replace(summary=summary) if action or summary else None


def _without_praise(part: Part) -> Part:
    praise = list(Parts(part.content).having("praise"))
    return replace(part, content=Outline(without(part.content, praise)))


def prompts_in(template: str) -> set[str]:
    """Return a template's paragraphs of plain prose."""
    blocks = (b for b in Outline(template).blocks if b.kind in ("paragraph", "quote"))
    return {squeezed(b.text) for b in blocks if len(b.text) > 30 and not label_of(b.text)}


def without_prompts(text: str, prompts: set[str]) -> tuple[str, int]:
    """Return the text without its template's paragraphs, and their number.

    They are word for word among the `prompts`, or in italics at the top of several sections.
    """
    outline = Outline(text)
    opening = (b for above, b in pairwise(outline.blocks) if above.kind == "heading")
    italic = [b for b in opening if b.kind != "item" and ITALIC.fullmatch(b.text)]
    left = {b for b in outline.blocks if len(b.texts) == 1 and squeezed(b.text) in prompts}
    left.update(b for b in italic if len(italic) > 1 and not _OWN_WORDS.search(b.text))
    taken = {line for block in left for line in range(block.start, block.end)}
    return "\n".join(line for n, line in enumerate(outline.lines) if n not in taken), len(left)


def _title(file: Document) -> str:
    """Return the title without the word "postmortem"."""
    above_all = [one.heading for one in file.outline.split()[1]]
    only = above_all[0] if len(above_all) == 1 and not is_field_name(above_all[0]) else ""
    stated = file.first("title") or plain(file.outline.title or only)
    if stated and not _NAMED.fullmatch(re.sub(r" \(\w+\)$", "", stated)):
        return _PREFIX.sub("", stated)
    has_words = not re.fullmatch(r"[\da-f_-]+|readme|index|postmortem", file.stem, re.IGNORECASE)
    return (unslug(file.stem) if has_words else title_from(gist(file.outline))) or file.stem


def _date(file: Document, title: str) -> str:
    """Return the stated date, or else the timeline's commonest: it may start years earlier."""
    parts = file.parts
    stated = [file.first("incident_date", "date", "start_time", "start", "created")]
    stated += [start_of(part.content.text, 200) for part in parts.having("date")]
    days = Counter(filter(None, map(date_in, parts.text("timeline").split("\n"))))
    busiest = [day for day, _ in days.most_common(1)]
    opening = "\n".join(file.outline.lines[:8])
    return date_in(*stated, file.stem, title, *busiest, parts.text("summary", "problem"), opening)
