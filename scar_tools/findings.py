"""What a gate reports, and what `scar doctor` reports."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple

from scar_tools.errors import join_message

ERROR = "error"
WARNING = "warning"
# While this variable is set a gate refuses, and repeats its value: proof that a hook reached it.
PROBE = "SCAR_PROBE"


class Finding(NamedTuple):
    """One fault at one place. Code reads the fields; `message` is only for printing."""

    path: str
    line: int
    code: str  # a stable `gate.name` slug
    severity: str
    problem: str  # what is wrong
    fix: str = ""  # what to do about it
    hint: str = ""  # a guess at what was meant; it may name a lesson of any scope
    notes: tuple[str, ...] = ()  # circumstances, each printed in parentheses

    @property
    def message(self) -> str:
        notes = "".join(f" ({note})" for note in self.notes)
        return join_message(self.problem, self.fix, self.hint) + notes

    def with_note(self, note: str) -> "Finding":
        return self._replace(notes=(*self.notes, note))

    def with_text(self, change: Callable[[str], str]) -> "Finding":
        """A copy in which `change` has been applied to each part of the message."""
        problem, fix, hint, *notes = (
            part and change(part) for part in (self.problem, self.fix, self.hint, *self.notes)
        )
        return self._replace(problem=problem, fix=fix, hint=hint, notes=tuple(notes))

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("path", "line", "code", "severity", "message")}

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: {self.message} [{self.code}]"


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == ERROR]


class CheckState(Enum):
    PASSED = auto()
    FAILED = auto()
    UNPROVEN = auto()  # nothing was found wrong, but the trial could not be run


class Check(NamedTuple):
    """One line of `scar doctor`."""

    name: str
    state: CheckState
    detail: str  # what was seen
    fix: str = ""  # what to do about it; on a check that passed, advice

    @property
    def ok(self) -> bool:
        return self.state is CheckState.PASSED

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "ok": self.ok, "detail": self.detail, "fix": self.fix}
