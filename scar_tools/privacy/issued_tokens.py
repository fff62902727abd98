"""Find the tokens that name their issuer, by the shapes in `providers`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from scar_tools.privacy.folding import DIGITS, LOWER, UPPER, automaton, class_table, classify
from scar_tools.privacy.providers import MARKED, SAYS_SECRET, TOKENS
from scar_tools.privacy.real_secrets import is_placeholder, is_random, is_words

_TOKEN_CHARACTERS = class_table(a=LOWER + UPPER + DIGITS + "_-./+~:!=$")
_NOT_SECRET = r"(?:^|_)(?:pk|pub|public|publishable|cache|idempotency|id|cs|page|next)_"


def issued_tokens(text: str) -> Iterator[tuple[int, int, str]]:
    """The span and the kind of each token. Only shapes whose literal part occurs are compiled."""
    runs = re.finditer(b"a" * 20 + b"a*", classify(text, _TOKEN_CHARACTERS))
    long_words = " ".join({text[run.start() : run.end()] for run in runs})
    present = {literal for _, literal in _literals().iter(long_words)} if long_words else set()
    if not present:
        return
    for kind, prefixes, rest in TOKENS:
        for prefix in filter(present.__contains__, prefixes):
            for match in re.finditer(re.escape(prefix) + rest, text):
                if _starts_token(text, match.start(), prefix) and _is_real(match[0], prefix):
                    yield *match.span(match.lastindex or 0), kind
    for kind, marks, before, after in MARKED:
        for mark in filter(present.__contains__, marks):
            for match in re.finditer(re.escape(mark) + after, text):
                start = re.compile(rf"(?<![A-Za-z0-9+])(?:{before})\Z")
                found = start.search(text, max(0, match.start() - 200), match.start())
                if found and _is_real(found[0] + match[0], ""):
                    yield found.start(), match.end(), kind
    for word in filter(present.__contains__, SAYS_SECRET):
        yield from ((*span, "an API key") for span in _self_described(text, word))


@cache
def _literals() -> Any:
    groups = (SAYS_SECRET, *(row[1] for row in TOKENS), *(row[1] for row in MARKED))
    return automaton(literal for literals in groups for literal in literals)


def _starts_token(text: str, start: int, prefix: str) -> bool:
    """Whether a token can start here, and the prefix is not part of a word or of encoded data."""
    before = text[max(0, start - 60) : start]
    if prefix[0] in "/:" or not before:
        return True
    if before[-1].isascii() and before[-1].isalnum():
        return False
    if prefix in ("key-", "api-", "sdk-"):  # these also end the names of files and caches
        return before[-1] not in "-_/."
    encoded = prefix.isalnum() and re.fullmatch(r"[\w+/-]{60}|[A-Za-z0-9+/]{58,}\r?\n", before)
    return not (encoded and is_random(before.strip()) and not before.islower())


def _is_real(token: str, prefix: str) -> bool:
    return not is_placeholder(token) and not is_words(token[len(prefix) :])


def _self_described(text: str, word: str) -> Iterator[tuple[int, int]]:
    """Keys such as `acme_sk_…`: a few short words, one of them `word`, then a random part."""
    for match in re.finditer(
        word + r"(?:[a-z0-9]{1,8}_){0,2}([A-Za-z0-9]{28,200}+)(?!/|\.\w)", text
    ):
        lead = re.compile(r"(?<![\w/.-])(?:[a-z0-9]{1,12}_){0,2}\Z")
        found = lead.search(text, max(0, match.start() - 26), match.start())
        if not found or re.search(_NOT_SECRET, text[found.start() : match.start(1)]):
            continue
        is_hash = re.fullmatch("[0-9a-f]+|[0-9A-Z]+", match[1]) and word in ("key_", "token_")
        if not is_hash and is_random(match[1]):
            yield found.start(), match.end()
