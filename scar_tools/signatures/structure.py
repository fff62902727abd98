"""Structural signatures: ast-grep patterns, matched against a file's syntax tree."""

import re
from functools import cache
from typing import Any

from scar_tools.signatures.model import BadPattern

METAVARIABLE = r"\$+[A-Z_][A-Z0-9_]*|\$\$\$"

# Outside a function these grammars read `f(x)` as a declaration or a conversion, so the bare
# pattern would pass its examples and then never match a real call.
_FUNCTION_AROUND = {"c": "void f() { %s; }", "cpp": "void f() { %s; }", "go": "func f() { %s }"}


def parse(text: str, language: str) -> Any:
    from ast_grep_py import SgRoot

    return SgRoot(text.encode("utf-8", "replace").decode("utf-8"), language).root()


def line_spans(tree: Any, pattern: str, language: str) -> list[tuple[int, int]]:
    """The first and last line of each match in a tree that `parse` made."""
    try:
        nodes = tree.find_all(any=_forms(pattern.strip(), language))
    except (RuntimeError, UnicodeError):
        raise BadPattern(
            f"the pattern is not one piece of {language} code; write a single expression or "
            "statement, with $NAME for any node and $$$ for any list"
        ) from None
    ranges = [node.range() for node in nodes]
    return [
        (span.start.line + 1, max(span.start.line + 1, span.end.line + bool(span.end.column)))
        for span in ranges
    ]


@cache
def literals(pattern: str) -> tuple[str, ...]:
    """Text that every match holds, longest first. A file without it need not be parsed."""
    fixed = re.sub(METAVARIABLE, " ", pattern)
    found = re.findall(r"\w+", fixed) or re.findall(r"[^\s,;]", fixed)
    return tuple(sorted(set(found), key=lambda text: (-len(text), text)))


@cache
def _forms(pattern: str, language: str) -> list[dict[str, Any]]:
    forms: list[dict[str, Any]] = [{"pattern": pattern}]
    if around := _FUNCTION_AROUND.get(language):
        plain = pattern.replace("$", "_")
        call = parse(around % plain, language).find(kind="call_expression")
        if call and call.text() == plain:
            forms.append({"pattern": {"context": around % pattern, "selector": "call_expression"}})
    return forms
