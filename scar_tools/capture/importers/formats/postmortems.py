"""Postmortems: each is a record and, where it states lessons learned, a lesson that cites it."""

import re
from collections import Counter
from itertools import pairwise

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.markdown import frontmatter as headers
from scar_tools.capture.importers.markdown.actions import advice_in
from scar_tools.capture.importers.markdown.frontmatter import Header, first, listed
from scar_tools.capture.importers.markdown.headings import role_of
from scar_tools.capture.importers.markdown.incident import joined, lesson_of, record_of, without
from scar_tools.capture.importers.markdown.parts import Part, Parts, label_of
from scar_tools.capture.importers.markdown.prose import (
    date_in,
    gist,
    is_placeholder,
    plain,
    stem,
    title_from,
    unslug,
)
from scar_tools.text.outline import Outline
from scar_tools.text.wording import squeezed

NAMES = (
    r"post[-_ ]?mortems?|incidents?(?:[-_ ](?:reports?|reviews?))?|outages?|rca"
    r"|root cause analysis|ポストモーテム|障害報告|复盘|復盤|事故报告|포스트모템"
)
_NAMED = re.compile(rf"(?<![a-z])(?:{NAMES})(?![a-z])", re.IGNORECASE)
_PREFIX = re.compile(rf"(?:incident )?(?:{NAMES}) ?[:：—–-] ?(?=\S)", re.IGNORECASE)
_GUIDE = re.compile(r"\b(guide(lines?)?|process|policy|playbook|runbook|how to)\b", re.IGNORECASE)
_HEADING = re.compile(r"^#{1,4} +(.{1,80})|^(\w.{0,60})\n(?:---|===)", re.MULTILINE)
_BOLD = re.compile(r"^\*\*([^*\n]{1,80})", re.MULTILINE)
_ITALIC = re.compile(r"\*[^*]+\*|_[^_]+_")
_OWN_KEYS = {"summary", "incident", "incident_id", "severity", "start_time", "impact", "root_cause"}
_BLANK = re.compile(r"(?i)\b(yyyy|20xx)-mm-dd|\[(date|name|title|owner|item)[^\]\n]{0,30}\](?!\()")


def detect(text: str, path: str) -> bool:
    """Whether the file has a postmortem's sections. Fewer are needed if it is named as one."""
    headings = [marked or underlined for marked, underlined in _HEADING.findall(text)]
    roles = set(map(role_of, headings))
    header = headers.split(text)[0]
    title = first(header, "title") or "".join(headings[:1])
    if {"timeline", "cause"} <= roles and roles & {"lesson", "follow-up", "fix", "prevention"}:
        return True
    if _GUIDE.search(f"{title} {stem(path)}") and not date_in(path, title):
        return False
    if not _NAMED.search(f"{'/'.join(path.split('/')[-3:])} {title}"):
        return False
    roles |= set(map(role_of, _BOLD.findall(text)))
    return bool(
        roles & {"timeline", "cause"} or header.keys() & _OWN_KEYS or date_in(stem(path), title)
    )


def read(text: str, path: str) -> list[Found]:
    header, body = headers.split(text)
    outline = Outline(_with_stated_parts(body, header))
    parts = Parts(outline, titled=True)
    title = _title(first(header, "title") or plain(outline.title), outline, stem(path))
    date = _date(header, parts, f"{stem(path)} {title}")
    if not any(block.kind != "heading" for block in outline.blocks):
        return [Skip("", "no text")]
    if not date and (_BLANK.search(text) or is_placeholder(title) or _is_blank(parts)):
        return [Skip("", "a template")]
    described = header.keys() & _OWN_KEYS or any(part.role for part in parts.all)
    if not date and (_GUIDE.search(title) or not described):
        return [Skip("", "not the report of an incident")]
    opens_with_title = outline.title and outline.blocks[0].kind == "heading"
    record = record_of(
        title, date, parts, skip_lines=outline.blocks[0].end if opens_with_title else 0
    )
    record = record._replace(
        incident=first(header, "incident", "incident_id") or parts.value("incident id"),
        body=with_details(record.body, {key: header[key] for key in header if key != "title"}),
    )
    lesson = _lesson(title, date, parts)
    tags = unique([*listed(header, "tags"), *lesson.tags]) if lesson else ()
    return [Entry("", lesson and lesson._replace(tags=tags), record)]


def _lesson(title: str, date: str, parts: Parts) -> Lesson | None:
    """Return the lesson from what was learned and what is to be done. The story stays out."""
    learned = _without_praise(parts.outermost("lesson", "shortfall", "prevention", "rule"))
    tasks = parts.outermost("follow-up") or [p for p in parts.having("follow-up") if p.level]
    # What went wrong is a list of complaints, so the action items come before it.
    plainly = [
        Outline(without(part.content, _having(part.content, "shortfall", "problem")))
        for part in learned
        if part.role != "shortfall"
    ]
    action = advice_in(plainly) or advice_in(
        [*(part.content for part in tasks), *plainly], labelled=True
    )
    action = action or advice_in(part.content for part in learned)
    summary = next(filter(None, (gist(part.content) for part in (*learned, *tasks))), "")
    if not action and not summary:
        return None
    shown = learned if learned and action == advice_in(plainly) else [*learned, *tasks]
    lesson = lesson_of(title, date, parts, joined(shown), action)
    return lesson._replace(summary="" if action else summary)


def _having(outline: Outline, *roles: str) -> list[Part]:
    return [part for part in Parts(outline).all if part.role in roles]


def _is_blank(parts: Parts) -> bool:
    """Whether most of its sections have no text but prompts, as in a template."""
    leaves = [part for part in parts.all if part.level and not part.content.headings]
    filled = [part for part in leaves if gist(part.content) or _has_data(part.content)]
    return len(filled) * 2 < len(leaves)


def _has_data(content: Outline) -> bool:
    rows = (block for block in content.blocks if block.kind == "row" and not block.level)
    filled = any(not all(map(is_placeholder, row.texts)) for row in rows)
    return filled or any(block.kind == "code" for block in content.blocks)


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
    italic = [b for b in opening if b.kind != "item" and _ITALIC.fullmatch(b.text)]
    left = {b for b in outline.blocks if len(b.texts) == 1 and squeezed(b.text) in prompts}
    left.update(b for b in italic if len(italic) > 1 and _asks(b.text.strip("*_")))
    taken = {line for block in left for line in range(block.start, block.end)}
    return "\n".join(line for n, line in enumerate(outline.lines) if n not in taken), len(left)


def _asks(text: str) -> bool:
    return "?" in text or not re.search(r"[\d`]|^(Always|Never|Do not|Don't)", text)


def _with_stated_parts(body: str, header: Header) -> str:
    """Add the cause and resolution to the text, where only the frontmatter gives them."""
    stated = {key: first(header, key) for key in header if role_of(key) in ("cause", "fix")}
    told = {part.role for part in Parts(Outline(body)).all} if stated else set()
    sections = (
        f"\n\n## {unslug(key)}\n\n{text}"
        for key, text in stated.items()
        if " " in text and role_of(key) not in told
    )
    return body + "".join(sections)


def _without_praise(learned: list[Part]) -> list[Part]:
    """Return the parts without what went well or was luck, which give no advice."""
    kept = (Outline(without(p.content, _having(p.content, "praise"))) for p in learned)
    return [p._replace(content=c) for p, c in zip(learned, kept, strict=True) if c.text]


def _title(stated: str, outline: Outline, name: str) -> str:
    """Return the title without the word "postmortem"."""
    if stated and not _NAMED.fullmatch(stated):
        return _PREFIX.sub("", stated, count=1) if _PREFIX.match(stated) else stated
    has_words = not re.fullmatch(r"[\da-f_-]+|readme|index|postmortem", name, re.IGNORECASE)
    return (unslug(name) if has_words else title_from(gist(outline))) or name


def _date(header: Header, parts: Parts, name: str) -> str:
    """Return the stated date, or else the timeline's commonest: it may start years earlier."""
    stated = [first(header, "incident_date", "date", "start_time", "start", "created")]
    stated += [part.content.text[:200] for part in parts.having("date")]
    days = Counter(filter(None, map(date_in, parts.text("timeline").split("\n"))))
    busiest = [day for day, _ in days.most_common(1)]
    opening = "\n".join(parts.outline.lines[:8])
    return date_in(*stated, name, *busiest, parts.text("summary", "problem"), opening)
