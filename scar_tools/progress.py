"""Progress and warnings: all that code outside cli/ may print, on stderr."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a progress bar after half a second if stderr is a terminal."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would keep `cores` from forking
    bar: Iterable[T] = tqdm(items, desc=label, total=total, delay=0.5, leave=False)
    return bar


def warn(message: str) -> None:
    print(f"scar: warning: {message}", file=sys.stderr)


def note(message: str) -> None:
    """Announce a stage of long work, whether or not stderr is a terminal."""
    print(f"scar: {message}", file=sys.stderr, flush=True)
