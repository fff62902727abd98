"""Finding the text that a tool has deflated, wherever in a file or an encoded value it lies."""

import re
import zlib
from collections.abc import Iterator
from functools import cache

_STEP = 4096
_ZIP_HEADER = 30
_RAW, _ZLIB_OR_GZIP = -15, 47
_NOT_TEXT = "[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]"


def deflated_texts(data: bytes, room: int) -> Iterator[bytes]:
    """The content of each zlib, gzip or zip stream that holds text, or of a bare stream.

    It stops once it has given more than `room` bytes.
    """
    for start, kind in _starts(data):
        if text := _inflated(data, start, kind, room):
            yield text
            if (room := room - len(text)) < 0:
                return


def _starts(data: bytes) -> Iterator[tuple[int, int]]:
    yield 0, _RAW
    for header in _headers().finditer(data):
        at = header.start()
        if header[0].startswith(b"PK"):  # the lengths of a name and an extra field end the header
            lengths = (int.from_bytes(data[n : n + 2], "little") for n in (at + 26, at + 28))
            yield at + _ZIP_HEADER + sum(lengths), _RAW
        else:
            yield at, _ZLIB_OR_GZIP


@cache
def _headers() -> re.Pattern[bytes]:
    """How each kind starts. zlib's two bytes name the method and window, and divide by 31."""
    pairs = (n.to_bytes(2) for n in range(0, 0x7900, 31) if n & 0x0F20 == 0x0800)
    return re.compile(b"|".join(map(re.escape, (*pairs, b"\x1f\x8b\x08", b"PK\x03\x04"))))


def _inflated(data: bytes, start: int, kind: int, room: int) -> bytes:
    """Nothing if no stream starts there, or as soon as it proves to hold pixels or the like."""
    stream, parts = zlib.decompressobj(kind), []
    for at in range(start, len(data), _STEP):
        try:
            part = stream.decompress(data[at : at + _STEP], room + 1)
        except zlib.error:
            return b""
        sample = part[:_STEP].decode("utf-8", "replace")
        if len(re.findall(_NOT_TEXT, sample)) > 2 + len(sample) // 20:
            return b""
        parts.append(part)
        if stream.eof or (room := room - len(part)) < 0:
            break
    text = b"".join(parts)
    return text if len(text) >= 12 else b""
