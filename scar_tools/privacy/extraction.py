"""Extracting the text from a file of any kind, archives, databases and PDFs included."""

import os
import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.privacy.deflated import deflated_texts
from scar_tools.text.decode import Undecodable, decode, decode_lossy, split_mark, unix_lines

LARGEST = 128 << 20  # bytes that one file may unpack to, all levels together
_RTF = b"{\\rtf"
_DEEPEST = 4
_WIDE = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_LEGACY = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "koi8-r", "mac-roman", "cp850")
_LEGACY_CJK = ("cp932", "gb18030", "cp949", "big5", "euc-jp")
_CLOSED = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07")
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_CONTROLS = bytes(range(9)) + bytes(range(14, 27)) + bytes(range(28, 32))
_FIX = "so it cannot be checked; unpack it or keep it out of what is published"


class Reading(NamedTuple):
    """One decoding of a file. For a `binary` file it is fragments, with short words by chance."""

    text: str
    binary: bool = False
    repeated: bool = False  # an earlier reading has much of this text, on other lines


def readings(data: bytes) -> Iterator[Reading]:
    """Yield the text of the bytes: in every likely encoding, if theirs is unknown."""
    return _Unpacker().read(data, 0)


def is_document(data: bytes) -> bool:
    """Whether it is a PDF or RTF. Either can be all ASCII, and yet not show its text."""
    return _is_pdf(data) or data.startswith(_RTF)


def _is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf\0\t\n\r ").startswith(b"%PDF-")


def is_partly_unread(data: bytes) -> bool:
    """Whether a file is, or holds, binary data such as a picture, which is not text."""
    unpacker = _Unpacker()
    for _ in unpacker.read(data, 0):
        if unpacker.met_binary:
            break
    return unpacker.met_binary


def possible_texts(data: bytes) -> list[str]:
    """Return the text of a file that holds private terms: in every likely encoding, if invalid."""
    try:
        return [decode(data)]
    except Undecodable:
        return [unix_lines(reading.text.replace("\0", "")) for reading in _decoded(data)]


class _Unpacker:
    def __init__(self) -> None:
        self._room = LARGEST
        self.met_binary = False

    def read(self, data: bytes, depth: int) -> Iterator[Reading]:
        if data.startswith(_CLOSED):
            raise ScarError(f"this is a 7z or RAR archive, {_FIX}")
        if (
            data.startswith((b"\x1f\x8b\x08", b"PK\x03\x04", b"\xfd7zXZ\0", _ZSTANDARD))
            or _is_bzip2(data)
            or _is_tar(data)
        ):
            if depth >= _DEEPEST:
                raise ScarError(f"this archive is nested over {_DEEPEST} deep, {_FIX}")
            for member in self._members(data):
                yield from self.read(member, depth + 1)
        elif _is_pdf(data):
            yield from self._pdf(data, depth)
        else:
            if data.startswith(b"SQLite format 3\0") and depth < _DEEPEST:
                yield from self._rows(data, depth)
            yield from self._plain(data)
            if data.startswith(_RTF):
                from scar_tools.privacy.rtf import without_formatting

                yield from (r._replace(repeated=True) for r in _decoded(without_formatting(data)))

    def _plain(self, data: bytes) -> Iterator[Reading]:
        for reading in _decoded(data):
            yield reading
            if reading.binary and split_mark(data)[1] == "utf-8":
                self.met_binary = True
        if b"\0" in data:
            yield from self._deflated(data)

    def _deflated(self, data: bytes) -> Iterator[Reading]:
        if texts := list(map(self._counted, deflated_texts(data, self._room))):
            yield Reading(b"\n\n".join(texts).decode("utf-8", "replace"), binary=True)

    def _rows(self, data: bytes, depth: int) -> Iterator[Reading]:
        from scar_tools.privacy.sqlite import values

        texts = []
        for value in values(data):
            if isinstance(value, str):
                texts.append(self._counted(value.encode()))
            elif isinstance(value, bytes) and value.startswith((b"%PDF-", b"PK\x03\x04")):
                yield from self.read(self._counted(value), depth + 1)
        yield Reading(b"\n\n".join(texts).decode())

    def _pdf(self, data: bytes, depth: int) -> Iterator[Reading]:
        from scar_tools.privacy.pdf import read_pdf

        pdf = read_pdf(data) if depth <= _DEEPEST else None
        if pdf is None and not re.search(rb"/Filter|/Encrypt", data):  # so it hides nothing
            yield from self._plain(data)
            return
        if pdf is None:
            raise ScarError(
                "this PDF is damaged or encrypted, so it cannot be checked",
                "save it again, or keep it out of what is published",
            )
        self.met_binary |= pdf.has_pictures
        yield from map(Reading, pdf.texts)
        for file in pdf.files:
            yield from self.read(self._counted(file), depth + 1)
        yield Reading(_strings(data), binary=True)  # comments, and what an edit left behind
        yield from self._deflated(data)

    def _members(self, data: bytes) -> Iterator[bytes]:
        import bz2
        import gzip
        import io
        import lzma
        import tarfile
        import zipfile
        import zlib

        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        source = io.BytesIO(data)
        try:
            if _is_tar(data):
                with tarfile.open(fileobj=source, mode="r:") as tar:
                    for item in tar:
                        names = (item.name, item.linkname, item.uname, item.gname)
                        yield os.fsencode("\n\n".join([*names, *item.pax_headers.values()]))
                        if item.isfile() and (file := tar.extractfile(item)):
                            # A tar is no larger than its files, unless they are sparse.
                            content = file.read(self._room + 1 if item.issparse() else -1)
                            yield self._counted(content) if item.issparse() else content
                return
            if data.startswith(b"PK"):
                with zipfile.ZipFile(source) as archive:
                    yield archive.comment
                    for entry in archive.infolist():
                        yield entry.filename.encode() + b"\n\n" + entry.comment
                        with archive.open(entry) as member:
                            yield self._counted(member.read(self._room + 1))
                return
            if data.startswith(b"\x1f") and data[3:4] == b"\x08":  # the original file's name
                yield data[10:].partition(b"\0")[0]
            opener = {0x1F: gzip.open, 0xFD: lzma.open, 0x28: zstd.open}.get(data[0], bz2.open)
            with opener(source) as stream:  # type: ignore[operator]
                yield self._counted(stream.read(self._room + 1))
        except (
            OSError, EOFError, ValueError, RuntimeError, OverflowError,
            tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError,
        ):  # fmt: skip
            # The library's own message may name a member, and so a term.
            raise ScarError(f"this archive is damaged or encrypted, {_FIX}") from None

    def _counted(self, data: bytes) -> bytes:
        self._room -= len(data)
        if self._room < 0:
            raise ScarError(f"this archive unpacks to over {LARGEST >> 20} MiB, {_FIX}")
        return data


def _is_tar(data: bytes) -> bool:
    return data[257:265] in (b"ustar\x0000", b"ustar  \x00")


def _is_bzip2(data: bytes) -> bool:
    return data.startswith(b"BZh") and data[4:10] == b"1AY&SY"


def _decoded(data: bytes) -> Iterator[Reading]:
    if split_mark(data)[1] != "utf-8":
        yield Reading(decode_lossy(data))
        yield Reading(_strings(data), binary=True)  # `>>` may have added UTF-8
        return
    controls = len(data) - len(data.translate(None, _CONTROLS))
    if controls:
        yield from map(Reading, _strictly(data, _WIDE))
    if texts := list(_strictly(data, ("utf-8-sig",), controls=True)):
        yield Reading(texts[0])
    elif controls * 100 > len(data):
        yield Reading(_strings(data) + "\n\n" + _wide_strings(data), binary=True)
    else:
        guesses = (data.decode(encoding, "replace") for encoding in ("utf-8", *_LEGACY))
        seen = set()
        for text in chain(guesses, _strictly(data, _LEGACY_CJK + _WIDE)):  # one at a time
            if hash(text) not in seen:
                seen.add(hash(text))
                yield Reading(text)


def _strictly(data: bytes, encodings: tuple[str, ...], controls: bool = False) -> Iterator[str]:
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if controls or "\0" not in text:
            yield text


def _strings(data: bytes) -> str:
    text = data.decode("utf-8", "replace")
    return "\n\n".join(re.findall(r"[^\x00-\x08\x0b-\x1f\x7f\ufffd]{5,}", text))


def _wide_strings(data: bytes) -> str:
    """Strings in the Latin range of UTF-16, in either byte order."""
    found = re.findall(rb"(?:[\t\n\r -~\xa0-\xff]\0){4,}[ -~]?", data)
    return "\n\n".join(wide[::2].decode("latin-1") for wide in found)
