"""Finding listed names in their case forms, as in "w Wistuli" or "у Петровского"."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from scar_tools.privacy.declensions import SHORTEST_STEM, is_form_of
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.folding import automaton, fold, squeeze
from scar_tools.text.english import is_english, is_ordinary

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_WORD = f"{_LETTER}+"
_BETWEEN = r"[ \t\xa0\"«»„“”&.*_-]{0,5}\r?\n?[ \t>#*]{0,9}"
_AS_SPACES = bytes(code if code > 127 or chr(code).isalpha() else 32 for code in range(256))
_IS_BEYOND_ASCII = bytes(code > 127 for code in range(256))
_ONLY_ENGLISH = r"(?i)\b(?:the|and|with|that|this|from|which|were|have|should|when|not)\b"
_CODE = r"[={}]|\w[(_]|\w\.\w|::"
_NEAR = 60
_CHANGED = 3  # the most letters at the end of a name that a case ending replaces


class InflectionFinder:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._by_start: dict[str, list[tuple[Term, list[str], int]]] = {}
        for term in terms:
            if term.regex or re.search(r"[\d@/_]|\w\.\w\w", term.text):
                continue  # hosts and identifiers are not declined
            words = [squeeze(word) for word in re.findall(_WORD, term.text)]
            shortest = 4 if len(words) == 1 and words[0].isascii() else SHORTEST_STEM
            for place, word in enumerate(words):
                if len(word) >= shortest:
                    self._by_start.setdefault(word[:SHORTEST_STEM], []).append((term, words, place))

    def find(self, text: str) -> Iterator[tuple[int, int, Term]]:
        """The span of each name in which a word has a case ending."""
        for written, letters in self._likely_words(text) if self._by_start else ():
            for term, words, place in self._by_start[letters[:SHORTEST_STEM]]:
                name = words[place]
                if not (letters.startswith(name[:-_CHANGED]) and is_form_of(letters, name)):
                    continue
                if len(words) == 1 and len(name) < 5 and name.isascii() and not written.istitle():
                    continue
                for start in _places(written, text):
                    span = _whole_name(text, start, start + len(written), words, place)
                    if span and _is_meant(text, start, written, term, words, place):
                        yield *span, term

    @cached_property
    def _beginnings(self) -> Any:
        """A search for the part of each word that no ending changes, after a space."""
        names = (words[place] for rows in self._by_start.values() for _, words, place in rows)
        return automaton(f" {name[: max(SHORTEST_STEM, len(name) - _CHANGED)]}" for name in names)

    def _likely_words(self, text: str) -> list[tuple[str, str]]:
        """Each word that starts as a name does, once, as written and as `squeeze` gives it."""
        starts = self._by_start
        spaced = b" %s " % text.encode("utf-8", "replace").translate(_AS_SPACES)
        found = self._beginnings.iter(spaced.lower().decode("latin-1"))
        places = (last + 2 - len(key) for last, key in found)
        runs = {spaced[place : spaced.index(b" ", place)] for place in places}
        words = [run.decode() for run in runs if run.isascii()]
        if not text.isascii():
            initials = {"", *(start[0] for start in starts)}
            others = re.findall(_WORD, b" ".join(set(_runs_beyond_ascii(spaced))).decode())
            words += (word for word in others if fold(word[0])[:1] in initials)
        pairs = ((word, squeeze(word)) for word in set(words))
        return [pair for pair in pairs if pair[1][:SHORTEST_STEM] in starts]


def _runs_beyond_ascii(spaced: bytes) -> Iterator[bytes]:
    """The runs between spaces that are not all ASCII."""
    kinds, end = spaced.translate(_IS_BEYOND_ASCII), 0
    while (place := kinds.find(1, end)) >= 0:
        end = spaced.index(b" ", place)
        yield spaced[spaced.rindex(b" ", 0, place) + 1 : end]


def _places(word: str, text: str) -> Iterator[int]:
    """Where the word stands by itself, and not in a longer word or in encoded data."""
    start = -1
    while (start := text.find(word, start + 1)) >= 0:
        around = text[max(0, start - 1) : start] + text[start + len(word) : start + len(word) + 1]
        if not any(char.isalnum() or char == "+" for char in around):
            yield start


def _whole_name(
    text: str, start: int, end: int, words: list[str], place: int
) -> tuple[int, int] | None:
    """The span of the name around its word at `place`, if its other words are there too."""
    for word in words[place + 1 :]:
        after = re.compile(f"{_BETWEEN}({_WORD})").match(text, end)
        if not after or not _fits(after[1], word):
            return None
        end = after.end()
    for word in reversed(words[:place]):
        before = re.compile(rf"({_WORD}){_BETWEEN}\Z").search(text, max(0, start - _NEAR), start)
        if not before or not _fits(before[1], word):
            return None
        start = before.start()
    return start, end


def _fits(written: str, word: str) -> bool:
    return squeeze(written) == word or is_form_of(squeeze(written), word)


def _is_meant(
    text: str, start: int, written: str, term: Term, words: list[str], place: int
) -> bool:
    """Whether a form stands for the name, and is not some word of English text or of code."""
    name, end = words[place], start + len(written)
    if term.exact_case and written[:2] != re.findall(_WORD, term.text)[place][:2]:
        return False
    if not name.isascii():
        return True
    if len(words) > 1:
        return not is_english(written)
    capitalised = written.istitle() or (
        written[0].isupper()
        and written.startswith(term.text[:-1])
        and written[len(name) :].islower()
    )
    before = text[max(0, start - _NEAR) : start].rpartition("\n")[2]
    after = text[end : end + _NEAR].partition("\n")[0]
    near = f"{before} {after}"
    if not capitalised and re.search(r"[^\w\s.,!?-]", before[-2:] + after[:1]):
        return False
    marked = (not written.isascii() and term.text.isascii()) or len(written) > len(name) + 2
    if capitalised and marked and not re.search(_CODE, before[-1:] + written + after[:2]):
        return not is_english(written)
    if re.search(_ONLY_ENGLISH, near) or (near.isascii() and re.search(_CODE, near)):
        return False
    if re.search(_CODE, before[-2:] + written + after[:2]) or is_english(written):
        return False
    others = re.findall(_WORD, near)
    english = sum(is_english(word) and (len(word) > 1 or word in "aAI") for word in others)
    if capitalised:
        return len(others) < 2 or english < 0.7 * len(others)
    return " " in before + after and english < 0.5 * len(others) and not is_ordinary(name)
