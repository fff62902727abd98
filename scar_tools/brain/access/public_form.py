"""The one form in which a lesson leaves its brain, and a record enters a public repository."""

import contextlib
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from scar_tools.brain.access.links import drop_links
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import last_line, render
from scar_tools.brain.formats.model import LESSON_KEYS, UNPUBLISHED_KEYS, Lesson, Record
from scar_tools.errors import Malformed
from scar_tools.text.comments import without_comments
from scar_tools.text.ids import path_id, qualified

TEXTS = ("title", "mechanism", "action", "summary", "body")
# `private_terms` stay so that the record is refused: dropping them would shorten the denylist.
_RECORD_KEYS = ("title", "date", "trigger", "incident", "imported", "told_by", "private_terms")
_COMMITTED_TOO = ("records", "override", "imported")
_EDITOR_SETTING = "# yaml-language-server:"


def public_form(brain: Brain, lesson: Lesson, beside: Container[str]) -> Lesson:
    """The lesson as a reader outside the brain gets it. `beside` has the other ids that they get.

    It has no unpublished key, comment or private former id, and no link to anything else here.
    """
    hidden = _Hidden(brain, beside, lesson.included)
    texts: dict[str, Any] = {key: hidden.removed_from(getattr(lesson, key)) for key in TEXTS}

    def references(names: Iterable[str]) -> tuple[str, ...]:
        ids = dict.fromkeys(map(brain.resolve, names))
        return tuple(name for name in ids if name and name in beside and name != lesson.id)

    former = (old for old in dict.fromkeys(lesson.aliases) if old not in lesson.private_aliases)
    return lesson.without_unpublished()._replace(
        triggers=tuple(map(hidden.removed_from, lesson.triggers)),
        related=references(lesson.related),
        members=references(lesson.members),
        aliases=tuple(old for old in former if brain.resolve(old) in (None, lesson.id)),
        **texts,
    )


def committed_form(brain: Brain, lesson: Lesson, beside: Container[str]) -> Lesson:
    """The public form, with the keys that the gates and `scar import` need in a fresh clone."""
    kept = {key: getattr(lesson, key) for key in _COMMITTED_TOO}
    return public_form(brain, lesson, beside)._replace(**kept)


def lesson_text(lesson: Lesson, more: Mapping[str, Any] | None = None) -> str:
    """The text of a file that holds the lesson, and `more` keys. Default values are left out."""
    defaults = Lesson._field_defaults | {"visibility": None}
    fields = {key: value for key in LESSON_KEYS if (value := getattr(lesson, key)) != defaults[key]}
    if lesson.signature:
        fields["signature"] = lesson.signature._asdict()
    if lesson.confidence:
        fields["confidence"] = lesson.confidence / 100
    return render({**fields, **(more or {})}, lesson.body)


def record_text(brain: Brain, record: Record, beside: Container[str]) -> str:
    """The text of a record's file as a public repository commits it."""
    body = _Hidden(brain, beside).removed_from(record.body)
    supports = [name for name in map(brain.resolve, record.supports) if name and name in beside]
    return render(
        {key: getattr(record, key) for key in _RECORD_KEYS} | {"supports": supports}, body
    )


def left_out(
    brain: Brain, text: str, beside: Container[str], *, is_record: bool
) -> Iterator[tuple[int, str]]:
    """Each line with something that publishing takes out, and what that is. Raises Malformed."""
    document, hidden = frontmatter.parse(text), _Hidden(brain, beside)
    published = LESSON_KEYS.keys() - UNPUBLISHED_KEYS
    kept = {*_RECORD_KEYS, "quotes", "supports"} if is_record else {*published, *_COMMITTED_TOO}
    markup = "a comment, or a link to what is not public"
    for key, value in document.fields.items():
        lines = range(value.line, last_line(value) + 1)
        if key not in kept:
            yield from ((line, "a key that is not published") for line in lines if value.data)
        elif key in (*TEXTS, "triggers"):
            parts = value.data if isinstance(value.data, list) else [value]
            texts = (part.data for part in parts if isinstance(part.data, str))
            if any(hidden.removed_from(each) != each for each in texts):
                yield from ((line, markup) for line in lines)
    yield from ((line, "a comment") for line in _yaml_comments(text, document))
    shown, rows = set(hidden.removed_from(document.body).split("\n")), text.split("\n")
    gone = set(filter(str.strip, document.body.split("\n"))) - shown
    for number in range(len(document.head), len(rows)):
        if rows[number] in gone:
            yield number + 1, markup


def _yaml_comments(text: str, document: frontmatter.Document) -> Iterator[int]:
    """A `#` starts a comment if the frontmatter reads the same without the rest of that line."""
    for mark in re.finditer(r"(?<!\S)#(?=(.*\w.*))", "\n".join(document.head)):
        with contextlib.suppress(Malformed):
            without = frontmatter.parse(text[: mark.start()] + text[mark.end(1) :])
            is_setting = text.startswith(_EDITOR_SETTING, mark.start())
            if not is_setting and without.native() == document.native():
                yield text.count("\n", 0, mark.start()) + 1


class _Hidden:
    """The ids of the brain's files, and the former ids, that a reader does not get.

    A link in the text of an `included` brain names a lesson of that brain.
    """

    def __init__(self, brain: Brain, beside: Container[str], included: str = "") -> None:
        self.brain = brain
        self.beside = beside
        self.included = included

    def __contains__(self, name: object) -> bool:
        brain, name = self.brain, qualified(self.included, str(name))
        if present := brain.aliases.get(name):
            return present not in self.beside or name in brain.lesson(present).private_aliases
        return name not in self.beside and name in brain.once(_file_ids)

    def removed_from(self, text: str) -> str:
        return drop_links(without_comments(text), self)


def _file_ids(brain: Brain) -> set[str]:
    return {*map(path_id, (*brain.layout.lessons, *brain.layout.records)), *brain.lessons}
