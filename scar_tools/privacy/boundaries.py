"""Decide where a name starts and ends, and whether a gap between words splits it."""

import re
import unicodedata

from scar_tools.privacy.denylist import starts_word
from scar_tools.privacy.folding import fold, is_invisible, is_unspaced, script

_STYLE = r"(?i:b|i|u|s|em|strong|mark|span|code|del|ins|kbd|small|wbr)"
_MARK = rf"(?:\*{{1,3}}|~~|`|\]\([^()\s]{{0,70}}\)(?=[a-z])|</?{_STYLE}(?: [^<>]{{0,60}})?/?>)"
_MARK_ENDS = "*~`<>]"
_REACH = 80
# Suffixes that may follow a name: those common in host and bucket names, and case endings.
_ENDINGS = {"prod", "dev", "staging", "stg", "qa", "uat", "corp", "inc", "db", "api", "app", "hq"}
_WIDE_STOPS = "。、！？；，…؟।"
_LINE_BREAKS = str.maketrans({"\r": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n"})
_BULLET = r"[\s>#/;]*+(?:[-+*•◦▪‣–][ \t]|[•◦▪‣])"
_LINE_START = '(?:^|[">])'  # a line of source may have become a JSON string or an element
_KEY = r"[a-z_][\w-]*:\s"
_ABBREVIATIONS = ("mrs", "prof", "bros", "corp", "inc", "ltd", "dept", "univ", "st", "dr", "mr")
_AFTER_A_COMMA = ("inc", "llc", "llp", "ltd", "plc", "gmbh", "co", "corp", "jr", "sr", "and")
_ENDINGS |= {"а", "у", "е", "ы", "и", "ом", "ем", "ов", "ам", "ами", "ах"}
_PREFIXES = "وبلفكהובלמשכ"  # Arabic and Hebrew write "and", "in" and "to" as one letter in front


def starts_cleanly(text: str, start: int, size: int) -> bool:
    """Whether a word can start at `start`. `size` is the term's length in letters."""
    index = _look_back(text, start)
    if index < 0 or not fold(text[index]):
        return True
    if text[index] in _PREFIXES and size >= 4 and not fold(text[index - 1 : index] or " "):
        return True
    return _breaks(text[index], text[start], text[start + 1 : start + 2], size)


def ends_cleanly(text: str, start: int, end: int, size: int) -> bool:
    """Whether a word can end at `end`, or does so after a plural or another such ending."""
    index = _look_ahead(text, end)
    if index >= len(text) or not fold(text[index]):
        return True
    last = text[max(_look_back(text, end), start)]
    if _breaks(last, text[index], text[index + 1 : index + 2], size):
        return True
    if text[index].islower() and size >= 3 and text[start:end].isupper():
        return True
    ending = re.match(r"[a-zа-я]+|[A-ZА-Я]+(?![a-z])|", text[index : index + 12])
    rest = ending[0].lower() if ending else ""
    if size < 4 or text[index + len(rest) : index + len(rest) + 1].islower():
        return False
    hissing = text[start:end].lower().endswith(("s", "x", "z", "ch", "sh"))
    return rest in _ENDINGS or rest == ("es" if hissing else "s")


def splits_a_unit(text: str, start: int, end: int) -> bool:
    """Whether the span cuts a number or a syllable in two, which no term may do."""
    after = fold(text[end : end + 1] or " ")[:1]
    if after and (after in "\u3099\u309a" or "\u11a8" <= after <= "\u11ff"):
        return True
    before = text[max(0, start - 1) : start]
    return ((before + text[start]).isdecimal() and bool(before)) or (
        text[end - 1].isdecimal() and text[end : end + 1].isdecimal()
    )


def is_noise(text: str, start: int, end: int) -> bool:
    """Whether the span lies in a hash or other random string, where short terms occur by chance."""
    before = re.match(r"[A-Za-z0-9+/]*", text[max(0, start - 40) : start][::-1])
    after = re.match(r"[A-Za-z0-9+/]*", text[end : end + 40])
    left, right = before[0][::-1] if before else "", after[0] if after else ""
    word = re.split("[+/]", left)[-1] + text[start:end] + re.split("[+/]", right)[0]
    if len(word) > max(6, end - start + 2) and re.fullmatch(r"[0-9a-f]+|[0-9A-F]+", word):
        return True
    around = f"{left} {right}"
    # The more the span looks like a separate word, the more random its context must be.
    if len(around) < (40 if len(word) == end - start else 24 if text[start:end].istitle() else 11):
        return False
    capitals = sum(map(str.isupper, around)) / len(around)
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", around)
    return 0.2 < capitals < 0.7 and len(around) < 2.9 * len(pieces)


def _breaks(previous: str, char: str, following: str, size: int) -> bool:
    if is_unspaced(previous) or is_unspaced(char):
        return size > 4 or not script(previous) == script(char) == "KATAKANA"
    if starts_word(previous, char, following):
        return True
    return not (previous + char).isascii() and script(previous) != script(char)


def _look_back(text: str, start: int) -> int:
    """The index of the character that a reader sees before `start`, or -1."""
    index = start - 1
    while index >= 0 and start - index < _REACH and is_invisible(text[index]):
        index -= 1
    if index > 0 and text[index] in _MARK_ENDS:
        mark = re.compile(rf"{_MARK}\Z").search(text, max(0, index - _REACH), index + 1)
        if mark and _is_markup(text, mark):
            return mark.start() - 1
    return index


def _look_ahead(text: str, end: int) -> int:
    """The index of the character that a reader sees at `end`."""
    index = end
    while index < len(text) and index - end < _REACH and is_invisible(text[index]):
        index += 1
    if index < len(text) and text[index] in _MARK_ENDS:
        mark = re.compile(_MARK).match(text, index)
        if mark and _is_markup(text, mark):
            return mark.end()
    return index


def _is_markup(text: str, mark: re.Match[str]) -> bool:
    """Whether this is markup: a tag, a link target, or a paired mark such as `*`, unlike `a*b`."""
    if mark[0][0] in "<]":
        return True
    left = text[max(0, mark.start() - _REACH) : mark.start()].rpartition(" ")[2]
    return mark[0] in left or mark[0] in text[mark.end() : mark.end() + _REACH].partition(" ")[0]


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
    """Whether punctuation before white space is part of the name, as in "J. Doe" or "Acme, Inc"."""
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
