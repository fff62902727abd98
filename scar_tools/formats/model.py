"""What a brain holds. Paths are POSIX and relative to the root; dates are `YYYY-MM-DD` or empty."""

from typing import NamedTuple

from scar_tools.signatures.model import Signature

RECORD_TRIGGERS = ("test", "user", "api", "error", "deployment", "migration", "self", "manual")
SIGHTING_KINDS = ("observation", "hypothesis", "feedback", "refusal", "quarantine", "decision")
CONFIDENCE_LABELS = {"low": 30, "medium": 50, "high": 70}
VISIBILITIES = ("public", "private")
STATUSES = ("active", "retired")
KINDS = ("lesson", "meta", "strength")
ORIGINS = ("distilled", "manual", "imported")
UNPUBLISHED_KEYS = ("records", "source", "scope", "override", "imported")
Problem = tuple[str, int, str, str, str]  # a Finding as a plain tuple, which the cache can hold


class Record(NamedTuple):
    """A private incident."""

    id: str
    path: str
    title: str = ""
    date: str = ""
    trigger: str = ""
    incident: str = ""
    private_terms: tuple[str, ...] = ()
    scope: str = ""
    source: str = ""
    imported: str = ""
    quotes: tuple[str, ...] = ()
    happened: str = ""
    cause: str = ""
    fix: str = ""
    body: str = ""

    @property
    def complete(self) -> bool:
        """Only a record with all three sections counts as evidence."""
        return bool(self.happened and self.cause and self.fix)


class Lesson(NamedTuple):
    """A distilled claim. A rule is a lesson that lives in the rules folder."""

    id: str
    path: str
    is_rule: bool = False
    title: str = ""
    visibility: str = "private"
    mechanism: str = ""
    action: str = ""
    triggers: tuple[str, ...] = ()
    records: tuple[str, ...] = ()
    confidence: int | None = None  # as declared, in hundredths; only the cap reads it
    category: str = ""
    signature: Signature | None = None
    tags: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    task_types: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    created: str = ""
    always: bool = False
    scope: str = ""
    status: str = "active"
    kind: str = "lesson"
    members: tuple[str, ...] = ()
    origin: str = "distilled"
    source: str = ""
    imported: str = ""
    override: str = ""
    body: str = ""

    @property
    def public(self) -> bool:
        return self.visibility == "public"


class LessonFacts(NamedTuple):
    id: str
    path: str
    is_rule: bool = False
    readable: bool = False
    public: bool = False
    kind: str = "lesson"
    origin: str = ""
    status: str = ""
    scope: str = ""
    declared: int | None = None
    has_signature: bool = False
    proven: bool = False
    overridden: bool = False
    records: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    lines: tuple[tuple[str, int], ...] = ()
    problems: tuple[Problem, ...] = ()

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)


class RecordFacts(NamedTuple):
    id: str
    path: str
    readable: bool = False
    complete: bool = False
    date: str = ""
    scope: str = ""
    private_terms: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    lines: tuple[tuple[str, int], ...] = ()
    problems: tuple[Problem, ...] = ()

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)
