"""Tell a real secret from a placeholder, a variable or a piece of code."""

import re
from itertools import pairwise

from scar_tools.privacy.providers import DOCUMENTED

_PLACEHOLDER = (
    r"example|redacted|placeholder|change[_-]?(?:me|this|it)|replace|your[_-]|dummy|sample"
    r"|xxxx|\*\*\*|\.\.\.|…|[_-]here$|(?<![a-z0-9])(?:fake|mock)"
)
_REFERENCE = r"^[$%<{\[(@:#*]\{?[A-Za-z_{( .]|\$[{(]|\{\{|#\{|%s$|^\$\d$"
_STOCK_PASSWORDS = frozenset(
    """
    password passwd pass pwd pw secret token key apikey postgres mysql root admin user guest
    test testing dev foo bar baz xxx abc hunter mypassword mypass mysecret mysecretpassword
    supersecret testpass testpassword pssword pssw0rd passw0rd xoauthbasic minioadmin
    """.split()  # noqa: SIM905
)
_FOR_DEVELOPMENT = (
    r"(?:(?:dev|local)(?:[_-][a-z]+|pass|password|pw|only)?|[a-z]+[_-](?:dev|local))\d{0,4}"
)


def is_placeholder(value: str) -> bool:
    """Whether the value says that it stands for a secret, or is one from a provider's manual."""
    return (
        value.endswith(DOCUMENTED)
        or bool(re.search(_PLACEHOLDER, value.lower()))
        or (len(value) >= 12 and len(set(value[-12:])) < 3)
    )


def is_password(value: str) -> bool:
    """Whether a value, in a place where only a password can stand, could be a real one."""
    if is_placeholder(value) or re.search(_REFERENCE, value) or re.fullmatch(r"[A-Z_]+", value):
        return False
    word = re.sub(r"[\W_]", "", value.lower()).rstrip("0123456789")
    if re.fullmatch(r"[a-z_-]*(?:password|pass|token|secret|key)", value.lower()):
        return False
    if re.fullmatch(_FOR_DEVELOPMENT, value):
        return False
    return len(value) >= 4 and word not in _STOCK_PASSWORDS and value not in "1234567890"


def is_made_up(value: str) -> bool:
    """Whether a value looks like a password that a person chose, rather than code or a word."""
    if len(value) < 8 or not is_password(value) or _is_code(value):
        return False
    if re.search(
        r"(?i)(?<![a-z])(?:test|wrong|invalid)|password|^(?:argon2|pbkdf2|sha-?\d)", value
    ):
        return False
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def is_random(value: str) -> bool:
    """Whether a value looks generated: long, and not made of words."""
    if len(value) < 16 or is_placeholder(value) or _is_code(value) or len(set(value)) < 8:
        return False
    if sum(ord(b) - ord(a) == 1 for a, b in pairwise(value)) * 2 > len(value):
        return False  # abcdef123456
    if re.fullmatch(r"[0-9a-fA-F-]+", value):
        return not value.replace("-", "").isdigit()
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", value)
    in_words = sum(len(piece) for piece in pieces if _is_word(piece))
    longest = max(map(len, re.split(r"[_./:-]", value)))
    scattered_digits = len(re.findall(r"[A-Za-z][0-9]+(?=[A-Za-z])", value)) * 10 >= len(value)
    return longest >= 6 and len(pieces) >= 3 and (scattered_digits or in_words * 2 < len(value))


def is_words(value: str) -> bool:
    """Whether a value is an identifier made of words, in any style of joining them."""
    if re.fullmatch(r"[a-z]+(?:[_-][a-z]+){2,}", value):
        return True
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", value)
    words = [piece for piece in pieces if len(piece) <= 14 and _is_word(piece)]
    return sum(map(len, words)) >= 0.8 * len(re.sub("[_.-]", "", value)) > 3 * len(pieces)


def _is_word(piece: str) -> bool:
    """Whether a run of letters is pronounceable."""
    unspeakable = (
        r"[^aeiouy]{5}|^[^aeiouy]+$|^[^aeiouys][^aeiouy]{2}|q[^ul]|j[^aeiouws]|[^aeiou][xz]|\d"
    )
    return len(piece) >= 3 and not re.search(unspeakable, piece.lower())


def _is_code(value: str) -> bool:
    return bool(
        re.search(_REFERENCE, value)
        or re.match(
            r"[A-Za-z_][\w.:]*[(\[<]|[\w+]+://|[~.]{0,2}/[A-Z]?[a-z._-]+/|arn:|\^|\\", value
        )
        or re.fullmatch(r"[\w.]+(?:Key|Token|Secret|Password|Str|Bytes)", value)
        or re.fullmatch(r"[A-Za-z_]+\d{0,3}(?:(?:\.|::|->|\?\.)[A-Za-z_]+\d{0,3})+!?", value)
        or re.fullmatch(
            r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[a-z][a-z0-9]{0,9}(?:_[a-z]+\d{0,3})+", value
        )
    )
