"""The site's machine-readable files: an Atom feed, `lessons.json` and `llms.txt`."""

import json
import re
import uuid
from typing import Any, NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from scar_tools.brain.access.public_view import PublicLesson
from scar_tools.brain.formats.model import LESSON_KEYS
from scar_tools.publish.catalog import Catalog, level_of
from scar_tools.publish.markup import plain_title
from scar_tools.text.wording import squeezed

FEED_LENGTH = 50
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LISTED_KEYS = ("id", *(name for name in PublicLesson._fields if name in LESSON_KEYS), "body")


class Identity(NamedTuple):
    """A site's name and address. `url` ends in a slash, or is empty and makes links relative."""

    name: str
    description: str = ""
    author: str = ""
    url: str = ""

    def address(self, lesson: PublicLesson) -> str:
        return f"{self.url}lessons/{quote(lesson.page)}/"


def atom_feed(catalog: Catalog, site: Identity) -> str:
    """The newest lessons, by `created`.

    Atom wants a date for each, and the build's would change the feed on every build. So an undated
    lesson takes the site's earliest, and has none only if no lesson has.
    """
    lessons = catalog.newest[:FEED_LENGTH]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    newest = lessons[0].created if lessons else ""
    earliest = min(filter(None, (lesson.created for lesson in catalog.newest)), default="")
    _describe(feed, site.name, site.url or "./", newest, site)
    SubElement(feed, "link", rel="self", href=f"{site.url}feed.xml")
    SubElement(SubElement(feed, "author"), "name").text = site.author or site.name
    for lesson in lessons:
        entry = SubElement(feed, "entry")
        title, date = plain_title(lesson.title), lesson.created or earliest
        _describe(entry, title, site.address(lesson), date, site)
        said = map(plain_title, (lesson.mechanism, lesson.action or lesson.summary))
        SubElement(entry, "summary").text = " ".join(said).strip()
        for term in filter(None, (lesson.category, *lesson.tags)):
            SubElement(entry, "category", term=term)
    text = _NOT_XML.sub("", tostring(feed, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _describe(element: Element, title: str, url: str, date: str, site: Identity) -> None:
    identity = uuid.uuid5(uuid.NAMESPACE_URL, url if site.url else f"{site.name}/{url}")
    SubElement(element, "id").text = identity.urn
    SubElement(element, "title").text = title
    SubElement(element, "link", href=url)
    if date:
        SubElement(element, "updated").text = f"{date}T00:00:00Z"


def lessons_json(catalog: Catalog, site: Identity) -> bytes:
    """Return JSON with one lesson a line, so that it can be leak-checked in little memory."""
    lessons = (_as_json(lesson, site) for lesson in catalog.by_id.values())
    lines = (json.dumps(lesson, ensure_ascii=False).encode() for lesson in lessons)
    return b'{"format": 1, "lessons": [\n%s\n]}\n' % b",\n".join(lines)


def _as_json(lesson: PublicLesson, site: Identity) -> dict[str, Any]:
    evidence = lesson.evidence._asdict()
    del evidence["rank_weight"]
    evidence |= {key: evidence[key] / 100 for key in ("ceiling", "confidence", "weight")}
    return {key: getattr(lesson, key) for key in _LISTED_KEYS} | {
        "url": site.address(lesson),
        "included": lesson.included,
        "layer": "rule" if lesson.is_rule else "lesson",
        "rule": lesson.is_rule,
        "signature": lesson.signature._asdict() if lesson.signature else None,
        "evidence": evidence | {"votes": dict(lesson.evidence.votes)},
    }


def llms_txt(catalog: Catalog, site: Identity) -> str:
    about = site.description or "Lessons from past failures: what goes wrong, and what to do."
    lines = [f"# {squeezed(site.name)}", "", f"> {squeezed(about)}", ""]
    lines.append(f"Every lesson in full, with its evidence: [lessons.json]({site.url}lessons.json)")
    for heading, lessons in (("Rules", catalog.rules), ("Lessons", catalog.lessons)):
        if lessons:
            lines += ["", f"## {heading}", "", *(_item(lesson, site) for lesson in lessons)]
    return "\n".join(lines) + "\n"


def _item(lesson: PublicLesson, site: Identity) -> str:
    title = re.sub(r"([\\\[\]])", r"\\\1", squeezed(lesson.title))
    standing = f"{level} confidence" if (level := level_of(lesson)) else "provisional rule: a guess"
    note = f"{squeezed(lesson.action or lesson.summary)} ({standing})"
    return f"- [{title}]({site.address(lesson)}): {note.strip()}"
