"""From a file's bytes to its frontmatter and body."""

import re

from scar_tools.brain import frontmatter
from scar_tools.brain.fields import Fields
from scar_tools.brain.frontmatter import Document
from scar_tools.brain.trees import Malformed
from scar_tools.findings import ERROR, Finding
from scar_tools.text.decode import Undecodable, decode
from scar_tools.text.markdown import code_lines


def text_of(data: bytes) -> str:
    try:
        return decode(data)
    except Undecodable as error:
        raise Malformed("undecodable", error.line, str(error)) from None


def as_finding(path: str, error: Malformed) -> Finding:
    return Finding(path, error.line, f"lint.{error.code}", ERROR, str(error))


def open_document(path: str, data: bytes) -> tuple[Document, Fields]:
    """The file's parts, and a reader for its keys. Raises Malformed."""
    text = text_of(data)
    try:
        document = frontmatter.parse(text)
    except Malformed:
        refuse_conflicts(text)  # the likelier cause, and the clearer one
        raise
    refuse_conflicts(document.body, len(document.head) + 1)
    return document, Fields(path, document.fields, document.head, [])


def refuse_conflicts(text: str, lines_before: int = 0) -> None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    code = code_lines(text)
    for number, line in enumerate(text.split("\n")):
        if number not in code and re.match(r"(<{7}|>{7})( |$)", line):
            message = "holds a conflict marker; finish the merge"
            raise Malformed("conflict-marker", lines_before + number + 1, message)
