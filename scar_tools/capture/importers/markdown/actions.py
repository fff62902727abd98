"""Choosing the part of an entry that gives its action."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, groupby, islice

from scar_tools.capture.importers.markdown.excerpts import ENOUGH, excerpt
from scar_tools.capture.importers.markdown.headings import ADVICE, TROUBLE, names_a_fault, role_of
from scar_tools.capture.importers.markdown.parts import Part, Parts
from scar_tools.capture.importers.markdown.passages import Passage, passages
from scar_tools.capture.importers.markdown.prose import GIST_LENGTH, joined_line, shorten
from scar_tools.text.advice import IMPLIED, NONE, PAST, STATED, is_english, strength
from scar_tools.text.outline import Outline

_LEARNED = ("rule", "prevention", "lesson")
# Their labels say that they hold advice, however it is worded.
_BELIEVED = ("rule", "lesson", "follow-up")
# The kinds of passage that hold nothing but advice under each label. A lesson's prose narrates.
_TRUSTED = {role: ["item"] for role in (*_LEARNED, "follow-up")} | {"rule": ["item", "paragraph"]}
_PAST = ("tried", "timeline", "praise")
_STORY = (*_PAST, "aside", "problem", "cause")
FIRM = re.compile(r"(?i)\b(must|should|always|never|do not|don.t|avoid|prefer)\b")
_SENTENCE = re.compile(r"(?!`|(\S+ ){0,4}\w+ed\b)(?=(\S+ ){4}).*\b(the|an?|of|to|is|are|in|can)\b")


def action_of(title: str, parts: Parts) -> str:
    """Return the advice in the entry's parts for it, or else in its title and its text."""
    said, source = _first(_candidates(parts, ADVICE, STATED, IMPLIED))
    if said:
        # A short safeguard, such as a test, says little without the fix that it guards.
        is_safeguard = source[0].role == "prevention" and len(said) < ENOUGH
        fix = _first(_candidates(parts, ["fix"], STATED))[0] if is_safeguard else ""
        fits = len(fix) < GIST_LENGTH - ENOUGH and fix not in said and said not in fix
        return joined_line([fix * fits, said], ".")
    tasks = _candidates(parts, ["follow-up"] * any(parts.having(*TROUBLE)), STATED)
    believed = chain(_candidates(parts, ADVICE, NONE), tasks)
    said = _unlabelled_advice(title, parts) or _first(believed)[0]
    return with_title(title, said)


def incident_advice(parts: Parts, roles: Sequence[str]) -> tuple[str, list[Part]]:
    """Return a postmortem's advice and its part. Stray advice in its story does not count."""
    labelled = _candidates(parts, roles, STATED, IMPLIED)
    unlabelled = chain(_section_of_rules(parts), _open_tasks(parts) if "follow-up" in roles else ())
    return _first(chain(labelled, unlabelled, _candidates(parts, roles, NONE)))


def with_title(title: str, said: str) -> str:
    """Put the title first, if it is advice itself."""
    least = STATED if said else IMPLIED
    advises = strength(title, english=is_english(title), is_title=True) >= least
    lead = [title] if advises and title.rstrip("…") not in said else []
    return shorten(joined_line([*lead, said], "."), GIST_LENGTH)


def _candidates(parts: Parts, roles: Sequence[str], *levels: int) -> Iterator[tuple[Part, int]]:
    """Yield the parts to read, best first, each with how plainly its advice must be worded."""

    def rank(part: Part) -> tuple[int, ...]:
        is_inner = bool(parts.above(part))
        is_detail = is_inner and not part.level  # a label in a section may be about one detail
        return is_detail, part.role not in _LEARNED, is_inner, roles.index(part.role)

    own = (p for p in parts.having(*roles) if all(o.role not in _PAST for o in parts.above(p)))
    ties = (list(tie) for _, tie in groupby(sorted(filterfalse(_is_an_entry, own), key=rank), rank))
    ranked = [part for tie in ties for part in (sorted(tie, key=_is_buried) if tie[1:] else tie)]
    believed = [p for p in ranked if p.role in _BELIEVED and "decision" not in p.label.lower()]
    return ((part, least) for least in levels for part in (ranked if least else believed))


def _is_buried(part: Part) -> bool:
    """Whether something comes before its advice."""
    return not any(strength(one.said[0]) for one in islice(passages(part.content, True), 1))


def _is_an_entry(part: Part) -> bool:
    """Whether a section such as "Lesson 1" has a cause and advice of its own."""
    roles = {role_of(heading.text) for heading in part.content.headings}
    return "cause" in roles and not roles.isdisjoint(ADVICE)


def _first(candidates: Iterable[tuple[Part, int]]) -> tuple[str, list[Part]]:
    for part, least in candidates:
        told = passages(part.content, bool(part.role), _TRUSTED.get(part.role, ()))
        if part.role == "fix":
            found = _fix(list(told), least)
        else:
            found = excerpt((one for one in told if least or _is_believed(one, part)), least)
        if found:
            return found, [part]
    return "", []


def _fix(told: list[Passage], least: int) -> str:
    if least == IMPLIED and not excerpt(told[:1], least):
        return ""  # it describes what was built, and what that needs is a detail
    found = excerpt(told, least)
    # In other languages, the step with a word of obligation is seldom the first.
    return excerpt(told, IMPLIED) if found and not told[0].english else found


def _is_believed(passage: Passage, part: Part) -> bool:
    """Whether it is a rule or a task as they are listed, or a lesson that is not history."""
    if part.role == "lesson":
        return bool(_SENTENCE.match(passage.said[0])) and not PAST.search(passage.said[0])
    return passage.kind == "item" or not part.level or " will " in passage.said[0]


def _open_tasks(parts: Parts) -> Iterator[tuple[Part, int]]:
    """Yield the sections that are lists of tasks to tick off, whatever their headings say."""
    plain = (part for part in parts.all if part.level and not part.role)
    return ((part, STATED) for part in plain if re.match(r"[-*] \[[ xX]\] ", part.content.text))


def _section_of_rules(parts: Parts) -> Iterator[tuple[Part, int]]:
    """Yield the section that mostly lays down rules, whatever its heading says."""

    def weight(section: Part) -> float:
        every = list(passages(section.content, labelled=False))
        advice = [one for passage in every for one in passage.said if strength(one) == STATED]
        firm = sum(bool(FIRM.search(one)) for one in advice)
        return firm * min(1, len(advice) / len(every)) if firm else 0

    plain = (p for p in parts.all if p.level and not any(o.role for o in (p, *parts.above(p))))
    weighed = [(weight(part), part) for part in plain if FIRM.search(part.content.text)]
    best = sorted(weighed, key=lambda pair: -pair[0])[:1]
    yield from ((part, STATED) for score, part in best if score >= 0.25)


def advice_in(*outlines: Outline, labelled: bool = False) -> str:
    """Return the first advice in them. `labelled` says that they are meant to hold some."""
    levels = (STATED, IMPLIED) if labelled else (STATED,)
    found = (excerpt(passages(one, labelled), least) for least in levels for one in outlines)
    return next(filter(None, found), "")


def _unlabelled_advice(title: str, parts: Parts) -> str:
    text = parts.outline
    if len(text.headings) > 3:  # what stands above an article's sections is about the article
        if not (any(parts.having(*TROUBLE)) or any(_section_of_rules(parts))):
            return ""  # it is a plan or a description, in which a command is only a step
        sections = [one for one in text.split()[1] if role_of(one.heading) not in _STORY]
        sections.sort(key=lambda one: role_of(one.heading) in ("context", "when", "symptom"))
        return advice_in(*(one.content for one in sections))
    # A note without parts is there for its remedy if it is one passage, or names a fault.
    is_remedy = len(text.blocks) == 1 or (names_a_fault(title) and is_english(text.text))
    story = parts.outermost(*TROUBLE)
    if story[1:] and story[-1].role == "cause":  # the remedy follows, under whatever label
        rest = text.cut(story[-1].end, len(text.lines))
        if said := advice_in(rest, labelled=not is_english(text.text)):
            return said
    return advice_in(text, labelled=is_remedy and not any(part.role for part in parts.all))
