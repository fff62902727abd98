"""Reading the keys that `model.py` declares, each by its type."""

from collections.abc import Collection, Mapping
from typing import Any, assert_never

from scar_tools.brain.formats.fields import Fields, parse_confidence
from scar_tools.brain.formats.model import VISIBILITIES, Key
from scar_tools.text.dates import parse_date
from scar_tools.text.ids import scope_name
from scar_tools.text.signatures.model import KINDS as SIGNATURE_KINDS
from scar_tools.text.signatures.model import Signature
from scar_tools.text.wording import squeezed


def read_keys(
    fields: Fields, keys: Mapping[str, Key], categories: Collection[str] = ()
) -> dict[str, Any]:
    """Return the value of each key that has one. Invalid values are reported in `fields`."""
    values = {name: _read(fields, name, key, categories) for name, key in keys.items()}
    return {name: value for name, value in values.items() if value}


def _read(fields: Fields, name: str, key: Key, categories: Collection[str]) -> object:
    match key.type:
        case "line":
            return squeezed(fields.text(name))
        case "text":
            return fields.text(name)
        case "raw":
            return fields.raw(name).strip()
        case "scope":
            return scope_name(fields.raw(name))
        case "list":
            return fields.items(name)
        case "ids":
            return fields.ids(name)
        case "date":
            return fields.typed(name, parse_date, "invalid-date")
        case "flag":
            return fields.flag(name)
        case "choice":
            return fields.choice(name, key.choices)
        case "category":
            return fields.choice(name, categories)
        case "visibility":
            return _visibility(fields)
        case "confidence":
            return fields.typed(name, parse_confidence, "invalid-confidence")
        case "signature":
            return _signature(fields)
    assert_never(key.type)


def _visibility(fields: Fields) -> str:
    """Return `public` only for that exact word: `public?` and `<public>` are private."""
    text = fields.raw("visibility").strip().lower()
    if text and text not in VISIBILITIES:
        fields.report("visibility", "invalid-visibility", "`visibility` must be public or private")
    return "public" if text == "public" else "private"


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
        fields.report("signature", "signature-invalid", "the check has no `pattern`", "add one")
    signature = Signature(
        kind=kind,
        pattern=pattern,
        language=inner.raw("language").strip().lower(),
        paths=inner.items("paths"),
        fires_on=inner.items("fires_on", code=True),
        passes_on=inner.items("passes_on", code=True),
    )
    return signature if kind and pattern else None
