"""A signature, as a lesson declares it."""

from typing import NamedTuple

KINDS = ("regex", "ast", "command")


class Signature(NamedTuple):
    kind: str
    pattern: str
    language: str = ""
    paths: tuple[str, ...] = ()
    fires_on: tuple[str, ...] = ()
    passes_on: tuple[str, ...] = ()


class BadPattern(ValueError):
    """A signature cannot be run. The message says why, and how to fix it."""
