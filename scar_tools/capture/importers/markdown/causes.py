"""Choosing an entry's mechanism, and its summary, from its own sentences."""

import re

from scar_tools.capture.importers.markdown.headings import ADVICE, normal
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.capture.importers.markdown.prose import BOOKKEEPING, GIST_LENGTH, gist, shorten
from scar_tools.text.advice import is_english, sentences
from scar_tools.text.outline import Outline

_GOES_WRONG = re.compile(
    r"\b(fail|br[eo]a?k|bug|wrong|silent|without|otherwise|because|cannot|\w+n't|never|no[tr]?\b"
    r"|los[te]|leak|rac[ei]|stale|miss|drift|cost|wast|risk|ha[nz]|crash|defect|error|hid)",
    re.IGNORECASE,
)
_BECAUSE = re.compile(r"^(?!This is \w+(?<!ly) because).*\b(because|due to|caused by)\b")
_FINDING = re.compile(r"(?i)^\W*(\w+ )?((root|real) cause|conclusion)\b\W*(:|was\b|is\b)")


def mechanism_of(parts: Parts, *, explains: bool = False) -> str:
    """Return the stated cause, or else a reason for the advice that says what goes wrong.

    `explains` says that the format gives its reasons in a section, as in "Why this works".
    """
    is_failure = any(parts.having("problem", "symptom"))
    is_article = len(parts.outline.headings) > 4  # its labels belong to single passages
    for part in parts.having("cause", "reason"):
        text = gist(_from_finding(part.content), lead_ins=False)
        is_why = normal(part.label) == "why"  # as often praise of the fix, or the aim of a choice
        is_cause = part.role == "cause" and not is_why
        is_told = is_why or explains or (not part.level and (is_failure or parts.text("context")))
        if not is_cause and is_told and (part.level or not is_article):
            is_own = is_why and is_failure and not part.level
            is_cause = is_own or bool(_GOES_WRONG.search(text)) or not is_english(text)
        is_whole = len(text.split()) > 1 or not text.isascii()
        if is_cause and is_whole and not BOOKKEEPING.match(text):
            return text
    said = sentences(parts.gist("problem"))
    return shorten(next(filter(_BECAUSE.search, said), ""), GIST_LENGTH)


def _from_finding(cause: Outline) -> Outline:
    """Return the section from the paragraph that names the cause, if evidence comes before it."""
    named = (b for b in cause.blocks if b.kind == "paragraph" and _FINDING.search(b.text))
    return next((cause.cut(block.start, len(cause.lines)) for block in named), cause)


def summary_of(parts: Parts) -> str:
    """Return what the entry is about, to show in place of an action."""
    told = parts.gist("summary", *ADVICE, "problem", "symptom", "context")
    return told or gist(parts.outline)
