"""The index that `assets/load.js` reads. Recall's keyword score gives every figure in it.

    search/index.json     rows: [address, title, HTML of the row, ["tag=dates", ...], date]
                          labels: the name of each filter; parts: the names of the word files
                          score: the constants that the browser needs to add up a query
    search/words-A.json   for the words that start with one letter: `terms`, each a stem's
                          [words, IDF, steps to each next row, gains], and the stop words, `minor`

A gain is a whole number of `score.steps`, doubled, plus 1 if the term is in the row's headline.
These are plain numbers, because packed text could spell a denylist term by chance.

A page on disk may load scripts but no JSON. For it, `offline/index.js` repeats all those files, and
`offline/texts.js` has each row's text, in which to look for a phrase.
"""

import io
import json
import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from scar_tools.brain.settings.tables import RecallSettings
from scar_tools.recall import keywords
from scar_tools.recall.document import term_entries
from scar_tools.text.vocabulary import EMPTY_WORDS, content
from scar_tools.text.words import words

ROWS = "search/index.json"
_JSON_START, _SCRIPT_START = b'{"scarIndex":', b"scarSearchData("
_STEPS = 30  # few steps compress well
_LEAST_IDF = 0.01  # a search for nothing but stop words still has an order
_OTHER_PARTS = 16
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_SIGNED = re.compile(r"(\+(?<=\b[A-Za-z]\+)\+|#(?<=\b[A-Za-z]#))(?![A-Za-z_+#])")  # C++, C#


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
    entries: Callable[[], Iterable[SearchEntry]], labels: Mapping[str, str]
) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file. The entries are too large to keep in memory."""
    terms, length = _terms(entries())
    parts: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {"terms": [], "minor": []})
    for term in terms:
        parts[_part_of(term[0][0])]["terms"].append(term)
    for word in sorted(EMPTY_WORDS):
        parts[_part_of(word)]["minor"].append(word)
    score = {
        "steps": _STEPS,
        "padding": keywords.PADDING,
        "unseen": round(keywords.unseen_weight(length), 3),
        "headline": keywords.HEADLINE_BONUS,
        "name": keywords.NAME_BONUS,
        "floor": RecallSettings().floor,
    }
    rows = [(entry.url, entry.title, entry.html, entry.filters, entry.date) for entry in entries()]
    files = {"index": {"rows": rows, "labels": labels, "parts": list(parts), "score": score}}
    # Postings count rows, so a browser must not mix the files of two builds.
    whole = _json(files | parts)
    for name, data in (files | parts).items():
        yield f"search/{name}.json", _json({"scarIndex": zlib.crc32(whole), **data})
    yield "offline/index.js", b'%s"index",%s)\n' % (_SCRIPT_START, whole)
    del terms, parts
    texts = io.BytesIO()
    texts.write(_SCRIPT_START + b'"texts",[')
    for number, entry in enumerate(entries()):
        texts.write(b"," * bool(number) + _json(_plain(f"{entry.headline}\n{entry.text}")))
    texts.write(b"])\n")
    yield "offline/texts.js", texts.getvalue()


def is_index_file(path: str, data: bytes) -> bool:
    start = {"search": _JSON_START, "offline": _SCRIPT_START}.get(path.partition("/")[0])
    return bool(start and data.startswith(start))


def _terms(entries: Iterable[SearchEntry]) -> tuple[list[Any], int]:
    """The index's terms, and the length of all the entries."""
    postings: dict[str, array[int]] = defaultdict(lambda: array("I"))  # rows and postings in turn
    lengths, seen = {}, set()
    for number, entry in enumerate(entries):
        headline, text = _spelled(f"{entry.title}\n{entry.headline}"), _spelled(entry.text)
        counted, lengths[number] = term_entries(headline, text)
        seen.update(words(f"{headline}\n{text}"))
        # Recall ignores stop words, but a reader may look up a title's `any` or `this`.
        minor = EMPTY_WORDS.intersection(words(entry.title.lower()))
        for term, posting in (counted | {f"{word} ": 3 for word in minor}).items():
            postings[term].extend((number, posting))
    forms = defaultdict(set)
    for word in seen:
        for piece, term in content(word):
            forms[term].add(piece)
    gain, terms = keywords.gain_function(lengths), []
    for term in sorted(postings):
        rows = dict(zip((both := postings.pop(term))[::2], both[1::2], strict=True))
        idf = max(_LEAST_IDF, round(keywords.idf(term, len(rows), len(lengths)), 2))
        steps = [row - last for last, row in pairwise([0, *rows])]
        gains = [2 * max(1, round(_STEPS * gain(p, lengths[n]))) + p % 2 for n, p in rows.items()]
        terms.append((sorted(forms[term]) or [term.strip()], idf, steps, gains))
    return terms, sum(lengths.values())


def _plain(text: str) -> str:
    return _LINK_TARGET.sub(" ", text)


def _spelled(text: str) -> str:
    """The text with C++ as Cpp and C# as Csharp, as `assets/words.js` reads them."""
    return _SIGNED.sub(lambda sign: "sharp " if sign[0] == "#" else "pp ", _plain(text))


def _json(data: Any) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()


def _part_of(word: str) -> str:
    return f"words-{word[0] if 'a' <= word[0] <= 'z' else ord(word[0]) % _OTHER_PARTS}"
