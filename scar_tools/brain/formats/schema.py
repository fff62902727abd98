"""JSON Schemas of the frontmatter, for editors. `scar lint` accepts more spellings than these."""

from collections.abc import Mapping, Sequence
from typing import Any

from scar_tools.brain.formats.model import CONFIDENCE_LABELS, LESSON_KEYS, RECORD_KEYS, Key
from scar_tools.brain.settings.tables import CATEGORIES
from scar_tools.text.signatures import rule_language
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
_RULE_KEYS = {
    "rule": "An ast-grep rule, in place of `pattern`.",
    "constraints": "For a metavariable's name, a rule that its node must match.",
    "utils": "Named rules, for `matches`.",
    "transform": "New metavariables for the `fix`, made from those that matched.",
    "rewriters": "Rules with fixes, for a `rewrite` in `transform`.",
    "fix": "What `scar scan --fix` writes in place of a match.",
}
_SCALARS: dict[Any, Schema] = {int: {"type": "integer"}, bool: {"type": "boolean"}}


def lesson_schema(categories: Sequence[str] = CATEGORIES) -> Schema:
    keys = LESSON_KEYS | {"category": LESSON_KEYS["category"]._replace(choices=tuple(categories))}
    shapes = {name: _shape(shape) for name, shape in rule_language.SHAPES.items()}
    return _document("Scar lesson or rule", keys, "title", "visibility") | {"definitions": shapes}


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
        return {"anyOf": [{"type": "string"}, _signature()]}
    return _TEXT


def _signature() -> Schema:
    schema = _object(_SIGNATURE_KEYS)
    for key, shape in rule_language.KEYS.items():
        schema["properties"][key] = {"description": _RULE_KEYS[key], "allOf": [_defined(shape)]}
    return schema | {"oneOf": [{"required": ["pattern"]}, {"required": ["rule"]}]}


def _defined(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _shape(shape: rule_language.Shape) -> Schema:
    forms: list[Schema] = []
    if shape.scalar:
        forms.append(
            {"enum": [*shape.choices]} if shape.choices else _SCALARS.get(shape.scalar, _TEXT)
        )
    if shape.keys:
        properties = {key: _defined(name) for key, name in shape.keys.items()}
        closed = {"required": list(shape.required), "additionalProperties": False}
        forms.append({"type": "object", "properties": properties, **closed})
    if shape.named:
        forms.append({"type": "object", "additionalProperties": _defined(shape.named)})
    if shape.listed:
        forms.append({"type": "array", "items": _defined(shape.listed)})
    return forms[0] if len(forms) == 1 else {"anyOf": forms}
