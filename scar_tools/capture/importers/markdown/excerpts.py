"""Taking the sentences that advise out of a run of passages."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

from scar_tools.capture.importers.markdown.headings import ADVICE, WIDE, role_of
from scar_tools.capture.importers.markdown.parts import label_of
from scar_tools.capture.importers.markdown.passages import Passage
from scar_tools.capture.importers.markdown.prose import GIST_LENGTH, joined_line, shorten
from scar_tools.text.advice import (
    IMPLIED,
    NONE,
    PAST,
    STATED,
    is_imperative,
    opens_with_verb,
    strength,
)

ENOUGH = 160
_END = Passage([], "", True)
_TERSE = re.compile(
    r"(?ai)(?!.*\b(always|never|not|must|should|use|avoid|an?|the)\b)[\w (),/-]{1,50}"
)
_PRONOUN = re.compile(r"(\S+ ){0,4}(it|them|this|that(?! \w+ \w)|these|those|instead)\b", re.I)


def excerpt(found: Iterable[Passage], least: int) -> str:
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
        is_enough = size + len(WIDE.findall("".join(kept))) > ENOUGH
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
    is_afterthought = sum(map(len, said[start:])) < ENOUGH / 3 and not PAST.search(said[start - 1])
    leans_back = _PRONOUN.match(said[start]) or is_afterthought or not passage.english
    if start and leans_back and len(said[start - 1]) + len(said[start]) < GIST_LENGTH:
        start -= 1 + (start == 2 and passage.titled and bool(_PRONOUN.match(said[1])))
    is_short = sum(map(len, said[start : at[-1] + 1])) < ENOUGH / 2
    return " ".join(said[start : at[-1] + 1 + is_short])
