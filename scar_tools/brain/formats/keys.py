"""Reading the keys that `model.py` declares, each by its type."""

import contextlib
from collections.abc import Collection, Mapping
from typing import Any, assert_never, cast

from scar_tools.brain.formats.fields import Fields, parse_confidence
from scar_tools.brain.formats.frontmatter import Value
from scar_tools.brain.formats.model import VISIBILITIES, Key
from scar_tools.findings import ERROR, Finding
from scar_tools.text.dates import parse_date
from scar_tools.text.ids import nearest, scope_name
from scar_tools.text.signatures import rule_language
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
    default = "" if inner.given("kind") else "ast" if inner.given("rule") else "regex"
    kind = inner.choice("kind", SIGNATURE_KINDS, default)
    if not pattern and not inner.given("rule"):
        problem = "the check has no `pattern`" + " or `rule`" * (kind == "ast")
        fields.report("signature", "signature-invalid", problem, "add one")
    keys = _rule_keys(inner)
    signature = Signature(
        kind=kind,
        pattern=pattern,
        language=inner.raw("language").strip().lower(),
        paths=inner.items("paths"),
        fires_on=inner.items("fires_on", code=True),
        passes_on=inner.items("passes_on", code=True),
        **(keys or {}),
    )
    return signature if kind and keys is not None and (pattern or signature.rule) else None


def _rule_keys(fields: Fields) -> dict[str, Any] | None:
    """Read the keys that are ast-grep's. None if the rule would not match what was meant."""
    given = {
        key: _typed(value) for key, value in fields.values.items() if key in rule_language.KEYS
    }
    keys, problems = rule_language.read(given)
    for key in fields.values:
        if key not in Signature._fields and (meant := nearest(key, rule_language.KEYS)):
            problems.append(((key,), f"`{key}` would be ignored; did you mean `{meant}`?"))
    for path, problem in problems:
        line = _line_at(fields.values, path)
        fields.findings.append(Finding(fields.path, line, "lint.signature-invalid", ERROR, problem))
    return None if problems else keys


def _typed(value: Value) -> Any:
    """The value as plain data, in which an empty value without quotes is None."""
    if isinstance(value.data, dict):
        return {key: _typed(item) for key, item in value.data.items()}
    if isinstance(value.data, list):
        return [_typed(item) for item in value.data]
    return value.data if value.data or not value.plain else None


def _line_at(values: dict[str, Value], path: rule_language.Path) -> int:
    """The line of a nested value, or of the nearest that there is around it."""
    line, data = 1, cast(Any, values)
    with contextlib.suppress(LookupError, TypeError, AttributeError):
        for step in path:
            line, data = data[step].line, data[step].data
    return line
