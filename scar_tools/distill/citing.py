"""Adding records to a lesson that covers them already."""

from typing import NamedTuple

from scar_tools.brain.audience import served
from scar_tools.brain.sight import Sight
from scar_tools.brain.writer import Writer
from scar_tools.distill.subjects import Subject
from scar_tools.errors import Refusal
from scar_tools.evidence.score import Evidence


class Cited(NamedTuple):
    id: str
    before: Evidence
    after: Evidence


def cite(sight: Sight, reference: str, subject: Subject) -> Cited:
    """A lesson with no scope may cite any record: it gains a count, and none of its words."""
    brain = sight.brain
    lesson = served(brain, reference)
    if brain.lessons[lesson.id].scope not in ("", subject.scope):
        raise Refusal(f"`{lesson.id}` is of another scope than these records; distil them instead")
    before = brain.evidence(lesson.id)
    Writer(brain).edit(lesson.path, extend={"records": [record.id for record in subject.records]})
    brain.reload()
    return Cited(lesson.id, before, brain.evidence(lesson.id))
