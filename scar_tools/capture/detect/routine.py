"""Routine failures: the tool's own message is all there is to know, so they teach nothing."""

import re

from scar_tools.capture.detect.output import Detection

_CHECKERS = (
    r"(?i)(?:^|[\s/:])(?:\w*lint\w*(?:-\w+)?|ruff|flake8|mypy|pyright|tsc|black|isort|prettier|biome"
    r"|clippy|rubocop|shellcheck|(?:go|rust)?fmt|format(?::\w+)?|vet|type-?check|checkstyle\w*"
    r"|spotless\w*|codespell|(?:terraform|tofu) validate)(?=$|[\s;&|])"
)
_MISTAKE = (
    r"\b(?:Syntax|Indentation|Tab|Name|Reference|UnboundLocal|Parse)Error\b|\berror\[E\d+\]"
    r"|(?i:\b(?:syntax|parse) error|did you mean|missing script|command not found|: not found$"
    r"|(?:unknown|unrecogni[sz]ed|invalid|no such) (?:\w+ )?(?:option|argument|command|flag|choice)"
    r"|is not a \w+ command|pathspec .* did not match|no rule to make target|missing separator"
    r"|compil(?:ation|er) (?:failed|error|failure)|failed: undefined: |^(?:cd|ls|cat): |: cd: )"
)
# A compiler or linter gives the place in a source file, before its message or on the next line.
_IN_SOURCE = (
    r"^(?:\[ERROR\] |e: )?\S+\.\w+(?::\[?\d+(?:[:,]\d+)*\]?|\(\d+,\d+\)):? (?!in )|^\d+:\d+ +\w+ "
)
_NEEDS_SETTING_UP = r"No such file|undefined reference|(?i:cannot find (?:module|package))|runtime"


def is_routine(found: Detection) -> bool:
    """Whether a failure is a stock compile, type or lint error, or a mistyped name or command."""
    if found.trigger in ("user", "self", "manual"):
        return False
    if re.search(_MISTAKE, found.title):
        return True
    if found.trigger != "error" or re.search(_NEEDS_SETTING_UP, found.title):
        return False
    if re.search(_CHECKERS, found.command) and not re.search(r"^[\w.]+Error\b", found.title):
        return True
    return bool(
        re.search(_IN_SOURCE, found.title) or re.search(r"(?m)^ *--> \S+:\d", found.excerpt)
    )
