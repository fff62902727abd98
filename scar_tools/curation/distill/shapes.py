"""What templates and briefs say about writing a check: the shapes that most real fixes need."""

import re
from collections.abc import Iterator, Sequence

from scar_tools.brain.formats.change import Hunk
from scar_tools.curation.distill.excerpts import Mask
from scar_tools.curation.distill.languages import grammar_of

_ADVICE = """\
A check (`signature`) must fire on the code before a fix (the `-` lines), and not on what the
fix wrote (`+`). Match the mistake, not this one place, so that it finds the same bug elsewhere.
About half of fixes allow no general check: then leave it out."""
_REGEX = r"""A regex (RE2), with an optional rewrite of the match:
signature: {pattern: '\bold\((\w+)\)', fix: 'new($1)'}"""
# For each grammar, the kinds of a function and of what holds a call whose result is dropped.
KINDS = {
    **dict.fromkeys(("python", "c", "cpp", "php"), ("function_definition", "expression_statement")),
    **dict.fromkeys(
        ("javascript", "typescript", "tsx", "go"), ("function_declaration", "expression_statement")
    ),
    **dict.fromkeys(("java", "csharp"), ("method_declaration", "expression_statement")),
    **dict.fromkeys(("kotlin", "swift"), ("function_declaration", "statements")),
    "rust": ("function_item", "expression_statement"),
    "ruby": ("method", "body_statement"),
    "scala": ("function_definition", "block"),
    "lua": ("function_declaration", "block"),
}


def check_advice(hunks: Sequence[Hunk], mask: Mask, *, has_examples: bool = True) -> str:
    """How to write a check for this fix. With `has_examples`, those will come from the fix."""
    language = grammar_of(hunks)
    lines = [_ADVICE + " Its examples come from the fix." * has_examples, _REGEX]
    if language in KINDS:
        lines.append("Or an ast-grep rule. $X is any node, $$$X any list; `fix` is optional.")
        lines += (f"{about}:\n{shape}" for about, shape in shapes(language, _callee(hunks, mask)))
    elif language:
        lines.append(f"Or an ast-grep rule:\nsignature: {{language: {language}, rule: {{…}}}}")
    return "\n".join(lines)


def shapes(language: str, call: str) -> Iterator[tuple[str, str]]:
    """Each shape, as what it finds and a `signature` on one line."""
    function, statement = KINDS[language]
    lacking, guard = (
        "not: {has: {regex: LIMIT, stopBy: end}}",
        "{pattern: 'guard($X)', stopBy: end}",
    )
    unguarded = f"inside: {{kind: {function}, stopBy: end, not: {{has: {guard}}}}}"
    for about, code, more, fix in (
        ("The wrong call", "$$$A", "", "right($$$A)"),
        ("A call that lacks an argument", "$$$A", lacking, f"{call}($$$A, LIMIT)"),
        ("A result that is dropped", "$$$A", f"inside: {{kind: {statement}}}", ""),
        ("A function that lacks a guard", "$X", unguarded, ""),
    ):
        rule = ", ".join(filter(None, [f"pattern: '{call}({code})'", more]))
        rewrite = fix and f", fix: '{fix}'"
        yield about, f"signature: {{language: {language}, rule: {{{rule}}}{rewrite}}}"


def _callee(hunks: Sequence[Hunk], mask: Mask) -> str:
    """The last function that the first removed line with a call names."""
    lines = (line for hunk in hunks for line in hunk.changed("-") if mask(line) == line)
    calls = (re.findall(r"(?<![\w.$])[A-Za-z_][\w.]{0,40}(?=\()", line) for line in lines)
    return next((str(names[-1]) for names in calls if names), "wrong")
