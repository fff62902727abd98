"""scar-cli's `.scars/`. Each file (its types are landmine, dead end and fence) becomes a lesson."""

import re

from scar_tools.brain.formats.details import with_details
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.markdown import frontmatter as headers
from scar_tools.capture.importers.markdown.frontmatter import Header, first, scalar
from scar_tools.capture.importers.markdown.incident import lesson_of
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.capture.importers.markdown.prose import date_in, stem, unslug
from scar_tools.text.outline import Outline
from scar_tools.text.signatures.model import Signature

_TYPES = ("landmine", "deadend", "fence")


def detect(text: str, path: str) -> bool:
    header = headers.split(text)[0]
    return _type(header) in _TYPES and bool(header.keys() & {"anchors", "evidence", "severity"})


def read(text: str, path: str) -> list[Found]:
    header, body = headers.split(text)
    status = first(header, "status").lower()
    if not header:
        return [Skip("", "no frontmatter, so not a scar")]
    if status == "template":
        return [Skip("", "a template")]
    name = re.sub(rf"^\d+-|\.({'|'.join(_TYPES)})$", "", stem(path), flags=re.IGNORECASE)
    outline = Outline(body)
    note = with_details(body, {key: header[key] for key in header if key != "title"})
    title = first(header, "title") or unslug(name)
    lesson = lesson_of(title, date_in(first(header, "created")), Parts(outline), note)
    paths = _paths(header)
    violation = first(header, "violation")
    lesson = lesson._replace(
        id=name,
        tags=unique([_type(header), *lesson.tags]),
        paths=paths,
        status="retired" if status == "archived" else "active",
        signature=Signature(kind="regex", pattern=violation, paths=paths) if violation else None,
    )
    return [Entry("", lesson)]


def _type(header: Header) -> str:
    return re.sub(r"[-_ ]", "", first(header, "type").lower())


def _paths(header: Header) -> tuple[str, ...]:
    """Return the path anchors as globs. Pattern anchors locate code, so they are not signatures."""
    anchors = (anchor.partition(":") for anchor in header.get("anchors", ()))
    paths = (scalar(value.strip()) for kind, _, value in anchors if kind.lower() == "path")
    return unique(f"{path}**" if path.endswith("/") else path for path in paths)
