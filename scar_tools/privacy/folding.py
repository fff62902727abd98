"""Reduce text to its bare letters and digits, so that spellings of one name compare equal."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from scar_tools.text.decode import non_ascii

_ASCII = bytes(range(128))
_PUNCTUATION = bytes(code for code in _ASCII if not chr(code).isalnum())
_LOWER = bytes(range(256)).lower()
_FEW = 24  # up to this many distinct characters, one replace() each is fastest

# Letters that Unicode neither decomposes nor names as "X WITH ...".
_PLAIN = {
    "æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "ŋ": "n", "ĸ": "k", "ə": "e", "ǝ": "e",
    "ɛ": "e", "ɔ": "o", "ɑ": "a", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه", "ґ": "г",
    "ך": "כ", "ם": "מ", "ן": "נ", "ף": "פ", "ץ": "צ",
}  # fmt: skip
_BLANK_LETTERS = "\u0640\u115f\u1160\u3164\uffa0"  # the Arabic stretch mark and Hangul fillers
_APOSTROPHE_LETTERS = "ʹʺʻʼʽʾʿˈ"
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


@cache
def fold(char: str) -> str:
    """The letters or digits that one character stands for, or "" for any other character."""
    if char.isascii():
        return char.lower() if char.isalnum() else ""
    if is_invisible(char) or char in _APOSTROPHE_LETTERS:
        return ""
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.digit(char))
    if category[0] not in "LMN" and not _is_enclosed_letter(char):
        return ""
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return "".join(map(_plain, parts))


def _is_enclosed_letter(char: str) -> bool:
    name = unicodedata.name(char, "")
    return "LATIN" in name and "LETTER" in name


def _plain(char: str) -> str:
    if char.isascii():
        return fold(char)
    if char in _PLAIN:
        return _PLAIN[char]
    if is_invisible(char) or char in _APOSTROPHE_LETTERS:
        return ""
    name = unicodedata.name(char, "")
    if "LATIN" in name:  # "LATIN SMALL LETTER L WITH STROKE", "... DOTLESS I", "... U BAR"
        letters = [word for word in name.partition(" WITH ")[0].split() if len(word) == 1]
        if len(letters) == 1:
            return letters[0].lower()
    return char if unicodedata.category(char)[0] in "LMN" else ""


@cache
def is_invisible(char: str) -> bool:
    """Whether a reader sees no break here: a format character, an accent or an optional vowel.

    The vowel signs of Indic scripts and the voicing marks of kana tell words apart, so they
    count as letters.
    """
    category = unicodedata.category(char)
    if category in ("Mn", "Me"):
        return not ("\u0900" <= char <= "\u17ff" or char in "\u3099\u309a")
    return category == "Cf" or char in _BLANK_LETTERS


@cache
def script(char: str) -> str:
    """The first word of a letter's Unicode name, such as LATIN or KATAKANA."""
    name = unicodedata.name(fold(char)[:1] or char, "CJK").replace("-", " ")
    return name.removeprefix("COMBINING ").replace("IDEOGRAPHIC", "CJK").partition(" ")[0]


def is_unspaced(char: str) -> bool:
    """Whether the letter's script runs words, or their particles, together."""
    return not char.isascii() and script(char) in _UNSPACED


def beyond_ascii(text: str) -> set[str]:
    """The distinct characters of `text` that are not ASCII."""
    return set(non_ascii(text))


def replace_each(text: str, changes: dict[str, str]) -> str:
    """Replace characters beyond ASCII. Replacing a replacement must change nothing more."""
    if len(changes) > _FEW:
        table = str.maketrans(changes)
        return re.sub(r"[^\0-\x7f][^\0-\x7f]*", lambda run: run[0].translate(table), text)
    for char, replacement in changes.items():
        text = text.replace(char, replacement)
    return text


def squeeze(text: str) -> str:
    """Return the text's letters and digits alone, each through `fold`."""
    data = text.encode("utf-8", "ignore").translate(_LOWER, _PUNCTUATION)
    if data.isascii():
        return data.decode()
    others = set(data.translate(None, _ASCII).decode())
    if not any(map(fold, others)):
        return data.decode("ascii", "ignore")
    return replace_each(data.decode(), {char: fold(char) for char in others if fold(char) != char})


def automaton(keys: Iterable[str]) -> Any:
    """A search for all the keys at once. Its `iter` yields (last index, key)."""
    import ahocorasick

    search = ahocorasick.Automaton()
    for key in keys:
        search.add_word(key, key)
    search.make_automaton()
    return search


def classify(text: str, table: bytes) -> bytes:
    """Map each character to one byte through a `class_table`, which is quick to search."""
    return as_ascii(text).translate(table)


@lru_cache(maxsize=1)
def as_ascii(text: str) -> bytes:
    """One byte for each character. Several searches in a row ask for the same text."""
    return text.encode("ascii", "replace")


def class_table(**classes: str) -> bytes:
    """A table that maps each given character to its keyword, and all others to a dot."""
    table = bytearray(b"." * 256)
    for name, members in classes.items():
        for member in members:
            table[ord(member)] = ord(name)
    return bytes(table)


LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
DIGITS = "0123456789"
