"""One answer of `scar doctor`."""

from typing import NamedTuple

# While this variable is set a gate refuses, and repeats its value: proof that a hook reached it.
PROBE = "SCAR_PROBE"


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str  # what was seen
    fix: str = ""  # what to do about it; on a check that passed, advice
