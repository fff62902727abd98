"""Finding denylist terms in one decoding of a text.

The text's bare letters and digits are searched first. The text itself is read only at each
candidate, to check what lies between and around its letters.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scar_tools.errors import ScarError
from scar_tools.privacy.boundaries import (
    ends_cleanly,
    is_noise,
    joins,
    splits_a_unit,
    starts_cleanly,
)
from scar_tools.privacy.denylist import Spelling, Term, compile_pattern, spellings, word_breaks
from scar_tools.privacy.folding import automaton, fold, is_invisible, is_unspaced, squeeze
from scar_tools.privacy.inflections import InflectionFinder
from scar_tools.text.decode import encodable

DISTINCTIVE = 7  # a run of this many letters is not found inside other words by chance
_WIDEST_GAP = 200
_STYLING = "*`~[]=^"


class Gap(NamedTuple):
    """Punctuation or space inside a candidate. `letters` is the number of letters before it."""

    letters: int
    start: int
    end: int


class TermFinder:
    """All the terms of a denylist, ready to be searched for together."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._spellings: dict[str, list[tuple[Spelling, Term]]] = {}
        self.patterns: list[tuple[Any, Term]] = []
        terms = list(terms)
        self._inflections = InflectionFinder(terms)
        for term in terms:
            if term.regex:
                self.patterns.append((_compiled(term), term))
                continue
            for spelling in spellings(term.text):
                self._spellings.setdefault(spelling.letters, []).append((spelling, term))
        self._automaton = automaton(self._spellings) if self._spellings else None

    def __bool__(self) -> bool:
        return bool(self._spellings or self.patterns)

    def find(self, text: str) -> Iterator[tuple[int, int, Term]]:
        """The span of each term in `text`."""
        yield from self.find_patterns(text)
        if self._automaton is None:
            return
        found = self._automaton.iter(squeeze(text))
        cursor = _Cursor(text)
        for position, letters in sorted((last + 1 - len(key), key) for last, key in found):
            if (start := cursor.seek(position)) is None:
                continue
            for spelling, term in self._spellings[letters]:
                end = _match(text, start, spelling)
                if end and (not term.exact_case or _is_exact(text, start, end, spelling)):
                    yield start, end, term
        yield from self._inflections.find(text)

    def find_patterns(self, text: str) -> Iterator[tuple[int, int, Term]]:
        """The span of each `re:` term in `text`."""
        if self.patterns:
            text = encodable(text)  # RE2 takes no lone surrogate
        for pattern, term in self.patterns:
            yield from ((m.start(), m.end(), term) for m in pattern.finditer(text) if m[0])


class _Cursor:
    """Turns rising positions in the squeezed text into positions in the text."""

    def __init__(self, text: str) -> None:
        self._text, self._index, self._letters = text, 0, 0

    def seek(self, position: int) -> int | None:
        """The index of the character whose letters start at `position`, if one does."""
        step = position - self._letters
        while step > 4:
            letters = len(squeeze(self._text[self._index : self._index + step]))
            if self._letters + letters > position:
                step //= 2
                continue
            self._index += step
            self._letters += letters
            step = position - self._letters
        while self._letters + (letters := len(fold(self._text[self._index]))) <= position:
            self._index += 1
            self._letters += letters
        return self._index if self._letters == position else None


def _compiled(term: Term) -> Any:
    pattern = compile_pattern(term.text)
    if pattern is None:
        raise ScarError(f"{term.origin}: this `re:` pattern is not valid RE2", "correct it")
    return pattern


def _match(text: str, start: int, spelling: Spelling) -> int | None:
    """Return the end of the term if a reader would see it at `start`, else None."""
    size = len(spelling.letters)
    clean_start = starts_cleanly(text, start, size)
    if size < DISTINCTIVE and not clean_start:
        return None
    end, gaps = _walk(text, start, size)
    if not end or splits_a_unit(text, start, end):
        return None
    own = word_breaks(spelling.text)
    if not _gaps_fit(text, start, gaps, own, spelling.letters):
        return None
    first, last = _edge_words(text, gaps, spelling.letters)
    if first < DISTINCTIVE and not clean_start:
        return None
    if last < DISTINCTIVE and not ends_cleanly(text, start, end, size):
        return None
    return None if size < DISTINCTIVE and is_noise(text, start, end) else end


def _is_exact(text: str, start: int, end: int, spelling: Spelling) -> bool:
    """Whether the match is a whole word in the term's own case. Any word is in `EventTarget`."""
    before, after = text[max(0, start - 2) : start], text[end : end + 1]
    if before[-1:].isalnum() and before[:1] != "\\" and not is_unspaced(before[-1]):
        return False
    if after.isalnum() and not is_unspaced(after):
        return False
    return _capitals(text[start:end]) == _capitals(spelling.text)


def _capitals(text: str) -> list[bool]:
    return [char.isupper() for char in text for _ in fold(char)]


def _edge_words(text: str, gaps: list[Gap], letters: str) -> tuple[int, int]:
    """Return the lengths of the match's first and last words. A long one needs no word boundary."""
    size = len(letters)
    cuts = [gap.letters for gap in gaps if text[gap.start : gap.end].strip(_STYLING)]
    in_prose = any(text[gap.start].isspace() for gap in gaps)
    if in_prose and letters.isascii():
        return 0, 0  # Station Nine is not in "workstation nine"
    if not cuts or (size >= 2 * DISTINCTIVE and not in_prose):
        return size, size
    return cuts[0], size - cuts[-1]


def _walk(text: str, start: int, size: int) -> tuple[int, list[Gap]]:
    """Return the end of the next `size` letters and their gaps; 0 if they cannot match."""
    gaps, count, index, after_letter, visible = [], 0, start, start, False
    while count < size:
        char = text[index]
        if letters := fold(char):
            if visible:
                gaps.append(Gap(count, after_letter, index))
            count, after_letter, visible = count + len(letters), index + 1, False
        elif not is_invisible(char):
            visible = True
            if index - after_letter > _WIDEST_GAP:
                return 0, []
        elif not visible:
            after_letter = index + 1
        index += 1
    while index < len(text) and "\u0300" <= text[index] <= "\u036f":
        index += 1
    return (index, gaps) if count == size else (0, [])


def _gaps_fit(text: str, start: int, gaps: list[Gap], own: dict[int, str], letters: str) -> bool:
    """Whether every gap in the candidate is one that a name may have."""
    cuts = {gap.letters for gap in gaps}
    if any(own[at] == "." and letters[at - 1 : at + 1].isdigit() for at in own.keys() - cuts):
        return False  # 10.1.2.3 is not 101.2.3
    for gap in gaps:
        previous = max((at for at in own if at < gap.letters), default=0)
        following = min((at for at in own if at > gap.letters), default=len(letters))
        words = letters[previous : gap.letters], letters[gap.letters : following]
        if not joins(text, gap.start, gap.end, own.get(gap.letters, ""), words):
            return False
    inner = [gap for gap in gaps if gap.letters not in own]
    return all(_may_split(text, start, gap, letters, len(gaps)) for gap in inner)


def _may_split(text: str, start: int, gap: Gap, letters: str, gaps: int) -> bool:
    """Whether a word of the term may be cut here. "Anet" is in `a_net`, but not in "a net"."""
    between, size = text[gap.start : gap.end], len(letters)
    if not between.strip(_STYLING + "_") and (size > 3 or "_" not in between):
        return True
    if is_unspaced(letters[gap.letters]) or is_unspaced(letters[gap.letters - 1]):
        return True
    if gaps == size - 1 and size > 2:  # every letter on its own
        return size > 4 or (between == "." and text[start].isupper())
    if size < 5:
        return between.startswith(("-\n", "-\r"))
    if between.startswith(("-\n", "-\r")) or not any(map(str.isspace, between)):
        return size >= DISTINCTIVE or not set(between) & set("'’(,")
    named = text[start].isupper() and text[start + 1].islower()
    if "\n" in between:
        return size >= DISTINCTIVE or named
    return size > DISTINCTIVE + 3 * (gaps - 1) or (named and text[gap.end].isupper())
