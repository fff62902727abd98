"""One answer of `scar doctor`."""

from typing import NamedTuple


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str  # what was seen
    fix: str = ""  # what to do about it; on a check that passed, advice
