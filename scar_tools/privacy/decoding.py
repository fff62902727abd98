"""Every decoding of a text: as written, under each layer of escapes, and its base64 and hex."""

import binascii
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scar_tools.privacy.deflated import deflated_texts
from scar_tools.privacy.escapes import (
    DEEPEST,
    touches_escape,
    unescape,
    unescape_backslashes,
    unescape_entities,
)
from scar_tools.privacy.folding import DIGITS, LOWER, UPPER, class_table, classify
from scar_tools.privacy.mapped_text import Piece, Span, View
from scar_tools.privacy.markup import Form, strip_highlighting

_BASE64 = class_table(A=UPPER + DIGITS, a=LOWER + "+/-_")
_HEX = class_table(h=DIGITS + "abcdefABCDEF", s=" :-")
_BETWEEN_DIGITS = str.maketrans("", "", " :-")
_STANDARD = bytes.maketrans(b"-_", b"+/")
_NEXT_LINE = r"=?[ \t\"'\\+,]{0,4}\r?\n[ \t>#\"']{0,80}([\w+/-]+)"
_SHORTEST = 6
_LONG = 16  # from here a run may be wrapped, or start with something that is not base64
_INFLATED = 16 << 20
_UNREADABLE = "[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f-\x9f\ufffd]"
_READABLE_RUN = 12
_STRETCH = f"[^{_UNREADABLE[1:]}{{{_READABLE_RUN},}}"
_BLOB_DEPTH = 3


def decode_blobs(view: View) -> View | None:
    """Return the text in each base64 or hex run, a paragraph each, or None if there is none."""
    texts, pieces, size = [], [], 0
    for start, end, text in (*_base64_blobs(view.text), *_hex_blobs(view.text)):
        if text:
            texts.append(text + "\n\n")
            pieces.append(Piece(size, size + len(text) + 2, start, end))
            size += len(text) + 2
    return View("".join(texts), view, lambda: pieces) if texts else None


def _base64_blobs(text: str) -> Iterator[tuple[int, int, str]]:
    classes, next_line = classify(text, _BASE64), re.compile(_NEXT_LINE, re.A)
    end = 0
    # Unlike a word, encoded text has a capital or a digit after its first character.
    for match in re.finditer(rb"A(?<=[Aa]A)[Aa]*+(?<=[Aa]{%d})" % _SHORTEST, classes):
        if (at := match.start()) < end:
            continue
        start, end = classes.rfind(b".", 0, at) + 1, match.end()
        lines = [text[start:end]]
        while len(lines[-1]) >= _LONG and (more := next_line.match(text, end)):
            if not _continues(lines[-1], more):
                break
            lines.append(more[1])
            end = more.end()
        run = "".join(lines)
        if decoded := (_remembered_base64 if len(run) < 200 else _from_base64)(run):
            after = text[end : end + 2]
            yield start, end + len(after) - len(after.lstrip("=")), decoded


def _continues(line: str, more: re.Match[str]) -> bool:
    """Whether the next line is more of the blob, and not the prose or key that follows it."""
    after = more.string[more.end() : more.end() + 1]
    return more[0][0] != "=" and (after in "=\r\n\"'" or len(more[1]) >= min(len(line), _LONG))


def _from_base64(run: str) -> str:
    data = run.encode().translate(_STANDARD)
    texts = []
    for skip in range(4 if len(data) >= _LONG else 1):
        part = data[skip : len(data) - ((len(data) - skip) % 4 == 1)]
        texts.append(_readable(binascii.a2b_base64(part + b"==")))
    # A value too short to stand out may be one segment of a path or an identifier.
    segments = run.replace("_", "/").replace("-", "/").split("/")
    for segment in segments if len(segments) > 1 else ():
        if _SHORTEST <= len(segment) <= _LONG and not (segment[1:].islower() and segment.isalpha()):
            texts.append(_remembered_base64(segment))
    return "\n\n".join(filter(None, texts))


_remembered_base64 = lru_cache(maxsize=16384)(_from_base64)


def _hex_blobs(text: str) -> Iterator[tuple[int, int, str]]:
    classes = classify(text, _HEX)
    for start, rest in ((b"h" * 8, rb"h*+"), (b"hhshhshhshh", rb"(?>shh)*+")):
        pattern, at = re.compile(start + rest), classes.find(start)
        while at >= 0 and (match := pattern.match(classes, at)):  # `find` skips faster than `re`
            digits = text[at : match.end()].translate(_BETWEEN_DIGITS)
            yield *match.span(), _readable(bytes.fromhex(digits[: len(digits) // 2 * 2]))
            at = classes.find(start, match.end())
    if "0x" in text:
        for listed in re.finditer(r"0x[0-9a-fA-F]{2}(?>,?\s{0,20}0x[0-9a-fA-F]{2}){3,}+", text):
            yield *listed.span(), _readable(bytes.fromhex(re.sub(r"0x|[,\s]", "", listed[0])))


def _readable(data: bytes) -> str:
    """Return the data as text or, if it is binary, its long runs of text and what it deflates."""
    if len(data) >= 8 and 0 in data and data[1::2].count(0) * 5 >= len(data) * 2:
        data = data.decode("utf-16-le", "replace").encode()
    text = data.decode("utf-8", "replace")
    invalid = text.count("\ufffd")
    if not (invalid or re.search(_UNREADABLE, text)):
        return text
    if len(text) <= _READABLE_RUN:
        return ""
    found = re.findall(_STRETCH, text) if len(text) - invalid >= _READABLE_RUN else []
    for inner in deflated_texts(data, min(_INFLATED, 50 * len(data))):
        found.append(inner.decode("utf-8", "replace"))
    return "\n\n".join(found)


class Layer(NamedTuple):
    """One decoding of a text. A `final` one has no escapes left."""

    view: View
    final: bool

    def locate(self, start: int, end: int) -> Span | None:
        """Return the span in the original text, or None if it touches an escape not yet decoded."""
        if not self.final and touches_escape(self.view.text, start, end):
            return None
        return self.view.origin(start, end)


def layers(text: str, form: Form) -> Iterator[Layer]:
    """Yield the decodings of `text`, outermost first."""
    view = View(text)
    # In these formats escapes are unambiguous, so only the unescaped text is searched.
    if form == "page":
        view = unescape_entities(strip_highlighting(view))
    elif form == "json":
        view = unescape_backslashes(view)
    return _peel(view, _BLOB_DEPTH)


def _peel(view: View, blob_depth: int) -> Iterator[Layer]:
    for _ in range(DEEPEST):
        inner = unescape(view)
        if inner is view:
            break
        yield Layer(view, final=False)
        view = inner
    yield Layer(view, final=True)
    if blob_depth and (blobs := decode_blobs(view)):
        yield from _peel(blobs, blob_depth - 1)
