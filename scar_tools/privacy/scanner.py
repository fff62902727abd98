"""Scanning one text for what must not be published, and masking it."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

from scar_tools.errors import join_message
from scar_tools.privacy.addresses import find_emails, find_home_folders, find_private_addresses
from scar_tools.privacy.credentials import find_credentials
from scar_tools.privacy.decoding import Layer, layers
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.folding import squeeze
from scar_tools.privacy.mapped_text import replace_spans
from scar_tools.privacy.markup import (
    CleanBlocks,
    Form,
    form_of,
    is_tag_syntax,
    json_parts,
    plain_characters,
    strip_markup,
    unmix_scripts,
)
from scar_tools.privacy.terms import DISTINCTIVE, TermFinder
from scar_tools.privacy.windows import windows
from scar_tools.text.english import is_ordinary

TERM = "leak.term"
CREDENTIAL = "leak.credential"
EMAIL = "leak.email"
HOME_FOLDER = "leak.home-folder"
PRIVATE_ADDRESS = "leak.private-address"

TERMS = frozenset({TERM})
CREDENTIALS = frozenset({CREDENTIAL})
ALL = frozenset({TERM, CREDENTIAL, EMAIL, HOME_FOLDER, PRIVATE_ADDRESS})

MASK = "[redacted]"
_BARE_MASK = "[…]"  # for when a placeholder would itself be a hit
_MASK_ROUNDS = 8
_PROBLEMS = {
    TERM: "holds the private term listed at {}",
    CREDENTIAL: "holds {}",
    EMAIL: "holds an e-mail address",
    HOME_FOLDER: "holds the path of somebody's home folder",
    PRIVATE_ADDRESS: "holds a private network address",
}
_FIXES = {
    TERM: "reword it or use a placeholder such as <CLIENT>",
    CREDENTIAL: "remove it and revoke it, or if it is not real add it to "
    "leak.allow_credentials in scar.toml",
    EMAIL: "use one at example.com, or add it to leak.allow_emails in scar.toml",
    HOME_FOLDER: "start it with ~, or add it to leak.allow_home_folders in scar.toml",
    PRIVATE_ADDRESS: "use a placeholder such as <HOST>, or add it to leak.allow_addresses "
    "in scar.toml",
}
_ORDINARY_WORD = (
    "; if it is only the ordinary word, list the name with `scar deny NAME --exact-case`"
)


class Leak(NamedTuple):
    """Something that must not be published. `message` is safe to print; `reveal` is not."""

    line: int
    code: str
    detail: str  # where a term is listed, or the kind of a credential
    reveal: str
    ordinary: bool = False  # a capitalised term was met in another case, and is an everyday word

    @property
    def problem(self) -> str:
        return _PROBLEMS[self.code].format(self.detail or "the denylist")

    @property
    def fix(self) -> str:
        return _FIXES[self.code] + (_ORDINARY_WORD if self.ordinary else "")

    @property
    def message(self) -> str:
        return join_message(self.problem, self.fix)


class Allowed(NamedTuple):
    """Values or globs that are not leaks, on top of the built-in ones."""

    emails: tuple[str, ...] = ()
    home_folders: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    credentials: tuple[str, ...] = ()


class _Match(NamedTuple):
    start: int
    end: int
    code: str
    key: str  # the same for every spelling of one thing
    detail: str = ""


class Scanner:
    """Checks any number of texts against one denylist and one set of allowlists."""

    def __init__(self, terms: Iterable[Term], allowed: Allowed = Allowed()) -> None:  # noqa: B008
        self._terms = TermFinder(terms)
        self._allowed = allowed
        self._clean: dict[frozenset[str], CleanBlocks] = {}

    def scan(self, text: str, codes: Set[str] = ALL) -> list[Leak]:
        """The hits in `text`, in order. One thing is reported once a line."""
        return _hits(text, self._matches(text, codes))

    def scan_bytes(self, data: bytes, codes: Set[str] = ALL) -> list[Leak]:
        """The hits in a file of any kind. Raises `ScarError` if it cannot be looked into."""
        from scar_tools.privacy.extraction import readings

        hits: set[Leak] = set()
        for text, binary, repeated in readings(data):
            matches = self._matches(text, codes)
            if binary:
                matches = [match for match in matches if _is_unlikely_by_chance(text, match)]
            known = {hit[:3] for hit in hits}  # found by an earlier decoding
            if binary:
                known |= {(1, hit.code, hit.detail) for hit in hits}
            found = (hit._replace(line=1) if binary else hit for hit in _hits(text, matches))
            seen = {hit[1:] for hit in hits if repeated}
            hits.update(hit for hit in found if hit[:3] not in known and hit[1:] not in seen)
        return sorted(hits)

    def listed_in(self, text: str, terms: Iterable[Term]) -> set[Term]:
        """Return those of `terms` that occur in `text`. They must be terms of this scanner."""
        matches = self._matches(text, TERMS)
        keys, origins = {m.key for m in matches}, {m.detail for m in matches}
        return {t for t in terms if (t.origin in origins if t.regex else t.text in keys)}

    def mask(
        self, text: str, placeholder: Callable[[str, str], str] | None = None, codes: Set[str] = ALL
    ) -> str:
        """The text with every hit replaced, so that a scan of the result finds nothing.

        `placeholder(code, key)` gives the replacement. A term's key is the term as listed.
        """
        chosen: dict[tuple[str, str], str] = {}

        def replacement(match: _Match) -> str:
            if (match.code, match.key) not in chosen:
                new = placeholder(match.code, match.key) if placeholder else MASK
                chosen[match.code, match.key] = _BARE_MASK if self._matches(new, codes) else new
            return chosen[match.code, match.key]

        # A replacement makes new word boundaries, which can expose another hit.
        for attempt in range(2 * _MASK_ROUNDS):
            matches = _widest(self._matches(text, codes))
            if not matches:
                return text
            choose = replacement if attempt < _MASK_ROUNDS else lambda _: _BARE_MASK
            text = replace_spans(text, [(m.start, m.end, choose(m)) for m in matches])
        return ""

    def mask_path(self, path: str) -> str:
        """The path with each segment that takes part in a hit replaced whole."""
        return self._mask_whole(path, r"[^/\\]+")

    def mask_words(self, text: str) -> str:
        """The text with each word or path segment that takes part in a hit replaced whole."""
        return self._mask_whole(text, r"[^\s/\\:]+")

    def _mask_whole(self, text: str, unit: str) -> str:
        matches = self._matches(text, ALL)
        if not matches:
            return text
        spans = [
            (*segment.span(), MASK)
            for segment in re.finditer(unit, text)
            if any(m.start < segment.end() and segment.start() < m.end for m in matches)
        ]
        return self.mask(replace_spans(text, spans))

    def _matches(self, text: str, codes: Set[str]) -> list[_Match]:
        if not self._terms and codes <= TERMS:
            return []
        form, found = form_of(text), set()
        for part, offset, own in windows(text):
            if self._parts_are_clean(part, codes, form):
                continue
            for match in self._search(part, codes, form):
                start, end = match.start + offset, match.end + offset
                if start < own.stop and end > own.start:  # the others may be of a word cut short
                    found.add(match._replace(start=start, end=end))
        return sorted(found)

    def _parts_are_clean(self, text: str, codes: Set[str], form: Form) -> bool:
        """Whether a large document has no hits. Quicker than a full scan, which most never need."""
        if form == "json":
            return not any(self._search(part, codes, form) for part in json_parts(text))
        if form != "page":
            return False
        known = self._clean.setdefault(frozenset(codes), CleanBlocks())
        new = known.new_in(text)
        if self._search("</div>".join([*new, ""]), codes, form):
            return False
        known.add(new)
        return True

    def _search(self, text: str, codes: Set[str], form: Form) -> list[_Match]:
        found: set[_Match] = set()
        for layer in layers(text, form):
            found.update(self._shapes(layer, codes))
            if TERM in codes and self._terms:
                found.update(self._listed(layer, page=form == "page"))
        return sorted(found)

    def _listed(self, layer: Layer, page: bool) -> Iterator[_Match]:
        searches = [(layer, self._terms.find)]
        if layer.final:
            seen = unmix_scripts(strip_markup(layer.view))
            if seen is not layer.view:
                searches.append((Layer(seen, final=True), self._terms.find))
            if self._terms.patterns and (plain := plain_characters(seen)) is not seen:
                searches.append((Layer(plain, final=True), self._terms.find_patterns))
        for reading, find in searches:
            for start, end, term in find(reading.view.text):
                if page and is_tag_syntax(reading.view.text, start, end):
                    continue
                if span := reading.locate(start, end):
                    key = reading.view.text[start:end].lower() if term.regex else term.text
                    yield _Match(*span, TERM, key, term.origin)

    def _shapes(self, layer: Layer, codes: Set[str]) -> Iterator[_Match]:
        text = layer.view.text
        if CREDENTIAL in codes:
            for start, end, kind in find_credentials(text, self._allowed.credentials):
                if span := layer.locate(start, end):
                    yield _Match(*span, CREDENTIAL, text[start:end], kind)
        for code, find, allowed in (
            (EMAIL, find_emails, self._allowed.emails),
            (HOME_FOLDER, find_home_folders, self._allowed.home_folders),
            (PRIVATE_ADDRESS, find_private_addresses, self._allowed.addresses),
        ):
            for start, end in find(text, allowed) if code in codes else ():
                if span := layer.locate(start, end):
                    yield _Match(*span, code, text[start:end].lower())


def _hits(text: str, matches: list[_Match]) -> list[Leak]:
    if not matches:
        return []
    breaks = array("q", (found.end() for found in re.finditer(r"\n|\r(?!\n)", text)))
    hits: dict[tuple[int, str, str], Leak] = {}
    reported = dict.fromkeys(ALL, 0)
    for match in matches:
        if match.code != TERM and match.start < reported[match.code]:
            continue  # a token that is also the value of an assignment
        reported[match.code] = match.end
        line = bisect_right(breaks, match.start) + 1
        matched, key = text[match.start : match.end], match.key
        other_case = match.code == TERM and key.isalpha() and matched != key != key.lower()
        hit = Leak(line, match.code, match.detail, matched, other_case and is_ordinary(key))
        hits.setdefault((line, match.code, match.key), hit)
    return list(hits.values())


def _widest(matches: list[_Match]) -> list[_Match]:
    """Merge matches that overlap into the first and longest of them."""
    merged: list[_Match] = []
    for match in sorted(matches, key=lambda m: (m.start, -m.end)):
        if merged and match.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(match.end, merged[-1].end))
        else:
            merged.append(match)
    return merged


def _is_unlikely_by_chance(text: str, match: _Match) -> bool:
    """Whether a match in a binary file is too long, or too much like a word, to be chance."""
    matched = text[match.start : match.end]
    if match.code != TERM:
        return len(matched) >= 12 and matched.isascii()
    if len(squeeze(matched).encode()) >= DISTINCTIVE:
        return True
    before = text[max(0, match.start - 30) : match.start].rpartition("\n")[2]
    scrap = before + matched + text[match.end : match.end + 30].partition("\n")[0]
    worded = sum(map(len, re.findall(r"[A-Z]?[a-z]{2,} ?", scrap)))
    whole = scrap == matched and len(matched) >= 5 and matched[1:].islower() and matched.isalpha()
    return whole or (len(scrap) >= 14 and worded >= 0.7 * len(scrap))
