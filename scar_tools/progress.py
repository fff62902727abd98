"""Progress and warnings: everything that a workflow itself may put on stderr."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar once the work has taken a moment and a person is watching."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, desc=label, total=total, delay=0.5, leave=False)
    return bar


def warn(message: str) -> None:
    print(f"scar: warning: {message}", file=sys.stderr)


def note(message: str) -> None:
    """A stage of long work. Unlike a bar, it reaches a log too."""
    print(f"scar: {message}", file=sys.stderr, flush=True)
