"""What a detector finds, and the lines of output that it looks through."""

import re
from typing import NamedTuple

from scar_tools.text.terminal import strip_ansi

_KEPT = 4 * 1024 * 1024  # of each end of a stream
_END = 96 * 1024  # tools announce a failure as they start or as they finish
_MIDDLE_MARKS = ("Traceback (most", "FAIL")
_AROUND = 8 * 1024
_LONGEST_LINE = 1000
_CI_STAMP = r"(?m)^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z "
# A box's edge, or the name of the step, container or package that a runner puts before each line.
_FRAME = (
    r"^(?:#\d+(?: \d+\.\d+)?(?: |$)|[a-z][\w.-]*[-_]\d+ +\|(?: |$)|@?[\w/-]+:[a-z][\w:-]*:(?: |$)"
    r"|[│┃║] ?){1,3}"
)


class Detection(NamedTuple):
    """One failure. Its text is as it was printed: credentials are redacted when it is filed."""

    trigger: str  # a record's `trigger`
    title: str
    excerpt: str
    identity: str  # the part that a repeat has too, give or take times, ids, paths and addresses
    names: str = ""  # of the failed tests: a repeat has exactly these
    command: str = ""
    exit_code: int | None = None


def shortened(text: str) -> str:
    """Shorten a long output to its two ends and the text around a failure between them."""
    if len(text) <= 2 * _END:
        return text
    places = (text.find(mark, _END - _AROUND, -_END) for mark in _MIDDLE_MARKS)
    middle = next((text[at - _AROUND : at + _AROUND] for at in places if at > 0), "")
    parts = (
        text[:_END].rpartition("\n")[0],
        middle.partition("\n")[2].rpartition("\n")[0],
        text[-_END:].partition("\n")[2],
    )
    return "\n".join(parts) if any(parts) else _cut(text)


def plain_lines(text: str) -> list[str]:
    """Return the lines as a terminal would show them, with over-long ones cut."""
    if "\n" not in text.rstrip():  # then a carriage return ends a line, rather than redraws it
        text = text.replace("\r", "\n")
    text = strip_ansi(text)
    if "Z " in text:
        text = re.sub(_CI_STAMP, "", text)
    if "\n\n\n" in text:
        text = re.sub("\n\n+", "\n\n", text)
    lines = (line.rstrip().rpartition("\r")[2] for line in text.replace("\0", "").split("\n"))
    return [line if len(line) <= _LONGEST_LINE else _cut(line) for line in lines]


def unframed(lines: list[str]) -> list[str]:
    """Return the lines without a prefix that a box or a runner put before two or more of them."""
    framed = matching(lines, _FRAME)
    if len(framed) < 2:
        return lines
    lines = list(lines)
    for at, match in framed:
        lines[at] = lines[at][match.end() :]
    return lines


def _cut(line: str) -> str:
    """Cut a line between words, because half a credential would escape redaction."""
    return line[: max(0, *(line.rfind(edge, 0, _LONGEST_LINE) for edge in ' \t,;"'))] + " ..."


def excerpt(lines: list[str], at: int, before: int = 3, after: int = 12) -> str:
    """Return the lines around line `at`, except bare base64, which may be part of a key."""
    near = lines[max(0, at - before) : at + after + 1]
    kept = (line for line in near if not re.fullmatch(r"\s*[A-Za-z0-9+/]{48,}=*", line))
    return "\n".join(kept).strip("\n")


def matching(lines: list[str], pattern: str) -> list[tuple[int, re.Match[str]]]:
    """Return the index and the match of each line in which `pattern` is found."""
    search = re.compile(pattern).search
    return [(at, match) for at, line in enumerate(lines) if (match := search(line))]


def keep_ends(kept: bytearray, data: bytes) -> None:
    """Append to a bounded buffer. It drops whole lines from its middle, so no credential is cut."""
    kept.extend(data)
    if len(kept) > 3 * _KEPT:
        start, end = kept.rfind(b"\n", 0, _KEPT) + 1, kept.find(b"\n", -_KEPT) + 1
        del kept[start : end or -_KEPT]
