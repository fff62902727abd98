"""Decide whether what stands between two words joins them into one name or keeps them apart."""

import re
import unicodedata

_WIDE_STOPS = "。、！？；，…؟।"
_LINE_BREAKS = str.maketrans({"\r": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n"})
_BULLET = r"[\s>#/;]*+(?:[-+*•◦▪‣–][ \t]|[•◦▪‣])"
_ABBREVIATIONS = ("mrs", "prof", "bros", "corp", "inc", "ltd", "dept", "univ", "st", "dr", "mr")
_AFTER_A_COMMA = ("inc", "llc", "llp", "ltd", "plc", "gmbh", "co", "corp", "jr", "sr", "and")


def joins(text: str, start: int, end: int, own: str, words: tuple[str, str]) -> bool:
    """Whether `text[start:end]` can stand inside a name.

    `own` is the punctuation that the term has at this place, and `words` are the term's
    letters on each side of it.
    """
    gap = text[start:end]
    if gap in (" ", "_", "-", own):
        return True
    gap = gap.replace("\r\n", "\n").translate(_LINE_BREAKS)
    before, wrapped, after = gap.partition("\n")
    if "\n" in after or "\0" in gap or ("|" in before and "|" not in own):
        return False
    if wrapped and _starts_block(text, start, after):
        return False
    if any(stop in before and stop not in own for stop in _WIDE_STOPS):
        return False
    if re.search(r"""["'],\s*["']|["']:["'\[{]|[\]}],""", before):  # two values of a list or map
        return False
    stop = re.search(r"([.!?:;,])[^\w\s]*+_*+\s", unicodedata.normalize("NFKC", before) + wrapped)
    return not stop or _stop_belongs(stop[1], own, words, text[end])


def _stop_belongs(stop: str, own: str, words: tuple[str, str], following: str) -> bool:
    """Whether a stop before white space is the name's own, as in "J. Doe" or "Acme, Inc"."""
    if stop in own:
        return own != stop or not following.isupper() or len(words[0]) == 1
    if stop == ".":
        return len(words[0]) == 1 or words[0] in _ABBREVIATIONS
    return stop == "," and (words[1] in _AFTER_A_COMMA or "&" in own)


def _starts_block(text: str, start: int, lead: str) -> bool:
    """Whether a line that opens with `lead` is a new list item or heading, or follows a heading."""
    earlier = text[max(0, start - 2000) : start]
    line = earlier.rpartition("\n")[2]
    if re.match(_BULLET, lead):
        in_comment = earlier.rfind("/*") > earlier.rfind("*/") or lead.startswith(" * ")
        return not (in_comment and lead.strip() == "*")
    above, below = re.search(r'(?:^|[">])(#{1,6}) ', line), re.match(r"(#{1,6}) ", lead)
    if above and below:
        return above[1] != below[1]  # the same marker twice is a wrapped comment
    return bool(above and "#" not in lead) or bool(below and "#" not in line)
