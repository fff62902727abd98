"""What a text costs in a model's context, estimated without a tokenizer.

Models tokenize differently, so the estimate leans high: a budget that it meets is met for them
all on ordinary prose and code.
"""

import re

_ASCII_PIECE = r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[0-9]{1,2}|[ \t]{2,8}|[\n!-~]"


def count_tokens(text: str) -> int:
    """At least one token for every four characters, and more for code and other scripts."""
    pieces = len(re.findall(_ASCII_PIECE, text))
    if not text.isascii():
        ascii_bytes = len(text.encode("ascii", "ignore"))
        pieces += (len(text.encode("utf-8", "replace")) - ascii_bytes + 1) // 2
    return max(pieces, (len(text) + 3) // 4)


def clip(text: str, tokens: int) -> str:
    """Return `text` cut to at most `tokens`, at a word's end and with an ellipsis."""
    if count_tokens(text) <= tokens:
        return text
    fits, too_long = 0, min(len(text), 4 * tokens + 1)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if count_tokens(text[:middle] + "…") <= tokens:
            fits = middle
        else:
            too_long = middle
    space = text.rfind(" ", 0, fits + 1)
    kept = text[: space if 2 * space > fits else fits].rstrip(" ")
    return kept + "…" if kept else ""
