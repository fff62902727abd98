"""Finding dates in titles, names and prose."""

import contextlib
import re

from scar_tools.text.dates import parse_date

BLANK_DATE = re.compile(r"[\[(`*]*(YYYY|20XX)-?MM-?DD|\[date\]", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}(?:([-/.])(?:\d\d?|{_MONTH})\1\d\d?|[01]\d[0-3]\d"
    r"| ?[年년] ?\d\d? ?[月월] ?\d\d?[日일]?)"
    rf"|\d\d?([-/.])\d\d?\2{_YEAR}"
    rf"|{_DAY}(?: of)?[- ]{_MONTH}\.?,?[- ]{_YEAR}"
    rf"|\b{_MONTH}\.? {_DAY},? {_YEAR})(?!\d)",
    re.IGNORECASE,
)
_TIME = r"(?:[T ]\d\d?:\d\d(?::[\d.]+)?(?: ?[AP]M\b|Z|[+-]\d\d:?\d\d)?)?"
_LEADING = re.compile(rf"[\s\[(（*]*\0{_TIME}[\s\])）*:：|·,—–-]*")
_BRACKETED = re.compile(rf" ?[(（\[]\0{_TIME}[)）\]]|[ ,|—–-]{{1,6}}\0$")


def date_in(*texts: str) -> str:
    """The first whole date in any of `texts`. An ambiguous one is never guessed."""
    for match in (match for text in texts for match in _DATE.finditer(text)):
        with contextlib.suppress(ValueError):
            return parse_date(match[0])
    return ""


def start_of(text: str, length: int) -> str:
    """So many first characters, and any digits after them: a date that is cut short is another."""
    return text[:length] + re.split(r"\D", text[length : length + 4])[0]


def without_date(name: str) -> str:
    """`2026-04-07 — Pin the locale` or `Pin the locale (2026-04-07)` as `Pin the locale`."""
    match = _DATE.search(name)
    if match is None:
        return name.strip()
    marked = f"{name[: match.start()]}\0{name[match.end() :]}"
    leading = _LEADING.match(marked)
    marked = marked[leading.end() :] if leading else _BRACKETED.sub("", marked)
    return marked.replace("\0", match[0]).strip()
