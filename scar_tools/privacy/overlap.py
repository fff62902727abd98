"""Find runs of words that a public text shares with private prose."""

import re
import unicodedata
import zlib
from array import array
from collections.abc import Iterator
from functools import cache

from scar_tools.privacy.escapes import unescape_entities
from scar_tools.privacy.folding import (
    beyond_ascii,
    fold,
    is_invisible,
    is_unspaced,
    replace_each,
    script,
)
from scar_tools.privacy.mapped_text import View
from scar_tools.privacy.windows import windows
from scar_tools.text.decode import encodable

RUN = 20  # words; in scripts without spaces, each character is a word
# A fingerprint starts at every 4th word of a public text, and at every 3rd of private prose. The
# steps have no common factor, so wherever a shared run lies, they meet in its first 12 words.
PUBLIC_STEP, PRIVATE_STEP = 4, 3
_GRAM = RUN - PUBLIC_STEP * PRIVATE_STEP + 1
_SPACED = bytes(
    code if code > 127 or code == 10 or chr(code).isalnum() else 32 for code in range(256)
).lower()
# Markup that holds letters or digits. None spans a line, so line numbers hold.
_MARKUP = (
    ("<", r"</?[A-Za-z][A-Za-z0-9]*+(?: [^<>\n=]*+=[^<>\n]*+| ?/)?>", " "),
    ("](", r"\]\((?>[^()\n]++|\([^()\n]*+\))*+\)", ""),
    ("][", r"\]\[[^\[\]\n]*+\]", ""),
    ("[^", r"\[\^[^\[\]\s]++\]", ""),
    ("\n", r"\n[ \t>]*+[0-9]{1,3}[.)] ", "\n"),
)


def fingerprints(text: str, step: int) -> bytes:
    """Hashes, packed as `array("I")`. A public and a private text that share a run share one."""
    hashes = array("I")
    for window in windows(text):
        if len(words := _normalised(window.text).split()) >= RUN:
            hashes.fromlist([*map(zlib.crc32, map(b"".join, _runs(words, _GRAM, step)))])
    return hashes.tobytes()


def shared_runs(text: str, proses: list[str]) -> list[tuple[int, int]]:
    """For each run of `RUN` or more shared words: its line in `text`, and the prose's index."""
    found, above, counted = set(), 0, 0
    for part, offset, _ in windows(text):
        above, counted = above + text.count("\n", counted, offset), offset
        found |= {(above + line, index) for line, index in _shared_runs(part, proses)}
    return sorted(found)


def _shared_runs(text: str, proses: list[str]) -> set[tuple[int, int]]:
    lines = [line.split() for line in _normalised(text).split(b"\n")]
    numbers = [number for number, line in enumerate(lines, 1) for _ in line]
    places: dict[tuple[bytes, ...], list[int]] = {}
    for start, run in enumerate(_runs([word for line in lines for word in line])):
        places.setdefault(run, []).append(start)
    found = set()
    for index, prose in enumerate(proses):
        shared = places.keys() & _runs(_normalised(prose).split())
        starts = {start for run in shared for start in places[run]}
        found |= {(numbers[start], index) for start in starts if start - 1 not in starts}
    return found


def shared_digest(text: str, prose: str) -> str:
    """A digest of the runs that two texts share. It is stored in records, so it may not change."""
    import hashlib

    return hashlib.sha256(b"\n".join(sorted(common_runs(text, prose)))).hexdigest()[:12]


def common_runs(text: str, prose: str) -> set[bytes]:
    """Each run of `RUN` words that both texts have."""
    runs = set(_runs(_normalised(prose).split()))
    parts = (_runs(_normalised(window.text).split()) for window in windows(text))
    return {b" ".join(run) for part in parts for run in runs.intersection(part)}


def _runs(words: list[bytes], size: int = RUN, step: int = 1) -> Iterator[tuple[bytes, ...]]:
    return zip(*(words[skip::step] for skip in range(size)), strict=False)


def _normalised(text: str) -> bytes:
    """Folded words between spaces, on the lines where they stood."""
    text = unescape_entities(View("\n" + text.replace("&#10;", " "))).text
    for literal, pattern, left in _MARKUP:
        if literal in text:
            text = re.sub(pattern, left, text)
    if not text.isascii():
        text = encodable(text)
        text = replace_each(text, {char: _word_part(char) for char in beyond_ascii(text)})
    return text[1:].encode().translate(_SPACED, b"'*`")


@cache
def _word_part(char: str) -> str:
    if is_invisible(char) or char in "’‘ʼ":
        return ""
    if not fold(char):
        return " "
    if not is_unspaced(char) or script(char) == "HANGUL":
        return fold(char)
    # Without their marks, composed and decomposed kana count as the same words.
    return "".join(f" {part} " for part in fold(char) if not unicodedata.combining(part))
