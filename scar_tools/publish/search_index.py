"""The index that `assets/search.js` reads. The files are scripts, so that they load from disk too.

    search/lessons.js     rows: [address, title, HTML of the row, ["tag=dates", ...], date]
                          labels: the name of each filter; parts: the names of the word files
    search/words-A.js     for the words that start with one letter: `groups`, each a stem's words
                          with their postings, and `minor`, the words that say nothing alone
    search/words-all.js   every word, for correcting a typo

Postings alternate the step to the next row's number and how strongly that row has the word. They
are plain numbers, because packed text could spell a denylist term by chance.
"""

import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from scar_tools.text.vocabulary import EMPTY_WORDS
from scar_tools.text.words import pieces, stem, words

CALL = b"scarSearchData("
_IN_TITLE, _IN_HEADLINE, _STEPS_FOR_COUNT = 10, 6, 6  # few steps compress well
_K1, _B = 1.5, 0.6  # BM25's
_OTHER_PARTS = 16
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")


class SearchEntry(NamedTuple):
    """A page that search can find. The headline is what it says of itself: tags, triggers."""

    url: str
    title: str
    html: str
    text: str
    headline: str = ""
    filters: Sequence[str] = ()
    date: str = ""


def index_files(
    entries: Sequence[SearchEntry], labels: Mapping[str, str]
) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file."""
    postings = _postings(entries)
    parts: dict[str, dict[str, dict[str, list[int]]]] = defaultdict(lambda: defaultdict(dict))
    for word in sorted(postings):
        parts[_part_of(word)][stem(word)][word] = postings[word]
    rows = [(entry.url, entry.title, entry.html, entry.filters, entry.date) for entry in entries]
    # Postings count rows, so a browser must not mix the files of two builds.
    version = zlib.crc32("\n".join(entry.url for entry in entries).encode())

    def file(name: str, **data: Any) -> tuple[str, bytes]:
        data |= {"name": name, "version": version}
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return f"search/{name}.js", b"%s%s)\n" % (CALL, text.encode())

    yield file("lessons", rows=rows, labels=labels, parts=list(parts))
    yield file("words-all", words=[word for word in sorted(postings) if word.isalpha()])
    for part, groups in parts.items():
        minor = sorted(word for word in EMPTY_WORDS if _part_of(word) == part)
        yield file(f"words-{part}", groups=list(groups.values()), minor=minor)


def _postings(entries: Sequence[SearchEntry]) -> dict[str, list[int]]:
    mean = sum(len(entry.text) for entry in entries) / max(1, len(entries)) or 1
    postings: dict[str, list[int]] = defaultdict(list)
    last: dict[str, int] = {}
    for number, entry in enumerate(entries):
        title, headline = _counts(entry.title), _counts(entry.headline)
        damping = _K1 * (1 - _B + _B * len(entry.text) / mean)
        for word, count in _counts(f"{entry.title}\n{entry.headline}\n{entry.text}").items():
            if word in title:
                bonus = _IN_TITLE
            elif word in EMPTY_WORDS:
                continue
            else:
                bonus = _IN_HEADLINE * (word in headline)
            strength = 1 + bonus + 2 * int(_STEPS_FOR_COUNT * count / (count + damping))
            postings[word] += (number - last.get(word, 0), strength)
            last[word] = number
    return postings


def _counts(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word, count in Counter(words(_LINK_TARGET.sub(" ", text))).items():
        for piece in _pieces(word):
            counts[piece] = counts.get(piece, 0) + count
    return counts


_pieces = lru_cache(maxsize=1 << 16)(pieces)


def _part_of(word: str) -> str:
    return word[0] if "a" <= word[0] <= "z" else str(ord(word[0]) % _OTHER_PARTS)
