"""Taking the formatting out of an RTF file. Headers, notes and properties stay."""

import re

_TOKEN = rb"(?s)\\'([0-9a-fA-F]{2})|\\([a-zA-Z]+)(-?\d{1,9})? ?|\\(.)|([^\\{}\r\n]+)|([{}])"
_MEANS = {
    **dict.fromkeys((b"par", b"cell", b"row", b"page", b"sect", b"\r", b"\n"), b"\n"),
    **dict.fromkeys((b"line", b"tab", b"~", b"emspace", b"enspace"), b" "),
    **dict.fromkeys((b"_", b"endash", b"emdash"), b"-"),
    **dict.fromkeys((b"lquote", b"rquote"), b"'"),
    **{mark: mark for mark in (b"\\", b"{", b"}")},
}


def without_formatting(data: bytes) -> bytes:
    """The text, in the file's own code page. Other characters are written as in HTML."""
    text, stand_ins, to_skip = bytearray(), [1], 0
    for token in re.finditer(_TOKEN, data):
        code, word, number, symbol, plain, brace = token.groups()
        if brace:
            to_skip = 0
            if brace == b"{":
                stand_ins.append(stand_ins[-1])
            elif len(stand_ins) > 1:
                stand_ins.pop()
        elif word == b"uc":  # how many characters follow each `\u`, for readers without Unicode
            stand_ins[-1] = max(int(number or 0), 0)
        elif word == b"u" and number:
            text += b"&#%d;" % (int(number) % 0x10000)
            to_skip = stand_ins[-1]
        else:
            piece = (
                bytes.fromhex(code.decode()) if code else plain or _MEANS.get(word or symbol, b"")
            )
            text += piece[to_skip:]
            to_skip = max(to_skip - len(piece), 0)
    return bytes(text)
