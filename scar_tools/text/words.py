"""Text as search terms, so that two spellings of one word meet.

`publish/assets/words.js` repeats `words` and `pieces` in the browser; change both together.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from scar_tools.text.decode import non_ascii

# Scripts written without spaces: Thai, Lao, kana, Han and Hangul.
_UNSPACED = "\u0e01-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# Indic vowel signs are marks, not letters, but belong to their word.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_SPACED = bytes(c if c > 127 or c == ord("_") or chr(c).isalnum() else 32 for c in range(256))
_ANY_WORD = f"[{_UNSPACED}]+|(?:[^\\W{_UNSPACED}]|[{_INDIC}])+"
_CONTRACTION = r"'(?:s|t|d|m|re|ve|ll)(?![A-Za-z0-9_])"
# toISOString is to, ISO, String; the s of URLs stays with its word.
_CASE_CHANGE = r"_+|(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z](?!s(?![a-z]))[a-z])"
_LONGEST = 40  # longer runs are hashes and encoded data


def terms(text: str) -> list[str]:
    """The terms of `text` in order. An identifier gives its parts and then itself as a whole."""
    return [term for word in words(text) for term in _word_terms(word)]


def words(text: str) -> list[str]:
    """Return words and identifiers as written, without accents or the endings of contractions."""
    others = non_ascii(text)
    if others and _without_accents(others) != others:
        others = non_ascii(text := _without_accents(text))
    if "'" in (text := text.replace("\u2019", "'")):
        text = re.sub(_CONTRACTION, "", text)
    if not (others and re.search(_ANY_WORD, others)):
        return text.encode("ascii", "replace").translate(_SPACED).decode().split()
    runs = text.encode("utf-8", "replace").translate(_SPACED).decode().split()
    return [w for run in runs for w in ([run] if run.isascii() else re.findall(_ANY_WORD, run))]


@lru_cache(maxsize=1 << 17)
def _word_terms(word: str) -> tuple[str, ...]:
    return tuple(stem(piece) for piece in pieces(word))


def pieces(word: str) -> list[str]:
    """Split one item of `words` into unstemmed lower-case parts and itself, or into bigrams."""
    if is_unspaced(word):
        return [word[at : at + 2] for at in range(max(1, len(word) - 1))]
    plain = word.isalpha() and (word.islower() or word.istitle())
    parts = [word] if plain else [part for part in re.split(_CASE_CHANGE, word) if part]
    if len(parts) > 1:
        parts.append("".join(parts))
    return [part.lower().replace("ß", "ss") for part in parts if len(part) <= _LONGEST]


def is_unspaced(word: str) -> bool:
    """Whether this item of `words` is a run of a script that marks no word boundaries."""
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def stem(piece: str) -> str:
    """The stem of a lower-case English word. Anything else is left alone."""
    if len(piece) > 2 and piece.isascii() and piece.isalpha():
        return str(_stemmer().stemWord(piece))
    return piece


def _without_accents(text: str) -> str:
    bare = re.sub("[\u0300-\u036f\u00ad]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("porter", 0)
