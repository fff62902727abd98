"""The format of an inbox file: one sighting of one item."""

from typing import Any, NamedTuple

from scar_tools.brain.evidence.votes import CHANNELS
from scar_tools.brain.formats.fields import open_document
from scar_tools.brain.formats.model import SIGHTING_KINDS
from scar_tools.brain.formats.paths import LOCAL_INBOX
from scar_tools.findings import WARNING, Finding
from scar_tools.text.dates import parse_time
from scar_tools.text.ids import path_id, scope_name, slug
from scar_tools.text.wording import squeezed

REPEATS = "repeats"  # how many later sightings this one stands for; their files are gone
DECISIONS = ("accept", "reject", "merge", "split", "detach")


class Sighting(NamedTuple):
    key: str
    path: str
    kind: str
    at: str
    via: str
    lesson: str
    scope: str
    text: str
    fields: dict[str, Any]  # all of the frontmatter, as text; a workflow may add keys of its own

    @property
    def local(self) -> bool:
        return self.path.startswith(LOCAL_INBOX)

    @property
    def title(self) -> str:
        """Its `title`, or else the first line of its text."""
        lines = (line.strip("#> \t") for line in self.text.split("\n") if line[:3] != "```")
        return squeezed(self.value("title") or next(filter(None, lines), ""))

    @property
    def times(self) -> int:
        repeats = self.value(REPEATS)
        return 1 + (int(repeats) if repeats.isdecimal() and len(repeats) < 16 else 0)

    @property
    def decision(self) -> str:
        return slug(self.value("decision")) if self.kind == "decision" else ""

    def value(self, key: str) -> str:
        """One further key's text; empty if it is absent, or is not text."""
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""


def _time(text: str) -> str:
    try:
        return parse_time(text)
    except ValueError:
        raise ValueError("must be a time such as 2026-02-14T09:30:05Z") from None


def read_sighting(path: str, data: bytes) -> tuple[Sighting, list[Finding]]:
    """Return the sighting in a file, and its findings. Raises Malformed."""
    document, fields = open_document(path, data)
    fields.require("kind", f"add one of {', '.join(SIGHTING_KINDS)}")
    fields.require("at", "add the time, such as 2026-02-14T09:30:05Z")
    sighting = Sighting(
        key=slug(path.split("/")[-2]),
        path=path,
        kind=fields.choice("kind", SIGHTING_KINDS),
        at=fields.typed("at", _time, "invalid-date") or "",
        via=fields.choice("via", CHANNELS, "cli"),
        lesson=path_id(fields.raw("lesson")),
        scope=scope_name(fields.raw("scope")),
        text=document.body.strip("\n"),
        fields=document.native(),
    )
    if sighting.kind == "decision":
        fields.require("decision", f"add one of {', '.join(DECISIONS)}", WARNING)
        if sighting.decision not in ("", *DECISIONS):  # a later release may know it
            problem = "is ignored"
            fix = f"`decision` is one of {', '.join(DECISIONS)}"
            fields.report("decision", "unknown-decision", problem, fix, severity=WARNING)
    return sighting, fields.findings
