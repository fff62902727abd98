"""scar-cli's `.scars/`. Each file (its types are landmine, dead end and fence) becomes a lesson."""

import re

from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.markdown.dates import date_in
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.frontmatter import Header, scalar
from scar_tools.capture.importers.markdown.incident import lesson_of
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.capture.importers.markdown.prose import unslug
from scar_tools.text.signatures.model import Signature

_TYPES = ("landmine", "deadend", "fence")


def detect(file: Document) -> bool:
    return _type(file) in _TYPES and bool(file.header.keys() & {"anchors", "evidence", "severity"})


def read(file: Document) -> list[Found]:
    status = file.first("status").lower()
    if not file.header:
        return [Skip("", "no frontmatter, so not a scar")]
    if status == "template":
        return [Skip("", "a template")]
    name = re.sub(rf"^\d+-|\.({'|'.join(_TYPES)})$", "", file.stem, flags=re.IGNORECASE)
    title, body = file.first("title") or unslug(name), file.with_header(file.body, "title")
    lesson = lesson_of(title, date_in(file.first("created")), Parts(file.outline), body)
    paths, violation = _paths(file.header), file.first("violation")
    lesson = lesson._replace(
        id=name,
        tags=unique([_type(file), *lesson.tags]),
        paths=paths,
        status="retired" if status == "archived" else "active",
        signature=Signature(kind="regex", pattern=violation, paths=paths) if violation else None,
    )
    return [Entry("", lesson)]


def _type(file: Document) -> str:
    return re.sub(r"[-_ ]", "", file.first("type").lower())


def _paths(header: Header) -> tuple[str, ...]:
    """Return the path anchors as globs. Pattern anchors locate code, so they are not signatures."""
    anchors = (anchor.partition(":") for anchor in header.get("anchors", ()))
    paths = (scalar(value.strip()) for kind, _, value in anchors if kind.lower() == "path")
    return unique(f"{path}**" if path.endswith("/") else path for path in paths)
