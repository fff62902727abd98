"""Tell built pages and JSON from other text, and cut them into parts to check alone."""

import re
from collections.abc import Iterator
from typing import Literal

Form = Literal["page", "json", "text"]

_JSON_PART = 8000
_REMEMBERED_BLOCKS = 50_000
_LONGEST_REMEMBERED = 4000


def form_of(text: str) -> Form:
    """Whether the text is a whole HTML or XML document, valid JSON, or neither."""
    if text[:200].lstrip().lower().startswith(("<!doctype html", "<html", "<?xml")):
        return "page"
    return "json" if text.startswith(("{", "[")) and _is_json(text) else "text"


def json_parts(text: str) -> Iterator[str]:
    """Parts cut after an object, where no name or secret goes on. Few need a second reading."""
    start = 0
    while (end := text.find("},", start + _JSON_PART)) >= 0:
        yield text[start : end + 2]
        start = end + 2
    yield text[start:]


class CleanBlocks:
    """Blocks of pages already found clean. The pages of a site repeat most of theirs."""

    def __init__(self) -> None:
        self._known: set[str] = set()

    def new_in(self, page: str) -> list[str]:
        """The page's other blocks, cut at closing tags that no name or secret runs across."""
        blocks = dict.fromkeys(re.split(r"</(?:div|li|p|title|script)>", page))
        return [block for block in blocks if block not in self._known]

    def add(self, blocks: list[str]) -> None:
        if len(self._known) > _REMEMBERED_BLOCKS:
            self._known.clear()
        self._known.update(block for block in blocks if len(block) < _LONGEST_REMEMBERED)


def _is_json(text: str) -> bool:
    import json

    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
