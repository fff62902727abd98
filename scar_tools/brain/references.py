"""Whether the ids that a lesson names exist."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.formats.model import LessonFacts

if TYPE_CHECKING:
    from scar_tools.brain.brain import Brain


def reference_problems(brain: "Brain", lesson: LessonFacts) -> Iterator[Finding]:
    def problem(key: str, code: str, message: str, severity: str = ERROR) -> Finding:
        return Finding(lesson.path, lesson.line(key), f"lint.{code}", severity, message)

    for place, name in enumerate(lesson.records, 1):
        if name not in brain.records:
            # A record's id is made from its private title, so the message counts instead.
            message = f"item {place} of `records` is no readable record; restore it, or remove it"
            yield problem("records", "unknown-record", message)
    for name in lesson.members:
        if brain.resolve(name) in (None, lesson.id):
            message = f"the member `{name}` is not another lesson; correct it, or remove it"
            yield problem("members", "unknown-member", message)
    for name in lesson.related:
        if name != lesson.id and not brain.resolve(name):
            message = f"the related lesson `{name}` does not exist; correct it, or remove it"
            yield problem("related", "unknown-related", message, WARNING)
    for name in lesson.aliases:
        other = brain.lessons.get(name) or brain.lessons.get(brain.aliases.get(name, ""))
        if other and other.id != lesson.id:
            message = f"the alias `{name}` belongs to another lesson; remove it"
            yield problem("aliases", "alias-taken", message)
