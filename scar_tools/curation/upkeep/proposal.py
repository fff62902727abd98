"""What upkeep suggests."""

from collections.abc import Callable
from typing import NamedTuple

from scar_tools.brain.writing.writer import Writer


class Proposal(NamedTuple):
    """A suggested repair. `--apply` runs `change`; with none, a person follows `remedy`."""

    lessons: tuple[str, ...]
    reason: str
    remedy: str
    change: Callable[[Writer], object] | None = None
