"""The keys of ast-grep's rule language, for reading a rule and for its JSON Schema.

ast-grep passes over many misspelt keys, and then matches something else than was meant.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.text.ids import suggestion
from scar_tools.text.signatures.model import RELATIONS, Rule

Path = tuple[str | int, ...]
Problem = tuple[Path, str]


class Shape(NamedTuple):
    """What a value may be. The values of `keys`, `named` and `listed` are names in SHAPES."""

    scalar: type | None = None
    choices: tuple[str, ...] = ()
    keys: Mapping[str, str] | None = None
    required: tuple[str, ...] = ()
    named: str = ""  # a mapping whose keys the writer chooses
    listed: str = ""


_RULE = {
    "pattern": "pattern",
    "kind": "text",
    "regex": "text",
    "nthChild": "nthChild",
    "range": "range",
    **dict.fromkeys(RELATIONS, "relation"),
    "all": "rules",
    "any": "rules",
    "not": "rule",
    "matches": "text",
}
_FIX = {"template": "text", "expandStart": "relation", "expandEnd": "relation", "title": "text"}
_CORE = {"rule": "rule", "constraints": "named", "utils": "named", "transform": "transforms"}
_CASES = ("lowerCase", "upperCase", "capitalize", "camelCase", "snakeCase", "kebabCase")
SHAPES = {
    "text": Shape(str),
    "texts": Shape(listed="text"),
    "number": Shape(int),
    "flag": Shape(bool),
    "rule": Shape(keys=_RULE),
    "rules": Shape(listed="rule"),
    "named": Shape(named="rule"),
    "relation": Shape(keys=_RULE | {"stopBy": "stopBy", "field": "text"}),
    "stopBy": Shape(str, ("neighbor", "end"), _RULE),
    "pattern": Shape(
        str, (), {"context": "text", "selector": "text", "strictness": "strictness"}, ("context",)
    ),
    "strictness": Shape(str, ("cst", "smart", "ast", "relaxed", "signature", "template")),
    "nthChild": Shape(
        object, (), {"position": "position", "ofRule": "rule", "reverse": "flag"}, ("position",)
    ),
    "position": Shape(object),  # a number, or a formula such as 2n+1
    "range": Shape(keys={"start": "point", "end": "point"}, required=("start", "end")),
    "point": Shape(keys={"line": "number", "column": "number"}, required=("line", "column")),
    "transforms": Shape(named="transform"),
    "transform": Shape(
        str, (), {key: key for key in ("replace", "substring", "convert", "rewrite")}
    ),
    "replace": Shape(
        keys={"source": "text", "replace": "text", "by": "text"},
        required=("source", "replace", "by"),
    ),
    "substring": Shape(
        keys={"source": "text", "startChar": "number", "endChar": "number"}, required=("source",)
    ),
    "convert": Shape(
        keys={"source": "text", "toCase": "case", "separatedBy": "texts"},
        required=("source", "toCase"),
    ),
    "case": Shape(str, (*_CASES, "pascalCase")),
    "rewrite": Shape(
        keys={"source": "text", "rewriters": "texts", "joinBy": "text"},
        required=("source", "rewriters"),
    ),
    "rewriters": Shape(listed="rewriter"),
    "rewriter": Shape(keys={"id": "text", **_CORE, "fix": "fix"}, required=("id", "rule", "fix")),
    "fix": Shape(str, (), _FIX, ("template",), listed="longFix"),
    "longFix": Shape(keys=_FIX, required=("template",)),
}
# The keys that a signature takes from ast-grep, with their shapes.
KEYS = _CORE | {"rewriters": "rewriters", "fix": "fix"}


def read(given: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
    """Return those of KEYS that are given, typed and without what is wrong; and what is wrong."""
    problems: list[Problem] = []
    known = {key: value for key, value in given.items() if key in KEYS}
    return _mapping(known, Shape(keys=KEYS), (), problems), problems


def place(path: Path) -> str:
    """Name a value, as in `rule.all[2].has`. Items count from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return f"`{''.join(steps).removeprefix('.')}`"


def parts(rule: Rule, path: Path = ()) -> Iterator[tuple[Path, Rule]]:
    """Yield a rule and each rule within it, the outer first."""
    yield path, rule
    for key, value in rule.items():
        if key in ("all", "any"):
            for index, item in enumerate(value):
                yield from parts(item, (*path, key, index))
        elif key in (*RELATIONS, "not", "stopBy") and isinstance(value, dict):
            yield from parts(value, (*path, key))
        elif key == "nthChild" and isinstance(value, dict) and "ofRule" in value:
            yield from parts(value["ofRule"], (*path, key, "ofRule"))


def all_parts(keys: Mapping[str, Any]) -> Iterator[tuple[Path, Rule]]:
    """Yield every rule in `rule`, `constraints` and `utils`."""
    yield from parts(keys["rule"], ("rule",))
    for key in ("constraints", "utils"):
        for name, rule in keys.get(key, {}).items():
            yield from parts(rule, (key, name))


def _read(value: Any, name: str, path: Path, problems: list[Problem]) -> Any:
    shape = SHAPES[name]
    if isinstance(value, Mapping) and (shape.keys or shape.named):
        return _mapping(value, shape, path, problems)
    if isinstance(value, list | tuple) and shape.listed and (value or not shape.scalar):
        items = (_read(item, shape.listed, (*path, n), problems) for n, item in enumerate(value))
        return [item for item in items if item is not None]
    if isinstance(value, str | int | float) and (scalar := _scalar(str(value), shape)) is not None:
        return scalar
    problems.append((path, f"{place(path)} must be {_wanted(shape)}"))
    return None


def _mapping(
    given: Mapping[str, Any], shape: Shape, path: Path, problems: list[Problem]
) -> dict[str, Any]:
    keys = shape.keys or dict.fromkeys(given, shape.named)
    found = {}
    for key, value in given.items():
        where = (*path, str(key))
        if key not in keys:
            by_case = [known for known in keys if known.lower() == str(key).lower()]
            hint = suggestion((by_case or [str(key)])[0], keys) or f"it takes {', '.join(keys)}"
            problems.append((where, f"{place(where)} is not a key of ast-grep's here; {hint}"))
        elif value is not None and (item := _read(value, keys[key], where, problems)) is not None:
            found[str(key)] = item
    missing = [key for key in shape.required if given.get(key) is None]
    problems += [(path, f"{place(path)} has no `{key}`") for key in missing]
    return found


def _scalar(text: str, shape: Shape) -> Any:
    if shape.scalar is bool:
        return {"true": True, "false": False}.get(text.lower())
    if shape.scalar in (int, object) and text.isascii() and text.removeprefix("-").isdigit():
        return int(text) if len(text) < 10 else None
    if shape.scalar in (str, object) and (text in shape.choices or not shape.choices):
        return text
    return None


def _wanted(shape: Shape) -> str:
    names: dict[Any, str] = {str: "text", int: "a number", bool: "true or false"}
    forms = [*shape.choices] or [names.get(shape.scalar, "a number")] * bool(shape.scalar)
    forms += ["a mapping"] * bool(shape.keys or shape.named) + ["a list"] * bool(shape.listed)
    return " or ".join(forms)
