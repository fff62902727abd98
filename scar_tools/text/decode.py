"""Bytes to text: UTF-8, or the encoding that a byte-order mark names."""

import codecs
from typing import NamedTuple

from scar_tools.errors import ScarError

_ASCII = bytes(range(128))
# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Undecodable(ScarError):
    def __init__(self, line: int) -> None:
        super().__init__("is not UTF-8, or UTF-16 with a byte-order mark", "save it as UTF-8")
        self.line = line


class Saved(NamedTuple):
    """A file's text with its own line ends, and how to turn it back into the same bytes."""

    text: str
    mark: bytes
    encoding: str

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def split_mark(data: bytes) -> tuple[bytes, str]:
    """Return the byte-order mark, which may be empty, and the encoding of what follows it."""
    if data[:1] not in b"\0\xef\xfe\xff":  # as nearly every file starts
        return b"", "utf-8"
    return next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", "utf-8"))


def as_saved(data: bytes, *, any_bytes: bool = False) -> Saved:
    """Decode for editing. With `any_bytes`, invalid UTF-8 is kept, as `surrogateescape` does."""
    mark, encoding = split_mark(data)
    try:
        text = data[len(mark) :].decode(encoding, "surrogateescape" if any_bytes else "strict")
    except UnicodeDecodeError as error:
        raise Undecodable(data.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text and not any_bytes:  # UTF-16 without a mark, or not text at all
        raise Undecodable(text.count("\n", 0, text.index("\0")) + 1)
    return Saved(text, mark, encoding)


def line_end(text: str) -> str:
    """The line end that most of a text's lines have."""
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes, name: str = "") -> str:
    """The text, with `\\n` line ends. With a `name`, a failure's message says where."""
    try:
        return unix_lines(as_saved(data).text)
    except Undecodable as error:
        if name:
            raise ScarError(f"{name}:{error.line}: {error.problem}", error.fix) from None
        raise


def decode_lossy(data: bytes) -> str:
    """Return the text with its own line ends, and U+FFFD for each invalid byte."""
    mark, encoding = split_mark(data)
    return data[len(mark) :].decode(encoding, "replace")


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON and file names can hold and UTF-8 cannot, with `?`."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def non_ascii(text: str) -> str:
    """The characters of `text` that are not ASCII, in their order."""
    return "" if text.isascii() else text.encode("utf-8", "ignore").translate(None, _ASCII).decode()
