"""JSON Schemas of the frontmatter, for editors. Lint accepts more spellings, and is the judge."""

from collections.abc import Sequence
from typing import Any

from scar_tools.formats import model
from scar_tools.settings.tables import CATEGORIES
from scar_tools.signatures.model import KINDS as SIGNATURE_KINDS

Schema = dict[str, Any]


def _text(description: str) -> Schema:
    return {"description": description, "type": ["string", "number"]}


def _list(description: str) -> Schema:
    items = {"type": ["string", "number"]}
    return {"description": description, "type": ["array", "string"], "items": items}


def _one_of(values: Sequence[str], description: str) -> Schema:
    return {"description": description, "enum": list(values)}


def _object(properties: Schema, *required: str) -> Schema:
    closed = {"required": list(required), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _document(title: str, properties: Schema, *required: str) -> Schema:
    dialect = "http://json-schema.org/draft-07/schema#"
    return {"$schema": dialect, "title": title, **_object(properties, *required)}


_SIGNATURE = {
    "kind": _one_of(SIGNATURE_KINDS, "What the pattern is matched against."),
    "pattern": _text("An RE2 expression, or an ast-grep pattern."),
    "language": _text("The language of an `ast` pattern."),
    "paths": _list("Globs of the files to look in."),
    "fires_on": _list("Examples that must match."),
    "passes_on": _list("Examples that must not."),
}
_SCOPE = _text("The client or project that it belongs to. Never published.")
_SOURCE = _text("Where an import came from. Never published.")
_IMPORTED = _text("What `scar import` needs to update it. Never published.")


def lesson_schema(categories: Sequence[str] = CATEGORIES) -> Schema:
    confidence = [
        {"enum": list(model.CONFIDENCE_LABELS)},
        {"type": "number", "minimum": 0.1, "maximum": 0.9},
        {"type": "string", "pattern": r"^(0?[.,]\d+|\d+ ?%)$"},
    ]
    properties = {
        "title": _text("The claim, in one line."),
        "visibility": _one_of(model.VISIBILITIES, "Only `public` is ever published."),
        "mechanism": _text("Why the failure happens."),
        "action": _text("What to do instead."),
        "triggers": _list("Two or more tasks that should bring it to mind."),
        "records": _list("The ids of the records that it rests on. Never published."),
        "confidence": {"description": "Capped at what is earned.", "anyOf": confidence},
        "category": _one_of(categories, "The kind of mistake."),
        "signature": {
            "description": "A check that recognises the mistake. Bare text is an unproven regex.",
            "anyOf": [{"type": "string"}, _object(_SIGNATURE, "pattern")],
        },
        "tags": _list("Subjects, for search and the site."),
        "tools": _list("Tools whose mention in a task favours it."),
        "task_types": _list("Kinds of task that favour it."),
        "paths": _list("Globs of the files that it bears on."),
        "related": _list("The ids of related lessons."),
        "aliases": _list("Former ids, which outcomes, waivers and links still reach."),
        "created": _text("The day that it was written, as YYYY-MM-DD."),
        "always": {"description": "It bears on every task.", "type": "boolean"},
        "scope": _SCOPE,
        "status": _one_of(model.STATUSES, "A retired lesson is not recalled or enforced."),
        "kind": _one_of(model.KINDS, "A meta lesson sums up `members`; a strength goes well."),
        "members": _list("The ids of the lessons that a meta lesson sums up."),
        "origin": _one_of(model.ORIGINS, "A distilled lesson, the default, must cite a record."),
        "source": _SOURCE,
        "imported": _IMPORTED,
        "override": _text("Why a rule is in force before it is eligible. Never published."),
    }
    return _document("Scar lesson or rule", properties, "title", "visibility")


def record_schema() -> Schema:
    properties = {
        "title": _text("What went wrong, in one line."),
        "date": _text("The day that it happened, as YYYY-MM-DD."),
        "trigger": _one_of(model.RECORD_TRIGGERS, "What brought it to light."),
        "incident": _text("Records that share an incident count once."),
        "private_terms": _list("Names that join the denylist."),
        "scope": _SCOPE,
        "source": _SOURCE,
        "imported": _IMPORTED,
        "quotes": _list("The ids of public lessons whose words it repeats."),
    }
    return _document("Scar record", properties, "title")
