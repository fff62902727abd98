"""Decide whether a run of letters is a word of its own, or only part of a longer one."""

import re

from scar_tools.privacy.folding import fold, is_invisible, is_unspaced, script
from scar_tools.privacy.spellings import starts_word

_STYLE = r"(?i:b|i|u|s|em|strong|mark|span|code|del|ins|kbd|small|wbr)"
_MARK = rf"(?:\*{{1,3}}|~~|`|\]\([^()\s]{{0,70}}\)(?=[a-z])|</?{_STYLE}(?: [^<>]{{0,60}})?/?>)"
_MARK_ENDS = "*~`<>]"
_REACH = 80
# Endings that leave a name a name: what gets run on to it in a host or bucket, and case endings.
_ENDINGS = {"prod", "dev", "staging", "stg", "qa", "uat", "corp", "inc", "db", "api", "app", "hq"}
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
    # The more the span looks like a word of its own, the more it takes to call it chance.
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
    """A tag or link target is markup; `*` and its like need a partner, which `a*b` lacks."""
    if mark[0][0] in "<]":
        return True
    left = text[max(0, mark.start() - _REACH) : mark.start()].rpartition(" ")[2]
    return mark[0] in left or mark[0] in text[mark.end() : mark.end() + _REACH].partition(" ")[0]
