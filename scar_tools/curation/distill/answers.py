"""Having a model answer each brief, for `scar distill --with`."""

from collections.abc import Iterator, Sequence

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.curation.distill.briefs import IMPROVEMENT, Brief
from scar_tools.curation.distill.gate import DraftVerdict, submit
from scar_tools.curation.distill.improvement import Approver, Improvement
from scar_tools.curation.distill.model_command import ModelCommand
from scar_tools.curation.distill.new_lesson import NewLesson
from scar_tools.curation.distill.subjects import Subject
from scar_tools.errors import ScarError
from scar_tools.progress import note
from scar_tools.text.wording import plural


def answer_briefs(
    visible: VisibleRecords,
    model: ModelCommand,
    briefs: Sequence[Brief],
    approve: Approver | None = None,
) -> Iterator[DraftVerdict]:
    """Submit the model's reply to each brief, and yield the verdict as soon as it is known."""
    brain, submitted = visible.brain, 0
    for number, brief in enumerate(briefs, 1):
        if submitted and _is_cited(visible, brief.subject):
            continue
        note(f"asking about brief {number} of {len(briefs)}")
        try:
            reply = model.ask(brief.text)
        except ScarError as error:
            kept = f"{plural(submitted, 'earlier answer')} kept; " if submitted else ""
            error.add_note(f"{kept}nothing was recorded for this brief")
            raise
        brain.reload()  # a model takes long enough for people to have edited the brain
        if brief.kind != IMPROVEMENT:
            yield submit(reply, NewLesson(brain, brief.subject))
        elif brain.resolve(name := brief.subject.members[0].id):
            yield submit(reply, Improvement(brain, name, approve, brief.subject.members[0]))
        submitted += 1


def _is_cited(visible: VisibleRecords, subject: Subject) -> bool:
    """Whether lessons now cite all the subject's records, as an earlier draft's may."""
    uncited = {facts.id for facts in visible.uncited()}
    return bool(subject.records) and uncited.isdisjoint(record.id for record in subject.records)
