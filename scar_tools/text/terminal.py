"""Making users' text safe to print."""

import re

from scar_tools.text.wording import squeezed

# Control characters, Unicode's line ends, and the characters that reorder or hide text.
_UNSAFE = (
    *range(0x20),
    *range(0x7F, 0xA0),
    0x200B,
    *range(0x2028, 0x202F),
    *range(0x2060, 0x206A),
    0xFEFF,
)
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _UNSAFE}
_ESCAPES_IN_LINES = {code: escape for code, escape in _ESCAPES.items() if chr(code) not in "\t\n"}
_SPACES = dict.fromkeys(_UNSAFE, " ")
_ANSI = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?"


def strip_ansi(text: str) -> str:
    """Remove a terminal's escape sequences: colours, cursor moves and titles."""
    return re.sub(_ANSI, "", text) if "\x1b" in text else text


def printable(text: str, *, lines: bool = True) -> str:
    """Write unsafe characters as escapes. With `lines`, line breaks and tabs are kept."""
    return _replaced(text, _ESCAPES_IN_LINES if lines else _ESCAPES)


def one_line(text: str) -> str:
    """Return the text on one line, with a space for each run of spaces and unsafe characters."""
    return squeezed(_replaced(text, _SPACES))


def _replaced(text: str, table: dict[int, str]) -> str:
    if text.isprintable():
        return text
    return text.translate(table).encode("utf-8", "backslashreplace").decode()
