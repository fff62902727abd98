"""What of a brain may be shown in the repository that Scar is being used from."""

import hashlib
from functools import cached_property

from scar_tools.access.leak_check import LeakCheck
from scar_tools.access.scope import withheld
from scar_tools.brain.brain import Brain
from scar_tools.errors import Refusal
from scar_tools.formats.model import LessonFacts, Record, RecordFacts
from scar_tools.text.ids import did_you_mean, path_id

_STAND_IN = "record-"


class VisibleRecords:
    """A snapshot. At home it holds everything; away, only what that scope may see."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.away = brain.project.away
        self._served: dict[str, frozenset[str]] = {}

    @cached_property
    def leaks(self) -> LeakCheck:
        return LeakCheck(self.brain)

    @cached_property
    def lessons(self) -> dict[str, LessonFacts]:
        hidden = withheld(self.brain)
        return {name: facts for name, facts in self.brain.lessons.items() if name not in hidden}

    @cached_property
    def records(self) -> dict[str, RecordFacts]:
        """Away from home, a record with no scope could be about any client."""
        scope = self.brain.project.scope
        return {
            name: facts
            for name, facts in self.brain.records.items()
            if not self.away or (scope and facts.scope == scope)
        }

    def uncited(self) -> list[RecordFacts]:
        cited = {name for facts in self.brain.lessons.values() for name in facts.records}
        return [facts for name, facts in self.records.items() if name not in cited]

    def served_in(self, scope: str) -> frozenset[str]:
        """The lessons that work on that scope's records may lean on, and name."""
        if scope not in self._served:
            names = {n for n, f in self.lessons.items() if f.public or f.scope in ("", scope)}
            if scope and not self.away:
                there = self.brain.project._replace(scope=scope, away=True)
                names -= withheld(Brain(there, cache=self.brain.cache))
            self._served[scope] = frozenset(names)
        return self._served[scope]

    def handle(self, record: Record) -> str:
        """What to call a record outside: its id, unless that could hold even part of a term."""
        private = self.leaks.scanner.scan(f"{record.id}\n\n{record.title}")
        return stand_in(record.id) if private else record.id

    def find_record(self, reference: str) -> str | None:
        """The id of a record that is named by id, path or handle."""
        name = path_id(reference.replace("\\", "/"))
        if name in self.records:
            return name
        return self._stand_ins.get(name) if name.startswith(_STAND_IN) else None

    def record(self, reference: str) -> Record:
        """Another scope's record is as unknown as one that does not exist."""
        if name := self.find_record(reference):
            return self.brain.record(name)
        for facts in () if self.away else self.brain.record_files.values():
            if facts.id == path_id(reference) and facts.problems:
                path, line, _, _, message = facts.problems[0]
                raise Refusal(f"{path}:{line}: {message}")
        hint = "" if self.away else did_you_mean(path_id(reference), self.records)
        raise Refusal(f"no record `{reference}`{hint}")

    def unreadable(self) -> list[str]:
        """A warning for each lesson or record file that had to be left out."""
        found = [(finding.path, finding.message) for finding in self.brain.unreadable()]
        files = self.brain.record_files.values()
        found += [(facts.path, facts.problems[0][4]) for facts in files if not facts.readable]
        if self.away and found:
            return ["some files cannot be read; `scar lint` in the brain's repository names them"]
        return [f"left out {self.leaks.scanner.mask_path(path)}: {why}" for path, why in found]

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        return {stand_in(name): name for name in self.records}


def stand_in(record_id: str) -> str:
    return _STAND_IN + hashlib.sha256(record_id.encode()).hexdigest()[:10]
