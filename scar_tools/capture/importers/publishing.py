"""Which lessons `import --public` must ask about: those that share details with records."""

from collections.abc import Collection, Mapping

from scar_tools.brain.access.shared_details import record_details
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.capture.importers.plan import ImportItem
from scar_tools.capture.importers.report import SharedDetail

# The kind and text of each detail that a person has agreed to publish; None after `--yes`.
Approved = Collection[tuple[str, str]] | None


def shared_details(
    brain: Brain, items: list[ImportItem], fixes: Mapping[ImportItem, Record]
) -> list[SharedDetail]:
    """What the lessons share with the brain's records and with those that are yet to be written."""
    lessons = [item for item in items if item.layer == "lesson"]
    coming = [one.model._replace(id=one.id) for one in items if isinstance(one.model, Record)]
    records = [_with_stored(brain, record) for record in (*coming, *fixes.values())]
    if not (lessons and (brain.records or records)):
        return []
    details, found = record_details(brain, records), list[SharedDetail]()
    for item in lessons:
        assert isinstance(item.model, Lesson)
        cited = [record.id for record in (item.cites, fixes.get(item), *item.records) if record]
        cited += brain.lessons[item.id].records if item.id in brain.lessons else ()
        shared = details.shared_with(item.model._replace(id=item.id), cited)
        found += (SharedDetail(item.id, *detail) for detail in shared)
    return found


def _with_stored(brain: Brain, record: Record) -> Record:
    """A record that was edited here is not updated, so both of its texts count."""
    stored = brain.record(record.id).body if record.id in brain.records else ""
    return record._replace(body=f"{record.body}\n\n{stored}")


def unapproved(details: list[SharedDetail], approved: Approved) -> set[str]:
    """The ids of the lessons with a detail that nobody has agreed to."""
    if approved is None:
        return set()
    return {row.id for row in details if (row.kind, row.text) not in approved}
