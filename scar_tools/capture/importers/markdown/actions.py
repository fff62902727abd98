"""Choosing an entry's action from its own sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, pairwise

from scar_tools.capture.importers.markdown.headings import (
    ADVICE,
    TROUBLE,
    names_a_fault,
    role_of,
)
from scar_tools.capture.importers.markdown.parts import Part, Parts, label_of
from scar_tools.capture.importers.markdown.passages import Passage, passages
from scar_tools.capture.importers.markdown.prose import GIST_LENGTH, joined_line, shorten
from scar_tools.text.advice import (
    IMPLIED,
    NONE,
    PAST,
    STATED,
    is_english,
    is_imperative,
    opens_with_verb,
    strength,
)
from scar_tools.text.outline import Outline

_ENOUGH = 160
_LEARNED = ("rule", "prevention", "lesson")
# Their labels say that they hold advice, however it is worded.
_BELIEVED = ("rule", "lesson", "follow-up")
# The kinds of passage that hold nothing but advice under each label. A lesson's prose narrates.
_TRUSTED = {role: ["item"] for role in (*_LEARNED, "follow-up")} | {"rule": ["item", "paragraph"]}
_PAST = ("tried", "timeline", "praise")
_STORY = (*_PAST, "aside", "problem", "cause")
FIRM = re.compile(r"(?i)\b(must|should|always|never|do not|don.t|avoid|prefer)\b")
_SENTENCE = re.compile(r"(?!`|(\S+ ){0,4}\w+ed\b)(?=(\S+ ){4}).*\b(the|an?|of|to|is|are|in|can)\b")
_WIDE = re.compile(r"[\u3040-\ud7ff]")
_END = Passage([], "", True)
_TERSE = re.compile(
    r"(?ai)(?!.*\b(always|never|not|must|should|use|avoid|an?|the)\b)[\w (),/-]{1,50}"
)
_PRONOUN = re.compile(r"(\S+ ){0,4}(it|them|this|that(?! \w+ \w)|these|those|instead)\b", re.I)


def action_of(title: str, parts: Parts) -> str:
    """Return the advice in the entry's parts for it, or else in its title and its text."""
    said, source = _first(_candidates(parts, ADVICE, STATED, IMPLIED))
    if said:
        # A short safeguard, such as a test, says little without the fix that it guards.
        is_safeguard = source[0].role == "prevention" and len(said) < _ENOUGH
        fix = _first(_candidates(parts, ["fix"], STATED))[0] if is_safeguard else ""
        fits = len(fix) < GIST_LENGTH - _ENOUGH and fix not in said and said not in fix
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
        opening = next(passages(part.content, labelled=True), _END).said[:1]
        is_buried = not any(strength(one) for one in opening)
        return is_detail, part.role not in _LEARNED, is_inner, roles.index(part.role), is_buried

    own = (p for p in parts.having(*roles) if all(o.role not in _PAST for o in parts.above(p)))
    ranked = sorted(filterfalse(_is_an_entry, own), key=rank)
    believed = [p for p in ranked if p.role in _BELIEVED and "decision" not in p.label.lower()]
    return ((part, least) for least in levels for part in (ranked if least else believed))


def _is_an_entry(part: Part) -> bool:
    """Whether a section such as "Lesson 1" has a cause and advice of its own."""
    roles = {role_of(heading.text) for heading in part.content.headings}
    return "cause" in roles and not roles.isdisjoint(ADVICE)


def _first(candidates: Iterable[tuple[Part, int]]) -> tuple[str, list[Part]]:
    for part, least in candidates:
        told = list(passages(part.content, bool(part.role), _TRUSTED.get(part.role, ())))
        if part.role == "fix" and least == IMPLIED and not _advice(told[:1], least):
            continue  # it describes what was built, and what that needs is a detail
        if found := _advice((one for one in told if least or _is_believed(one, part)), least):
            is_steps = part.role == "fix" and not told[0].english  # they are read from the first
            return _advice(told, IMPLIED) if is_steps else found, [part]
    return "", []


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
    found = (_advice(passages(one, labelled), least) for least in levels for one in outlines)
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


def _advice(found: Iterable[Passage], least: int) -> str:
    """Return the first run of passages that advise. One that ends in a colon brings its list."""
    kept: list[str] = []
    introduced, previous = False, _END
    for passage, following in pairwise(chain(found, [_END])):
        introduced = introduced and passage.kind == "item"
        text = " ".join(passage.said) if introduced else _advising(passage, least)
        # One terse item that reads as a command, in a list that describes, is a noun phrase.
        if not kept and passage.kind == "item" and _TERSE.fullmatch(text):
            is_alone = previous.kind != "item" != following.kind
            text = text if is_alone or _advising(following, least) else ""
        is_listed = passage.kind == previous.kind == "item"
        previous, size = passage, sum(map(len, kept))
        # A Chinese, Japanese or Korean letter says as much as two others.
        is_enough = size + len(_WIDE.findall("".join(kept))) > _ENOUGH
        if kept and not introduced and (is_enough or not (text or is_listed)):
            break
        if size + len(text) > GIST_LENGTH and kept and kept[-1][-1] not in ":：":
            break
        introduced |= text.endswith((":", "：")) and following.kind == "item"
        kept += [text] if text and text not in kept else []
    text = shorten(joined_line(kept), GIST_LENGTH).rstrip(":：")
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and is_imperative(text) else text


def _advising(passage: Passage, least: int) -> str:
    """Return the passage from its first sentence of advice to its last, and one that explains."""
    said = passage.said
    # Grammar tells too little in other languages, so there the label is believed sooner.
    least = least if passage.english or least == STATED else NONE
    at = [n for n, one in enumerate(said) if strength(one, english=passage.english) >= least]
    if least == IMPLIED and passage.kind == "paragraph" and opens_with_verb(said[0]):
        at = [0, *at]
    if passage.trusted or (at and passage.titled and not passage.english):
        return " ".join(said[: max([1, *at]) + 1])
    if not at or (not least and passage.kind == "heading"):
        return ""
    start = at[0]
    label, rest = label_of(said[start]) or ("", "")
    if role_of(label) in ADVICE and is_imperative(rest):
        return " ".join([rest, *said[start + 1 : at[-1] + 1]])
    is_afterthought = sum(map(len, said[start:])) < _ENOUGH / 3 and not PAST.search(said[start - 1])
    leans_back = _PRONOUN.match(said[start]) or is_afterthought or not passage.english
    if start and leans_back and len(said[start - 1]) + len(said[start]) < GIST_LENGTH:
        start -= 1 + (start == 2 and passage.titled and bool(_PRONOUN.match(said[1])))
    is_short = sum(map(len, said[start : at[-1] + 1])) < _ENOUGH / 2
    return " ".join(said[start : at[-1] + 1 + is_short])
