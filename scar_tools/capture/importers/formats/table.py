"""The formats that `scar import` reads. A new one is a module and a row of this table."""

import re
from collections.abc import Callable
from typing import NamedTuple

from scar_tools.capture.importers.entry import Found
from scar_tools.capture.importers.formats import (
    decisions,
    jsonl,
    learnings,
    lessons_md,
    mulch,
    postmortems,
    scar_cli,
    scar_registry,
    solutions,
)
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.source_files import JSON_LINES
from scar_tools.capture.importers.syntaxes import SUFFIXES

MARKDOWN = SUFFIXES
PROSE = (*MARKDOWN, ".txt", "")


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    folder: str  # a regular expression for the name of the folder that it usually lives in
    detect: Callable[[Document], bool]
    read: Callable[[Document], list[Found]]
    whole: bool = False  # a file is one entry

    def home(self, path: str) -> str:
        """The part of `path` that ends in this format's usual folder, if any."""
        match = self.folder and re.match(rf"(?:.*/)?(?:{self.folder})/", path, re.IGNORECASE)
        return match[0] if match else ""


# The first that recognises a file reads it, so the stricter ones come first.
FORMATS = (
    Format("jsonl", JSON_LINES, "", jsonl.detect, jsonl.read),
    Format("mulch", JSON_LINES, r"\.mulch/expertise", mulch.detect, mulch.read),
    Format("scars", MARKDOWN, r"\.scars", scar_cli.detect, scar_cli.read, whole=True),
    Format("solutions", MARKDOWN, "solutions", solutions.detect, solutions.read, whole=True),
    Format("learnings", MARKDOWN, r"\.learnings", learnings.detect, learnings.read),
    Format("scar-registry", MARKDOWN, "scars", scar_registry.detect, scar_registry.read),
    Format(
        "postmortems",
        PROSE,
        r"[^/]*post[-_]?mortems?|incidente?s|incident[-_]reports|rcas?",
        postmortems.detect,
        postmortems.read,
        whole=True,
    ),
    Format("lessons-md", PROSE, "lessons", lessons_md.detect, lessons_md.read),
    Format("decisions", MARKDOWN, decisions.FOLDER, decisions.detect, decisions.read, whole=True),
)
BY_NAME = {format.name: format for format in FORMATS}
