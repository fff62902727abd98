"""What a brief is about: records of one mistake, or lessons of one category."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.errors import Refusal

FEWEST_MEMBERS = 3


class Subject(NamedTuple):
    """Records of one scope or, for a meta lesson, member lessons of one scope."""

    scope: str
    records: tuple[Record, ...] = ()
    members: tuple[Lesson, ...] = ()

    @property
    def key(self) -> str:
        """A hash that changes when a record or member is added, removed or reworded."""
        parts = [(r.id, r.title, r.happened, r.cause, r.fix) for r in self.records]
        parts += [(m.id, m.title, m.mechanism, m.action, "") for m in self.members]
        text = "\0".join(text for part in sorted(parts) for text in part)
        return hashlib.sha256(text.encode()).hexdigest()[:12]


def named_subject(visible: VisibleRecords, references: Iterable[str]) -> Subject:
    """A subject of the named records, which must be complete and of one scope."""
    records = {record.id: record for record in map(visible.record, references)}
    for record in records.values():
        if not record.complete:
            raise Refusal(f"`{visible.handle(record)}` lacks what happened, its cause or its fix")
    scopes = {record.scope for record in records.values()}
    if len(scopes) > 1:
        raise Refusal("these records are of different scopes", "name those of one scope at a time")
    return Subject(scopes.pop(), tuple(records.values()))
