"""What a gate reports, and what `scar doctor` reports."""

from collections.abc import Iterable
from typing import NamedTuple

ERROR = "error"
WARNING = "warning"
# While this variable is set a gate refuses, and repeats its value: proof that a hook reached it.
PROBE = "SCAR_PROBE"


class Finding(NamedTuple):
    """One fault at one place. `code` is a stable `gate.name` slug; `message` ends with the fix."""

    path: str
    line: int
    code: str
    severity: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: {self.message} [{self.code}]"


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == ERROR]


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str  # what was seen
    fix: str = ""  # what to do about it; on a check that passed, advice
