"""The format of a lesson or rule."""

from collections.abc import Collection
from typing import NamedTuple

from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.formats.fields import Fields, open_document, parse_confidence
from scar_tools.formats.model import KINDS, ORIGINS, STATUSES, VISIBILITIES, Lesson
from scar_tools.signatures.model import KINDS as SIGNATURE_KINDS
from scar_tools.signatures.model import Signature
from scar_tools.text.dates import parse_date
from scar_tools.text.ids import path_id, scope_name

KEYS = tuple(key for key in Lesson._fields if key not in ("id", "path", "is_rule", "body"))


class ReadLesson(NamedTuple):
    lesson: Lesson
    proven: bool
    lines: dict[str, int]  # of each key
    findings: list[Finding]


def read_lesson(path: str, data: bytes, is_rule: bool, categories: Collection[str]) -> ReadLesson:
    """A lesson with all that can be said of it from its own file. Raises Malformed."""
    document, fields = open_document(path, data)
    fields.only(KEYS)
    lesson = Lesson(
        id=path_id(path),
        path=path,
        is_rule=is_rule,
        title=" ".join(fields.text("title").split()),
        visibility=_visibility(fields),
        mechanism=fields.text("mechanism"),
        action=fields.text("action"),
        triggers=fields.items("triggers"),
        records=fields.ids("records"),
        confidence=fields.typed("confidence", parse_confidence, "invalid-confidence"),
        category=fields.choice("category", categories),
        signature=_signature(fields),
        tags=fields.items("tags"),
        tools=fields.items("tools"),
        task_types=fields.items("task_types"),
        paths=fields.items("paths"),
        related=fields.ids("related"),
        aliases=fields.ids("aliases"),
        created=fields.typed("created", parse_date, "invalid-date") or "",
        always=fields.flag("always"),
        scope=scope_name(fields.raw("scope")),
        status=fields.choice("status", STATUSES, "active"),
        kind=fields.choice("kind", KINDS, "lesson"),
        members=fields.ids("members"),
        origin=fields.choice("origin", ORIGINS, "distilled"),
        source=fields.raw("source").strip(),
        imported=fields.raw("imported").strip(),
        override=fields.text("override"),
        body=document.body.strip("\n"),
    )
    _check_complete(lesson, fields)
    proven = _check_signature(lesson, fields)
    lines = {key: value.line for key, value in document.fields.items()}
    return ReadLesson(lesson, proven, lines, fields.findings)


def _visibility(fields: Fields) -> str:
    """Only the very word publishes: `public?` and `<public>` do not."""
    text = fields.raw("visibility").strip().lower()
    if text and text not in VISIBILITIES:
        fields.report("visibility", "invalid-visibility", "`visibility` must be public or private")
    return "public" if text == "public" else "private"


def _check_complete(lesson: Lesson, fields: Fields) -> None:
    lenient = WARNING if lesson.origin == "imported" else ERROR
    fields.require("title", "state the claim in one line")
    fields.require("visibility", "add `visibility: private` or `visibility: public`")
    fields.require("action", "say what to do instead", lenient)
    if len({trigger.casefold() for trigger in lesson.triggers}) < 2:
        message = "needs two or more `triggers`; list the tasks that should bring it to mind"
        fields.report("triggers", "few-triggers", message, lenient)
    if lesson.origin == "distilled" and lesson.kind != "strength":
        fields.require("mechanism", "say why the failure happens")
    if lesson.origin == "distilled" and lesson.kind == "lesson":
        fields.require("records", "cite the records behind it, or add `origin: manual`")
    if lesson.kind == "meta":
        fields.require("members", "list the lessons that this meta lesson sums up")
    elif lesson.members:
        message = "`members` counts only with `kind: meta`; add that, or remove it"
        fields.report("members", "unused-key", message, WARNING)
    if lesson.override and not lesson.is_rule:
        fields.report("override", "unused-key", "`override` is for rules; remove it", WARNING)


def _signature(fields: Fields) -> Signature | None:
    if not fields.given("signature"):
        return None
    values = fields.values["signature"].data
    if not isinstance(values, dict):
        return Signature("regex", pattern) if (pattern := fields.text("signature")) else None
    inner = Fields(fields.path, values, fields.head, fields.findings)
    inner.only(Signature._fields)
    pattern = inner.text("pattern") and inner.raw("pattern").rstrip("\n")
    kind = inner.choice("kind", SIGNATURE_KINDS, "" if inner.given("kind") else "regex")
    if not pattern:
        fields.report("signature", "signature-invalid", "the signature has no `pattern`; add one")
    signature = Signature(
        kind=kind,
        pattern=pattern,
        language=inner.raw("language").strip().lower(),
        paths=inner.items("paths"),
        fires_on=inner.items("fires_on", code=True),
        passes_on=inner.items("passes_on", code=True),
    )
    return signature if kind and pattern else None


def _check_signature(lesson: Lesson, fields: Fields) -> bool:
    if lesson.signature is None:
        return False
    from scar_tools.signatures.proof import prove

    proof = prove(lesson.signature)
    for code, message in proof.problems:
        fields.report("signature", code.removeprefix("lint."), message)
    if lesson.is_rule and not proof.proven and not proof.problems:
        message = "a rule's signature must be proven; give it `fires_on` and `passes_on` examples"
        fields.report("signature", "signature-unproven", message)
    return proof.proven
