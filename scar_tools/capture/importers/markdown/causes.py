"""Choosing an entry's mechanism, and its summary, from its own sentences."""

import re

from scar_tools.capture.importers.markdown import headings, prose
from scar_tools.capture.importers.markdown.headings import normal, role_of
from scar_tools.capture.importers.markdown.parts import Part, Parts, label_of
from scar_tools.text.advice import PAST, is_english, sentences
from scar_tools.text.outline import Outline, OutlineSection

_LONGEST = 600  # a cause often opens with how things were meant to work, and ends with the fault
_AFTER_CAUSE = (*headings.ADVICE, "follow-up", "aside", "tried")
_GOES_WRONG = re.compile(
    r"\b(fail|br[eo]a?k|bug|wrong|silent|without|otherwise|because|cannot|\w+n't|never|no[tr]?\b"
    r"|los[te]|leak|rac[ei]|stale|miss|drift|cost|wast|risk|ha[nz]|crash|defect|error|hid)",
    re.IGNORECASE,
)
_EVENT = re.compile(rf"{_GOES_WRONG.pattern}|\b(was|were|had|\w+ed)\b", re.IGNORECASE)
_BECAUSE = re.compile(r"^(?!This is \w+(?<!ly) because).*\b(because|due to|caused by)\b")
_SECONDARY = re.compile(r"(?i)contribut|diagnosis|寄与")
_NUMBER = re.compile(r"^\W*[\w #]{0,12}\d[.):] ")
_FINDING = re.compile(
    r"(?i)^\W*(\w+ )?((root|real) cause|conclusion|in short|根本?原?因|[结結][论論]|근본 원인)"
    r"[^.:：]{0,20}([:：]|\b(wa|i)s\b)"
)


def mechanism_of(parts: Parts, *, explains: bool = False) -> str:
    """Return the stated cause, or else a reason for the advice that says what goes wrong.

    `explains` says that the format gives its reasons in a section, as in "Why this works".
    """
    is_failure = any(parts.having("problem", "symptom"))
    causes = _own(parts, "cause")
    for part in [one for one in causes if not _SECONDARY.search(one.label)] or causes:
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
        return prose.shorten(finding, _LONGEST)
    lead, sections = cause.split()
    ranked = sorted(sections, key=_remoteness)
    # Fields above the section that is named as the cause are about the analysis.
    is_fields = ranked and _remoteness(ranked[0]) == 0 and label_of(lead.text.partition("\n")[0])
    told = [] if is_fields else [_opening(lead)]
    accounts = ((one, text) for one in ranked if (text := _stated(one.content)))
    for place, (section, text) in enumerate(accounts):
        name, size = prose.plain(section.heading), sum(map(len, told))
        # Numbered causes, and the answers to a chain of questions, are one account.
        is_series = (_NUMBER.match(name) or prose.is_question(name)) and _remoteness(section) < 2
        if ((place or size > 100) and not is_series) or size > _LONGEST * 0.6:
            break
        is_statement = len(name.split()) > 3 and not role_of(name)
        told += [_NUMBER.sub("", name) * is_statement, text]
    return prose.shorten(prose.joined_line(told, "."), _LONGEST)


def _opening(lead: Outline) -> str:
    """Return the prose. If it is too long, a start that only says how things work is left out."""
    text = _prose(lead)
    if len(text) > _LONGEST and is_english(text) and not _EVENT.search(text[:200]):
        return _from_first(lead, _EVENT) or text
    return text


def _prose(text: Outline) -> str:
    """Return the text up to a part that is about something else, such as the fix."""
    others = [part.start for part in Parts(text).having(*_AFTER_CAUSE)]
    return prose.gist(text.cut(0, min(others, default=len(text.lines))), _LONGEST, 3 * _LONGEST)


def _from_first(text: Outline, words: re.Pattern[str]) -> str:
    """Return the prose from the first paragraph or item that has the words."""
    blocks = (b for b in text.blocks if b.kind in ("paragraph", "item") and words.search(b.text))
    return next((_prose(text.cut(block.start, len(text.lines))) for block in blocks), "")


def _remoteness(section: OutlineSection) -> int:
    """Sort key: the section that is named as the cause, then any, then background."""
    name, role = normal(section.heading), role_of(section.heading)
    is_secondary = bool(_SECONDARY.search(name))
    if role in ("cause", "problem") and headings.is_field_name(name) and not is_secondary:
        return 0
    is_background = name.startswith("how ") and not prose.is_question(section.heading)
    return 1 + (role not in ("", "cause", "problem") or is_background or is_secondary)


def summary_of(parts: Parts) -> str:
    """Return what the entry is about, to show in place of an action."""
    told = parts.gist("summary", *headings.ADVICE, "problem", "symptom", "context")
    return told or prose.gist(parts.outline)
