"""A signature, as a lesson declares it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

KINDS = ("regex", "ast", "command")
# ast-grep's own keys, which say what an `ast` signature matches and computes.
RULE_KEYS = ("rule", "constraints", "utils", "transform", "rewriters")
RELATIONS = ("has", "inside", "follows", "precedes")
Rule = dict[str, Any]


class Signature(NamedTuple):
    """An `ast` signature has a `pattern` or a `rule`. An empty `fix` deletes the match."""

    kind: str
    pattern: str
    language: str = ""
    paths: tuple[str, ...] = ()
    fires_on: tuple[str, ...] = ()
    passes_on: tuple[str, ...] = ()
    rule: Rule | None = None
    constraints: dict[str, Rule] | None = None
    utils: dict[str, Rule] | None = None
    transform: dict[str, Any] | None = None
    rewriters: list[dict[str, Any]] | None = None
    fix: str | dict[str, Any] | list[dict[str, Any]] | None = None

    @property
    def rule_keys(self) -> dict[str, Any]:
        """Those of RULE_KEYS that it has, with a `pattern` spelt out as a rule."""
        given = {key: value for key in RULE_KEYS if (value := getattr(self, key))}
        return {"rule": {"pattern": self.pattern.strip()}} | given

    @property
    def shown(self) -> str:
        """The pattern, or the rule as YAML."""
        if not any(getattr(self, key) for key in RULE_KEYS):
            return self.pattern
        import yaml

        text = yaml.safe_dump(self.rule_keys, sort_keys=False, allow_unicode=True, width=1 << 20)
        return text.rstrip("\n")

    @property
    def template(self) -> str | None:
        """The text of the `fix`."""
        return None if self.fix is None else str(chosen_fix(self.fix)["template"])

    def texts(self) -> list[str]:
        """Each piece of code and each name that it holds, without YAML's quoting."""
        parts = (self.pattern, *(getattr(self, key) for key in RULE_KEYS), self.fix)
        return [*dict.fromkeys(filter(None, texts_in(parts))), *self.fires_on, *self.passes_on]


class Edit(NamedTuple):
    """Text to put in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    """The edits in order. Of two that overlap, the earlier or the outer stays, as in ast-grep."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or (edit.start >= kept[-1].end and edit[:2] != kept[-1][:2]):
            kept.append(edit)
    return kept


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, at = [], 0
    for start, end, new in without_overlaps(edits):
        parts += [text[at:start], new]
        at = end
    return "".join(parts) + text[at:]


def chosen_fix(fix: Any) -> dict[str, Any]:
    """A fix in its long form. Of several, ast-grep applies the first."""
    return {"template": fix} if isinstance(fix, str) else fix[0] if isinstance(fix, list) else fix


def texts_in(value: Any) -> Iterator[str]:
    """The keys and the text values of nested data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from texts_in(item)


class BadPattern(ValueError):
    """A signature cannot be run. The message says why, and how to fix it."""
