"""Choosing an entry's mechanism, and its summary, from its own sentences."""

import re

from scar_tools.capture.importers.markdown import headings, prose
from scar_tools.capture.importers.markdown.headings import normal, role_of
from scar_tools.capture.importers.markdown.parts import Part, Parts
from scar_tools.text.advice import PAST, is_english, sentences
from scar_tools.text.outline import Outline, OutlineSection

_ENOUGH = 200  # a cause often opens with how things were meant to work
_GOES_WRONG = re.compile(
    r"\b(fail|br[eo]a?k|bug|wrong|silent|without|otherwise|because|cannot|\w+n't|never|no[tr]?\b"
    r"|los[te]|leak|rac[ei]|stale|miss|drift|cost|wast|risk|ha[nz]|crash|defect|error|hid)",
    re.IGNORECASE,
)
_EVENT = re.compile(rf"{_GOES_WRONG.pattern}|\b(was|were|had|\w+ed)\b", re.IGNORECASE)
_BECAUSE = re.compile(r"^(?!This is \w+(?<!ly) because).*\b(because|due to|caused by)\b")
_NUMBER = re.compile(r"^\W*[\w #]{0,12}\d[.):] ")
_FINDING = re.compile(r"(?i)^\W*(\w+ )?((root|real) cause|conclusion)\b[^.:]{0,20}(:|\b(wa|i)s\b)")


def mechanism_of(parts: Parts, *, explains: bool = False) -> str:
    """Return the stated cause, or else a reason for the advice that says what goes wrong.

    `explains` says that the format gives its reasons in a section, as in "Why this works".
    """
    is_failure = any(parts.having("problem", "symptom"))
    for part in sorted(_own(parts, "cause"), key=lambda part: "contribut" in part.label.lower()):
        text = _stated(part.content)
        # A bare "Why" is as often praise of the fix, or the aim of a choice.
        is_cause = is_failure or normal(part.label) != "why" or _GOES_WRONG.search(text)
        if is_cause and (len(text.split()) > 1 or not text.isascii()):
            return text
    is_told = is_failure or any(parts.having("context"))
    for part in _own(parts, "reason"):
        text = prose.gist(part.content)
        tells = (_GOES_WRONG if explains else PAST).search(text) or not is_english(text)
        if tells and (explains or (is_told and not part.level)):
            return text
    # Among lessons learned, "What went wrong" is about the response, and not the failure.
    told = [p for p in _own(parts, "problem") if all(o.role != "lesson" for o in parts.above(p))]
    said = (one for part in told[:1] for one in sentences(prose.gist(part.content)))
    return next(filter(_BECAUSE.search, said), "")


def _own(parts: Parts, role: str) -> list[Part]:
    """Return the parts that are the whole entry's, and not those of one case among several."""
    story = ("summary", "context", "timeline", *headings.TROUBLE)
    some = list(parts.having(role))
    own = [part for part in some if all(one.role in story for one in parts.above(part))]
    recurs = len({normal(part.label) for part in some}) < len(some)
    if recurs or not parts.outermost(*story):
        return own
    return own + [p for p in some if headings.is_field_name(p.label) and normal(p.label) != "why"]


def _stated(cause: Outline) -> str:
    """Return what a section gives as the cause, which may follow evidence and false leads."""
    if finding := _from_first(cause, _FINDING):
        return finding
    lead, sections = cause.split()
    if remedies := [part.start for part in Parts(lead).having("fix") if part.start]:
        lead = lead.cut(0, min(remedies))
    opening = prose.gist(lead, _ENOUGH)
    if is_english(opening) and not _EVENT.search(opening):  # it only says how things work
        opening = _from_first(lead, _EVENT) or opening
    for heading, _, content in sorted(sections, key=_remoteness) if len(opening) < 100 else ():
        if text := _stated(content):
            is_statement = len(heading.split()) > 3 and not role_of(heading)
            name = _NUMBER.sub("", prose.plain(heading)) if is_statement else ""
            return prose.shorten(prose.joined_line([opening, name, text], "."), prose.GIST_LENGTH)
    return opening


def _from_first(text: Outline, words: re.Pattern[str]) -> str:
    """Return the gist from the first paragraph that has the words."""
    starts = (b.start for b in text.blocks if b.kind == "paragraph" and words.search(b.text))
    return next((prose.gist(text.cut(start, len(text.lines)), _ENOUGH) for start in starts), "")


def _remoteness(section: OutlineSection) -> int:
    """Sort key: the section that is named as the cause, then any, then background."""
    name, role = normal(section.heading), role_of(section.heading)
    if role in ("cause", "problem") and headings.is_field_name(name) and "contribut" not in name:
        return 0
    return 1 + (role not in ("", "cause", "problem") or name.startswith("how "))


def summary_of(parts: Parts) -> str:
    """Return what the entry is about, to show in place of an action."""
    told = parts.gist("summary", *headings.ADVICE, "problem", "symptom", "context")
    return told or prose.gist(parts.outline)
