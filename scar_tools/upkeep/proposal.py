"""What upkeep suggests."""

from collections.abc import Callable
from typing import NamedTuple

from scar_tools.writing.writer import Writer


class Proposal(NamedTuple):
    """With a `change`, `remedy` says what `--apply` does. Without, it is for a person to do."""

    lessons: tuple[str, ...]
    reason: str
    remedy: str
    change: Callable[[Writer], object] | None = None
