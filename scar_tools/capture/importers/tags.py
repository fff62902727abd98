"""Tidying the tags and topics of imported lessons."""

import re
from collections import Counter
from collections.abc import Iterable

from scar_tools.brain.formats.details import with_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.text.ids import slug

_LONGEST = 40
_NOT_A_SUBJECT = re.compile(
    r".*(\\|::|\(\)).*|[@~]?[^/]*/.*/.*|[^/]{3,}/.*|.*/[^/]{3,}|[@.~/].*/.*"  # but `ci/cd` is one
    r"|.+\.(md|[cm]?[jt]sx|ts|py|rs|go|rb|cs|fs|java|php|sh|json|ya?ml|toml|sql|css|html)"
    r"|.*[-_].*\.[cm]?js|\w+(\.\w+){2,}"
    r"|(pr|issue|gh|fn)?[-#]?\d+|\d{4}-\d\d-\d\d|(?=.*[a-z])[\da-f]{7,40}(?<![a-f]{7})",
    re.IGNORECASE,
)
_NOT_PLURALS = {"windows", "https", "rails", "news", "macos", "express", "canvas", "teams"}


def spelled(name: str) -> str:
    """Return a tag in lower case with hyphens, or nothing for a path, a module or a ticket."""
    name = name.strip(" #`\"'") + "#" * name.endswith("#")
    if _NOT_A_SUBJECT.fullmatch(name) or len(name) > _LONGEST or len(name.split()) > 4:
        return ""
    return re.sub(r"[^\w.+#]+|_", "-", name.lower()).strip("-")


def topic_in(category: str) -> str:
    """Return the topic that a category names. It may be written as its folder's path."""
    return spelled(category.strip("/").rpartition("/")[2].partition(",")[0])


class Spellings:
    """One spelling for each name: the brain's own, or else the commonest in the import."""

    def __init__(self, known: Iterable[str], imported: Iterable[str]) -> None:
        self._by_key: dict[str, str] = {}
        for names in (known, imported):
            counts = Counter(filter(None, map(spelled, names)))
            for name in sorted(counts, key=lambda name: (-counts[name], name)):
                self._by_key.setdefault(_key(name), name)

    def of(self, name: str) -> str:
        name = spelled(name)
        return self._by_key.get(_key(name), name)


def tidied(lesson: Lesson, tags: Spellings, topics: Spellings) -> Lesson:
    """Return the lesson with tidy tags. Those that went or changed stay in its details."""
    kept = tuple(dict.fromkeys(filter(None, map(tags.of, lesson.tags))))
    slugs = set(map(slug, kept))
    former = [tag for tag in lesson.tags if slug(tag) not in slugs]
    body = with_details(lesson.body, {"tags": former}) if former else lesson.body
    return lesson._replace(tags=kept, topic=topics.of(lesson.topic), body=body)


def _key(name: str) -> str:
    """Return what spellings of one name share: no hyphens, dots, plural or British ending."""
    key = re.sub(r"[-.]", "", re.sub(r"-(issue|problem)s?$", "", name))
    key = re.sub(r"(?<=\w{3}[iy])s(?=e|ation|ing)", "z", re.sub(r"(?<=\w{3})our", "or", key))
    if key in _NOT_PLURALS or len(key) < 4:
        return key
    key = re.sub(r"(?<=[^su])s$", "", re.sub(r"ies$", "y", key))
    return re.sub(r"(?:(?<=[cs]h)|(?<=x)|(?<=ss))e$", "", re.sub(r"ie$", "y", key))
