"""Telling a bump or a reformat from a change of code, by its lines alone."""

import re
from collections.abc import Collection

# A comment's `*` or `#` has a space after it, unlike `*ptr`, `**kwargs`, `#include` or `#menu`.
_COMMENTS = ("//", "/*", "*/", "* ", "# ", "##", "#\t", "<!--", "-- ", '"""')
_TRAILING_COMMENT = r"""\s(?:#|//)\s[^"'`]*$|\s/\*[^"'`]*\*/\s*$"""
_VERSION = r"[~^v]?\d+(?:[.-]\d+)+[\w.:+-]*|\b[0-9a-f]{7,}\b|@v\d+\b"  # or a date, or a hash
_NUMBERED = r"(?im)^(?:FROM .*|.*version.*)"  # lines in which any number is part of a version
_PART = r"(?i)\d+|\b(?:dev|alpha|beta|rc|pre|final|snapshot)\d*\b|[.-]"
_TOKEN = r"""\w+|[^\s\w"'`,;(){}\\]"""  # less the punctuation that a formatter changes
# A package with its version, as requirements files, package.json, Cargo.toml and go.mod have it.
_PIN = r"""["']?([\w@./\[\]-]+)["']?[\s:="'<>~^]+v?\d+\.\d[^\s;]*(?:\s*[;\\].*)?|--hash=.*"""
_LONGEST_LINE = 2000


def is_comment(stripped_line: str) -> bool:
    return f"{stripped_line} ".startswith(_COMMENTS)


def without_comment(line: str) -> str:
    """The stripped line, less any comment."""
    if is_comment(line := line.strip()):
        return ""
    return re.sub(_TRAILING_COMMENT, "", line).rstrip() if "#" in line or "/" in line else line


def is_chore(added: Collection[str], removed: Collection[str]) -> bool:
    """Whether the two sides of one file differ only in layout, order, versions and hashes."""
    if not (added and removed):
        return False
    sides = [[line[:_LONGEST_LINE] for line in side] for side in (added, removed)]
    code = [list(filter(None, map(without_comment, side))) for side in sides]
    # A formatter may start a line with what looks like a comment, so both readings are tried.
    return _is_same(*code) or _is_same(*sides) or _is_bump(*code)


def _is_same(*sides: list[str]) -> bool:
    sizes = [sum(len(line.strip()) for line in side) for side in sides]
    if max(sizes) >= 2 * min(sizes):
        return False
    new, old = (_tokens("\n".join(side)) for side in sides)
    return new == old


def _tokens(text: str) -> list[str]:
    text = re.sub(_NUMBERED, lambda line: re.sub(_PART, "", line[0]), re.sub(_VERSION, "", text))
    return sorted(re.findall(_TOKEN, text))


def _is_bump(*sides: list[str]) -> bool:
    """Whether a package's version changes, and nothing else but the packages that it needs."""
    if not all(re.fullmatch(_PIN, line) for side in sides for line in side):
        return False
    new, old = ({re.sub(_PIN, r"\1", line) for line in side} for side in sides)
    return bool(new & old - {""})
