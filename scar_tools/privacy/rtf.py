"""Taking the formatting out of an RTF file. Headers, notes and properties follow its text."""

import re

_APART = rb"\\(?:\*|(?:info|fonttbl|colortbl|stylesheet|pict|footnote|header|footer)[lrf]?\b)"
_TOKEN = (
    rb"(?s)\\'([0-9a-fA-F]{2})|\\([a-zA-Z]+)(-?\d{1,9})? ?|\\(.)|([^\\{}\r\n]+)"
    rb"|([{}])(?=\s?\s?(%s)|)" % _APART
)
_MEANS = {
    **dict.fromkeys((b"par", b"cell", b"nestcell", b"row", b"page", b"sect", b"\r", b"\n"), b"\n"),
    **dict.fromkeys((b"line", b"tab", b"~", b"emspace", b"enspace"), b" "),
    **dict.fromkeys((b"_", b"endash", b"emdash"), b"-"),
    **dict.fromkeys((b"lquote", b"rquote"), b"'"),
    **{mark: mark for mark in (b"\\", b"{", b"}")},
}


def without_formatting(data: bytes) -> bytes:
    """The text, in the file's own code page. Other characters are written as in HTML."""
    texts, to_skip = [bytearray()], 0
    # For each open group: its text, whether it lists properties, and how many characters follow
    # each `\u` for readers without Unicode.
    groups = [(texts[0], False, 1)]
    for token in re.finditer(_TOKEN, data):
        code, word, number, symbol, plain, brace, apart = token.groups()
        text, is_list, stand_ins = groups[-1]
        if brace == b"{":
            if apart or is_list:
                texts.append(text := bytearray())
            groups.append((text, apart == rb"\info", stand_ins))
            to_skip = 0
        elif brace:
            del groups[max(len(groups) - 1, 1) :]
            to_skip = 0
        elif word == b"uc":
            groups[-1] = text, is_list, max(int(number or 0), 0)
        elif word == b"u" and number:
            text += b"&#%d;" % (int(number) % 0x10000)
            to_skip = stand_ins
        else:
            piece = bytes([int(code, 16)]) if code else plain or _MEANS.get(word or symbol, b"")
            text += piece[to_skip:]
            to_skip = max(to_skip - len(piece), 0)
    return b"\n\n".join(texts)
