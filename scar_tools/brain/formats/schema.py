"""JSON Schemas of the frontmatter, for editors. `scar lint` accepts more spellings than these."""

from collections.abc import Mapping, Sequence
from typing import Any

from scar_tools.brain.formats.model import CONFIDENCE_LABELS, LESSON_KEYS, RECORD_KEYS, Key
from scar_tools.brain.settings.tables import CATEGORIES
from scar_tools.text.signatures.model import KINDS as SIGNATURE_KINDS

Schema = dict[str, Any]
_TEXT = {"type": ["string", "number"]}
_CONFIDENCE = [
    {"enum": list(CONFIDENCE_LABELS)},
    {"type": "number", "minimum": 0.1, "maximum": 0.9},
    {"type": "string", "pattern": r"^(0?[.,]\d+|\d+ ?%)$"},
]
_SIGNATURE_KEYS = {
    "kind": Key("choice", "What the pattern is matched against.", SIGNATURE_KINDS),
    "pattern": Key("text", "An RE2 expression, or an ast-grep pattern."),
    "language": Key("text", "The language of an `ast` pattern."),
    "paths": Key("list", "Globs of the files to look in."),
    "fires_on": Key("list", "Examples that must match."),
    "passes_on": Key("list", "Examples that must not."),
}


def lesson_schema(categories: Sequence[str] = CATEGORIES) -> Schema:
    keys = LESSON_KEYS | {"category": LESSON_KEYS["category"]._replace(choices=tuple(categories))}
    return _document("Scar lesson or rule", keys, "title", "visibility")


def record_schema() -> Schema:
    return _document("Scar record", RECORD_KEYS, "title")


def _document(title: str, keys: Mapping[str, Key], *required: str) -> Schema:
    dialect = "http://json-schema.org/draft-07/schema#"
    return {"$schema": dialect, "title": title, **_object(keys, *required)}


def _object(keys: Mapping[str, Key], *required: str) -> Schema:
    properties = {
        name: {"description": _describe(key), **_value(key)} for name, key in keys.items()
    }
    closed = {"required": list(required), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _describe(key: Key) -> str:
    return key.description if key.published else f"{key.description} Never published."


def _value(key: Key) -> Schema:
    if key.choices:
        return {"enum": list(key.choices)}
    if key.is_list:
        return {"type": ["array", "string"], "items": _TEXT}
    if key.type == "flag":
        return {"type": "boolean"}
    if key.type == "confidence":
        return {"anyOf": _CONFIDENCE}
    if key.type == "signature":
        return {"anyOf": [{"type": "string"}, _object(_SIGNATURE_KEYS, "pattern")]}
    return _TEXT
