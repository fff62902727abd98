"""Undo one layer of escapes: backslashes, entities, percent signs and their like."""

import re
import unicodedata
from functools import lru_cache

from scar_tools.privacy.mapped_text import View

_HEX = "[0-9A-Fa-f]"
_NUMBERED = (
    rf"x{_HEX}{{2}}(?>\\x{_HEX}{{2}})*+|[0-3][0-7][0-7](?>\\[0-3][0-7][0-7])*+"
    rf"|u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|U00{_HEX}{{6}}"
    rf"|[ux]\{{{_HEX}{{1,6}}\}}|N\{{[A-Z -]{{3,80}}\}}|00{_HEX}{{2}}(?:{_HEX}{{2}})? ?"
)
_WINDOWS_HOME = r"(?<=[A-Za-z]:\\)[Uu]sers\\[\w.-]++\\?"  # folders, though `\n` may be among them
_BACKSLASH = rf"\\(?:{_WINDOWS_HOME}|{_NUMBERED}|\r?\n[ \t]*|[ -/:-@\[-`{{-~nrtfvbes])"
_ENTITY = rf"&(?:#[0-9]{{1,7}};?|#[xX]{_HEX}{{1,6}};?|[A-Za-z][A-Za-z0-9]{{1,31}};|nbsp)"
_PERCENT = rf"%(?:{_HEX}{{2}}(?>%{_HEX}{{2}})*+|u{_HEX}{{4}})"
_QUOTED_PRINTABLE = r"=(?:[0-9A-F]{2}(?>=[0-9A-F]{2})*+|\r?\n)"
_PUNYCODE = r"(?i)xn--[a-z0-9-]{2,59}"
_MOJIBAKE = "[Â-ï](?:(?<=[à-ï])[{0}]{{2}}|(?<![à-ï])[{0}])".format(
    "\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™"
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "e": "\x1b", "f": " ", "v": " ", "b": " ", "s": " "}
_COMMON_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
DEEPEST = 6  # layers
_REACH = 40  # no single escape is longer


def unescape(view: View) -> View:
    """Remove a layer of each kind. The same view comes back if there is none."""
    view = unescape_entities(unescape_backslashes(view))
    if "%" in view.text:
        view = view.rewrite(_PERCENT, _percent)
    if "=" in view.text:
        view = view.rewrite(_QUOTED_PRINTABLE, _quoted_printable)
    if "n--" in view.text or "N--" in view.text:
        view = view.rewrite(_PUNYCODE, _punycode)
    if not view.text.isascii() and b"\xc3" in view.text.encode("utf-8", "ignore"):  # from À to ÿ
        view = view.rewrite(_MOJIBAKE, _mojibake)
    return view


def fully_unescaped(text: str) -> str:
    """Return the text with every layer of escapes removed."""
    view = View(text)
    for _ in range(DEEPEST):
        view = unescape(view)
    return view.text


def unescape_backslashes(view: View) -> View:
    """Read the escapes of JSON, YAML, C, Python, CSS, Markdown and git's quoted paths."""
    return view.rewrite(_BACKSLASH, _backslash) if "\\" in view.text else view


def unescape_entities(view: View) -> View:
    """Read HTML's named and numbered characters."""
    return view.rewrite(_ENTITY, _entity) if "&" in view.text else view


def touches_escape(text: str, start: int, end: int) -> bool:
    r"""Whether a span starts or ends in or beside what can only be an escape.

    Such a span is judged once the escape is read: `r\u00e9sum\u00e9` does not hold "sum".
    `\n` and `%ac` are not certain, as `C:\nova` and `LIKE '%acme%'` show.
    """
    for edge in (start, end):
        low = max(0, edge - _REACH)
        near = text[low : edge + _REACH]
        for mark, pattern, read in _CERTAIN:
            for match in re.finditer(pattern, near) if mark in near else ():
                if match.start() <= edge - low <= match.end() and read(match[0]) != match[0]:
                    return True
    return False


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _character(digits: str) -> str:
    code = int(digits, 16)
    return chr(code) if code < 0x110000 and not 0xD800 <= code < 0xE000 else "\ufffd"


@lru_cache(maxsize=4096)
def _backslash(escape: str) -> str:
    kind = escape[1]
    if kind in "\r\n":
        return "\n"
    if len(escape) == 2:
        return _CONTROLS.get(kind, kind)
    if escape[2:6] == "sers":
        return escape
    if kind == "N":
        try:
            return unicodedata.lookup(escape[3:-1])
        except KeyError:
            return escape
    if escape[2] == "{":
        return _character(escape[3:-1])
    if kind == "x":
        return _text(bytes.fromhex(escape.replace("\\x", "")))
    if kind == "u" and len(escape) == 12:
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be")
    if kind in "uU":
        return _character(escape[2:])
    if len(escape) % 4 == 0 and re.fullmatch(r"(?:\\[0-7]{3})+", escape):
        return _text(bytes(int(digits, 8) for digits in escape.split("\\")[1:]))
    return _character(escape[1:])


@lru_cache(maxsize=4096)
def _entity(entity: str) -> str:
    if entity in _COMMON_ENTITIES:
        return _COMMON_ENTITIES[entity]
    import html
    from html.entities import html5

    return html.unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)


def _percent(run: str) -> str:
    return _character(run[2:]) if run[1] == "u" else _text(bytes.fromhex(run.replace("%", "")))


def _certain_percent(run: str) -> str:
    """Decode percent escapes, except a single non-ASCII one, which may be ordinary text."""
    return _percent(run) if len(run) > 3 or run[1] < "8" else run


def _quoted_printable(run: str) -> str:
    if run[1] in "\r\n":
        return "\n"
    if len(run) == 3 and run[1].isdigit() and run not in ("=20", "=3D", "=2E", "=5F"):
        return run  # far more likely `retries=30`
    return _text(bytes.fromhex(run.replace("=", "")))


def _punycode(label: str) -> str:
    try:
        return label[4:].lower().encode().decode("punycode")
    except UnicodeError:
        return label


def _mojibake(garbled: str) -> str:
    """Repair UTF-8 that was decoded as Windows-1252 or Latin-1."""
    data = b"".join(c.encode("latin-1" if c <= "\xff" else "cp1252", "replace") for c in garbled)
    return data.decode("utf-8", "ignore") or garbled


_CERTAIN = (
    ("\\", rf"\\(?:u{_HEX}{{4}}|U00{_HEX}{{6}}|x{_HEX}{{2}}|[0-3][0-7][0-7])", _backslash),
    ("&", _ENTITY, _entity),
    ("%", _PERCENT, _certain_percent),
)
