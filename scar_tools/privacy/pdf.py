"""Extracting a PDF's text: its pages, properties, notes, links and forms, and attached files."""

import io
import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdf import PdfReader
from pypdf.generic import DictionaryObject, IndirectObject, StreamObject, TextStringObject

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file
_MOST_REVISIONS = 10


class Pdf(NamedTuple):
    texts: list[str]
    files: list[bytes]  # attachments and XML metadata
    has_pictures: bool  # or a page with no text, whose letters may be drawn as shapes


def read_pdf(data: bytes) -> Pdf | None:
    """The content of a PDF and its earlier saves, or None if it is damaged or needs a password."""
    if pdf := _revision(data):
        ends = [mark.end() for mark in re.finditer(rb"%%EOF\s*", data) if mark.end() < len(data)]
        for earlier in filter(None, (_revision(data[:end]) for end in ends[:_MOST_REVISIONS])):
            pdf.texts.extend(text for text in earlier.texts if text not in pdf.texts)
    return pdf


def _revision(data: bytes) -> Pdf | None:
    try:
        return _content(PdfReader(io.BytesIO(data)))
    except Exception:  # pypdf raises built-in errors of many kinds on a damaged file
        return None


def _content(reader: PdfReader) -> Pdf:
    pages = [page.extract_text() for page in reader.pages]
    strings, files, has_pictures = [], [], not all(map(str.strip, pages))
    for key, value in _values(reader.trailer):
        if isinstance(value, TextStringObject):
            strings.append(str(value))
        elif isinstance(value, StreamObject):
            has_pictures |= value.get("/Subtype") == "/Image"
            if key in ("/Metadata", "/F", "/UF", "/JS", "/XFA", "/RC", "/V"):
                files.append(value.get_data())
    return Pdf(["\n".join(pages), "\n\n".join(strings)], files, has_pictures)


def _values(trailer: DictionaryObject) -> Iterator[tuple[str, Any]]:
    """Each object that the document refers to, with the key that it is under."""
    waiting: list[tuple[str, Any]] = [("", trailer)]
    seen = set()
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, IndirectObject):
            if value.idnum not in seen:
                seen.add(value.idnum)
                waiting.append((key, value.get_object()))
            continue
        yield key, value
        if isinstance(value, dict):
            waiting += (item for item in value.items() if item[0] not in ("/ID", "/Encrypt"))
        elif isinstance(value, list):
            waiting += ((key, item) for item in value)
