"""Cutting a long text into overlapping parts, so that searching it takes bounded memory."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SIZE = 1 << 20  # characters
_OVERLAP = 1 << 15  # more than any name or credential takes, however it is escaped
_LONGEST_ENCODED_RUN = 1 << 23
# What base64 and hex never hold, even when they are wrapped, quoted or escaped.
_OUTSIDE_ENCODING = r"""[^\w+/=\s"'\\,>#:%-]|[g-z] [g-z]"""


class Window(NamedTuple):
    """A part, with some of the text on each side. Each character is the `own` of one window."""

    text: str
    offset: int
    own: range  # indexes in the whole text


def windows(text: str) -> Iterator[Window]:
    """An encoded run is kept in one window, as it may be readable only from its start."""
    start = 0
    while start < len(text):
        end = start + SIZE
        if end < len(text):
            last = end + _LONGEST_ENCODED_RUN
            gap = re.compile(_OUTSIDE_ENCODING).search(text, end, last)
            end = gap.end() if gap else last
        offset = max(start - _OVERLAP, 0)
        yield Window(text[offset : end + _OVERLAP], offset, range(start, end))
        start = end
