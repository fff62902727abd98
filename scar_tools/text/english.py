"""Whether a word is English. The word list takes a tenth of a second to load, so ask last."""

from functools import cache

_ORDINARY = 100  # words that the list knows only from a dictionary have a count of 50
_COMMON = 10_000


def is_english(word: str) -> bool:
    """Whether the word, in any letter case, is in an English dictionary. Many first names are."""
    return word.lower() in _counts()


def is_ordinary(word: str) -> bool:
    """Whether the word is in everyday use, as Target and Stripe are."""
    return word.isascii() and " " not in word and _counts().get(word.lower(), 0) >= _ORDINARY


def is_common(word: str) -> bool:
    """Whether the word is among the few thousand that are used most."""
    return _counts().get(word.lower(), 0) >= _COMMON


@cache
def _counts() -> dict[str, int]:
    import gzip
    import json
    import pkgutil

    # SpellChecker() reads the same file, and then takes twice as long to prepare for corrections.
    data = pkgutil.get_data("spellchecker", "resources/en.json.gz") or b""
    return dict(json.loads(gzip.decompress(data)))
