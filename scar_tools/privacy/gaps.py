"""Decide whether what stands between two words joins them into one name or keeps them apart."""

import re
import unicodedata

from scar_tools.privacy.folding import is_invisible

_WIDE_STOPS = "。、！？；，…؟।"
_LINE_BREAKS = str.maketrans({"\r": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n"})
_BULLET = r"[\s>#/;]*+(?:[-+*•◦▪‣–][ \t]|[•◦▪‣])"
_LINE_START = '(?:^|[">])'  # a line of source may have become a JSON string or an element
_KEY = r"[a-z_][\w-]*:\s"
_ABBREVIATIONS = ("mrs", "prof", "bros", "corp", "inc", "ltd", "dept", "univ", "st", "dr", "mr")
_AFTER_A_COMMA = ("inc", "llc", "llp", "ltd", "plc", "gmbh", "co", "corp", "jr", "sr", "and")


def joins(text: str, start: int, end: int, own: str, words: tuple[str, str]) -> bool:
    """Whether `text[start:end]` can stand inside a name.

    `own` is the punctuation that the term has at this place, and `words` are the term's
    letters on each side of it.
    """
    gap = "".join(char for char in text[start:end] if not is_invisible(char))
    if gap in (" ", "_", "-", own) or (own, gap) == (".", "。"):
        return True
    gap = gap.replace("\r\n", "\n").translate(_LINE_BREAKS)
    before, wrapped, after = gap.partition("\n")
    if "\n" in after or "\0" in gap or ("|" in before and "|" not in own):
        return False
    if wrapped and _starts_block(text, start, end, after):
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


def _starts_block(text: str, start: int, end: int, lead: str) -> bool:
    """Whether a line that opens with `lead` starts an item, field or heading, or follows one."""
    earlier = text[max(0, start - 2000) : start]
    line = earlier.rpartition("\n")[2]
    later = text[end : end + 2000]
    if re.match(_BULLET, lead) and "/*" not in lead:
        opened = earlier.rfind("/*") > earlier.rfind("*/")
        closed = re.match(r".*(?:\n[ \t]*\*.*)*?\n[ \t]*\*/", later)
        return not (lead.strip() == "*" and (opened or closed or lead.startswith(" * ")))
    if re.search(_LINE_START + re.escape(lead) + _KEY, line) and re.match(_KEY, later):
        return True  # two fields of a YAML map
    above, below = re.search(_LINE_START + "(#{1,6}) ", line), re.match(r"(#{1,6}) ", lead)
    if above and below:
        return above[1] != below[1]  # the same marker twice is a wrapped comment
    return bool(above and "#" not in lead) or bool(below and "#" not in line)
