"""Telling a prompt that asks for work from a question, a chore or a remark."""

import re
from collections.abc import Iterable

from scar_tools.text.vocabulary import everyday_terms, keys
from scar_tools.text.words import stem

CHORE_SHARE = 0.6

# Words of routine prompts. In a large brain, any two of them match some lesson.
_ROUTINE = """
amend background branch bump changelog ci comment commit debug dev diff doc draft git lint log main
master merge option origin output pass plan pr pull push readme rebase release remote rename repo
request result revert review server status summary summarize task today todo version
"""
_CHORE = (
    r"\b(?:typos?|renam\w+|re?word\w*|reformat\w*|docstrings?|readme|changelog|spelling"
    r"|whitespace|indentation|(?:commit|pr) (?:message|description))\b"
)
_QUESTION = (
    r"(?:^|[.!?,] +)(?:what|where|which|who|how (?:many|much|does|is|are)|why (?:do|did) (?:we|you)"
    r"|(?:can you |could you |please )?(?:explain|describe|summari[sz]e|(?:tell|show|remind) me"
    r"|walk me))\b"
)
_TROUBLE = r"fail|error|wrong|broke|break|crash|hang|stuck|slow|flak|bug|caus|n't|\bnot\b|should"


def specific(terms: Iterable[str]) -> set[str]:
    """The terms that are neither everyday nor routine."""
    return set(terms) - everyday_terms() - set(map(stem, _ROUTINE.split()))


def is_routine(prompt: str) -> bool:
    """Whether a prompt is too short, or its words too common, to say what it is about."""
    return (prompt.isascii() and len(prompt.split()) < 3) or not specific(keys(prompt))


def share(prompt: str) -> float:
    """The share of its relevance that a prompt keeps: none for a question about the code."""
    text = prompt.lower().replace("\u2019", "'").strip()
    if re.search(_QUESTION, text) and not re.search(_TROUBLE, text):
        return 0.0
    return CHORE_SHARE if re.search(_CHORE, text) else 1.0
