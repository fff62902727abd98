"""Find credentials, and take them out of a text."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Any

from scar_tools.privacy.decoding import layers
from scar_tools.privacy.folding import (
    DIGITS,
    LOWER,
    UPPER,
    as_ascii,
    automaton,
    class_table,
    classify,
)
from scar_tools.privacy.mapped_text import replace_spans
from scar_tools.privacy.markup import form_of
from scar_tools.privacy.providers import MARKED, PUBLIC, SAYS_SECRET, TOKENS
from scar_tools.privacy.real_secrets import (
    is_made_up,
    is_password,
    is_placeholder,
    is_random,
    is_words,
)

REDACTED = "REDACTED"
_DISTINCT = re.compile(r"(?=.*\d)(?=.*[^\W\d])\S{8,}")  # unlike a word or a number

Found = tuple[int, int, str]  # the secret's span, and its kind

_NAMES = ("key", "token", "secret", "pass", "pwd", "credential", "auth", "sig=")
_IN_A_NAME = LOWER + DIGITS + "_.-"
# The rest of a name, then `=`, `:`, `=>` or a flag's space, up to a value that is no plain word.
_ASSIGNMENT = (
    r"""([\w.-]{0,40}+)["'`*\]]{0,3}+(?:(?::[ ]?\w{3,6})?[ \t]{0,20}+(?::=|=>|=)|[ ]?:|([ >]))"""
    r"""\*{0,2}+[ \t]{0,20}+(["'`]?)(?=[^\s"'`]{8})(?![a-zA-Z_.]{1,19}+[\s"'`,;(])"""
)
_SECRET_NAME = (
    r"(?:(?:api|access|secret|private|auth|account|app|client|encryption|signing|master|license"
    r"|subscription|session)[_.-]?key|(?<=[_-])key|token|secret|credentials?|(?<![a-z])(?:auth|sig)"
    r"|(?P<password>pass(?:word|wd|phrase)|pwd|(?<![a-z])pass))"
    r"(?:[_.-]?(?:key|base|value|data|prod|live|dev|staging|\d+))*\Z"
)
_PUBLIC_NAME = (
    r"(?:public|publishable|cache|idempotency|primary|foreign|sort|partition|page|next|object"
    r"|continuation|dedup\w*)[_.-]?(?:key|token)\Z"
    r"|(?:public|publishable)_[a-z_]*(?<!secret_)(?<!private_)key\Z|(?:site|anon)_key\Z"
)
_LOOPBACK = r"(?:localhost|127\.0\.0\.1|\[::1\]|host\.docker\.internal)(?![\w.-])"
_KEY_BLOCK = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?>[\s>#\"'+,]|\\{1,2}[nr])*+"
    r"(?:[A-Z][\w-]+: [^\n\\]{1,80}(?>[\s>#]|\\n)++){0,3}"
    r"[A-Za-z0-9+/]{12}(?:(?>[A-Za-z0-9+/=\s>#\"',]|\\{1,2}[nr/])*+-----END [A-Z0-9 ]{0,30}-----"
    r"|[A-Za-z0-9+/=]{8,}+(?>(?>[\s>#]|\\n)++[A-Za-z0-9+/=]{20,}+)*+)"
)
_TOKEN_CHARACTERS = class_table(a=LOWER + UPPER + DIGITS + "_-./+~:!=$")
_NOT_SECRET = r"(?:^|_)(?:pk|pub|public|publishable|cache|idempotency|id|cs|page|next)_"


def redact(text: str, allowed: Iterable[str] = ()) -> str:
    """The text with just its secrets, encoded ones too, replaced by `REDACTED`."""
    allowed = tuple(allowed)
    while True:
        spans = [
            (*span, REDACTED)
            for layer in layers(text, form_of(text))
            for start, end, _ in find_credentials(layer.view.text, allowed)
            if (span := layer.locate(start, end))
        ]
        redacted = replace_spans(text, spans)
        if spans:
            redacted = _without_repeats(redacted, {text[start:end] for start, end, _ in spans})
        if redacted == text:
            return text
        text = redacted


def _without_repeats(text: str, secrets: set[str]) -> str:
    """A secret that is known from one line is the same secret where nothing marks it."""
    from urllib.parse import unquote

    for secret in sorted(filter(_DISTINCT.fullmatch, secrets), key=len, reverse=True):
        text = text.replace(secret, REDACTED).replace(unquote(secret), REDACTED)
    return text


def find_credentials(text: str, allowed: tuple[str, ...] = ()) -> Iterator[Found]:
    """Yield the secrets in one decoding of a text, except those that an `allowed` glob matches."""
    lowered = as_ascii(text).lower().decode()
    finders = (
        issued_tokens(text),
        _private_keys(text),
        _url_passwords(text),
        _headers(text, lowered),
        _assignments(text, lowered),
    )
    for finder in finders:
        for start, end, kind in finder:
            secret = text[start:end]
            if re.match(PUBLIC, secret):
                continue
            if not any(secret == glob or fnmatchcase(secret, glob) for glob in allowed):
                yield start, end, kind


def _private_keys(text: str) -> Iterator[Found]:
    if "PRIVATE KEY" in text:
        yield from ((*block.span(), "a private key") for block in re.finditer(_KEY_BLOCK, text))


def _url_passwords(text: str) -> Iterator[Found]:
    for url in re.finditer(r"://([^\s:/@\"'<>]{0,200}+)(?::([^\s/\"'`]{1,300}))?@[\w\[$<{]", text):
        is_local = re.match(_LOOPBACK, text[url.end() - 1 : url.end() + 30])
        if is_local and re.fullmatch(r"[a-z_-]{1,20}\d{0,4}", url[2] or ""):
            continue  # plain words, for a server on the developer's own machine
        if (
            url[2]
            and url[2] != url[1]
            and is_password(url[2])
            and not re.match(r"\d+[?#,]", url[2])
        ):
            yield *url.span(2), "a password in a URL"
        elif is_random(url[1]) and "sentry" not in text[url.end() - 1 : url.end() + 60]:
            yield *url.span(1), "a token in a URL"
    if "curl " in text:
        for flag in re.finditer(r" (?:-u|--user)[ =][\"']?[\w.@-]{1,80}:([^\s\"'`]{1,200})", text):
            if is_made_up(flag[1]):
                yield *flag.span(1), "a password"


def _headers(text: str, lowered: str) -> Iterator[Found]:
    for index in _places(lowered, "bearer "):
        value = re.compile(r" +([\w.~+/-]{16,2000}=*)", re.A).match(text, index + 6)
        if value and is_random(value[1]):
            yield *value.span(1), "a bearer token"
    for index in _places(lowered, "authorization"):
        shape = r"""["'`\]]{0,2} ?[:=,]>? {0,4}["'`]?(?:([A-Za-z-]{3,12}) )?([\w.~+/-]{8,2000}=*)"""
        value = re.compile(shape, re.A).match(text, index + 13)
        if value and (_is_login(value[2]) if value[1] == "Basic" else is_random(value[2])):
            yield *value.span(2), "an Authorization header"


def _is_login(encoded: str) -> bool:
    import binascii

    try:
        password = binascii.a2b_base64(encoded + "==").decode().partition(":")[2]
    except ValueError:
        return is_random(encoded)
    return is_password(password) and password != "open sesame" if password else is_random(encoded)


def _assignments(text: str, lowered: str) -> Iterator[Found]:
    assignment = re.compile(_ASSIGNMENT, re.A)
    for word in _NAMES:
        judged = 0  # a long value is read once, however many names it seems to hold
        for index in _places(lowered, word):
            match = assignment.match(text, index) if index >= judged else None
            if not match:
                continue
            name = lowered[max(0, index - 40) : match.end(1)]
            if not (kind := _kind(name[len(name.rstrip(_IN_A_NAME)) :], match[2] == " ")):
                continue
            value = _value(text, match.end(), quoted=bool(match[3]))
            if len(value) > 200:
                judged = match.end() + len(value)
            if is_random(value) or (kind == "password" and is_made_up(value)):
                yield match.end(), match.end() + len(value), "a password or secret"


@lru_cache(maxsize=4096)
def _kind(name: str, is_spaced: bool) -> str:
    """What a name says of its value: `password`, `secret` or nothing."""
    if is_spaced and not re.search(r"(?:--|_)[\w-]+\Z", name):
        return ""  # prose, not a flag or an ENV line
    if not (kind := re.search(_SECRET_NAME, name)) or re.search(_PUBLIC_NAME, name):
        return ""
    return "password" if kind["password"] else "secret"


def _value(text: str, start: int, quoted: bool) -> str:
    """Return the value at `start`. An unquoted one ends at the next delimiter."""
    ending = r"""[\s"'`\\]|</""" if quoted else r"""[\s"'`\\,;<]|&\w{1,40}=|\)\]|\]\("""
    end = re.compile(ending).search(text, start)
    value = text[start : end.start() if end else None]
    return value if quoted else value.rstrip(".)]}*")


def _places(text: str, literal: str) -> Iterator[int]:
    index = text.find(literal)
    while index >= 0:
        yield index
        index = text.find(literal, index + 1)


def issued_tokens(text: str) -> Iterator[tuple[int, int, str]]:
    """The span and the kind of each token. Only shapes whose literal part occurs are compiled."""
    long_words = " ".join(_long_words(text))
    present = {literal for _, literal in _literals().iter(long_words)} if long_words else set()
    if not present:
        return
    for kind, prefixes, rest in (row for row in TOKENS if not present.isdisjoint(row[1])):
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


def _long_words(text: str) -> Iterator[str]:
    classes, end = classify(text, _TOKEN_CHARACTERS) + b".", 0
    while (start := classes.find(b"a" * 20, end)) >= 0:
        yield text[start : (end := classes.index(b".", start))]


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
