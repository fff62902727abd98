"""Which records may be shown."""

from functools import cached_property
from typing import TYPE_CHECKING

from scar_tools.brain.access.scope import Audience, only_one, stand_in
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.facts import RecordFacts
from scar_tools.brain.formats.model import Record
from scar_tools.errors import Refusal
from scar_tools.findings import Finding
from scar_tools.text.ids import path_id, suggestion, with_prefix

if TYPE_CHECKING:
    from scar_tools.brain.access.leak_check import LeakCheck

_HASHED = "record-"


class VisibleRecords:
    """The records that an audience may see, and names for them that are safe to print."""

    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.brain = audience.brain
        self._served: dict[str, frozenset[str]] = {}

    @cached_property
    def leaks(self) -> "LeakCheck":
        from scar_tools.brain.access.leak_check import LeakCheck

        return LeakCheck(self.brain)

    @cached_property
    def records(self) -> dict[str, RecordFacts]:
        owns = self.audience.owns
        return {name: facts for name, facts in self.brain.records.items() if owns(facts.scope)}

    def uncited(self) -> list[RecordFacts]:
        brain = self.brain  # cached, so that the start of a session need not load every lesson
        cited = brain.derived("cited", lambda: _cited(brain))
        return [facts for name, facts in self.records.items() if name not in cited]

    def served_in(self, scope: str) -> frozenset[str]:
        """The ids of the lessons that a brief or a draft for that scope may name.

        An included one cannot cite a record here, so it takes no draft's place.
        """
        if scope not in self._served:
            own = (facts for facts in self.audience.lessons.values() if not facts.included)
            names = {facts.id for facts in own if facts.public or facts.scope in ("", scope)}
            if scope and not self.audience.restricted:
                names -= self.audience.in_scope(scope).withheld
            self._served[scope] = frozenset(names)
        return self._served[scope]

    def handle(self, record: Record) -> str:
        """The record's id, or a hash of it if the id or the title holds anything private."""
        private = self.leaks.scanner.scan(f"{record.id}\n\n{record.title}")
        return stand_in(record.id, "record") if private else record.id

    def find_record(self, reference: str) -> str | None:
        """The id of a record that is named by id, path or handle."""
        name = path_id(reference.replace("\\", "/"))
        if name in self.records:
            return name
        return self._by_hashed_id.get(name) if name.startswith(_HASHED) else None

    def record(self, reference: str) -> Record:
        """A visible record, by its id or a prefix of it. Another scope's does not exist here."""
        if name := self.find_record(reference):
            return self.brain.record(name)
        for facts in () if self.audience.restricted else self.brain.record_files.values():
            if facts.id == path_id(reference) and facts.problems:
                first = Finding(*facts.problems[0])
                raise Refusal(f"{first.path}:{first.line}: {first.message}")
        if handle := only_one(reference, self.starting_with(reference)):
            return self.record(handle)
        hint = "" if self.audience.restricted else suggestion(path_id(reference), self.records)
        raise Refusal(f"no record `{reference}`", hint=hint)

    def starting_with(self, prefix: str) -> list[str]:
        """The handles of the records whose id or handle has this prefix."""
        names = with_prefix(prefix, self.records)
        if prefix.startswith(_HASHED):
            names += map(self._by_hashed_id.__getitem__, with_prefix(prefix, self._by_hashed_id))
        return [self.handle(self.brain.record(name)) for name in dict.fromkeys(names)]

    def unreadable(self) -> list[str]:
        """A warning for each lesson or record file that had to be left out."""
        broken = (facts for facts in self.brain.record_files.values() if not facts.readable)
        found = self.brain.unreadable() + [Finding(*facts.problems[0]) for facts in broken]
        if self.audience.restricted and found:
            return ["some files cannot be read; `scar lint` in the brain's repository names them"]
        return [f"left out {self.leaks.scanner.mask_path(f.path)}: {f.message}" for f in found]

    @cached_property
    def _by_hashed_id(self) -> dict[str, str]:
        return {stand_in(name, "record"): name for name in self.records}


def _cited(brain: Brain) -> set[str]:
    naming = {name for name, f in brain.records.items() if any(map(brain.resolve, f.supports))}
    return naming.union(*(facts.records for facts in brain.lessons.values()))
