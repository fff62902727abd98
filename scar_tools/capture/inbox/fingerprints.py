"""Fingerprints: hashes that stay the same when a failure happens again."""

import hashlib
import re

from scar_tools.text.ids import scope_name

KEY_PREFIX = "item_"  # printed where twelve hex digits would look like a commit's id
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
# In order: an earlier pattern takes text that a later one would cut into pieces.
_VARYING = (
    r"\b[a-z][a-z0-9+]{1,15}://[^\s/'\"]*",  # of a URL, only the route says what failed
    r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    rf"\b(?:{_DAY},? +)?(?:\d\d?[ /-]{_MONTH}[ /,-]+\d+|{_MONTH}\.? +\d\d?\b)",
    r"\b\d{4}-\d\d-\d\d(?:t[\d:.,]+z?)?",
    r"\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?(?:[ap]m|z|utc|gmt|[ecmp]e?[sd]?t)\b)*",
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    r"(?<![\w:])(?=[a-f:]{0,12}\d)(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{1,4}\b(?!:[^\d\s])",
    r"\b(?:localhost|[a-z][\w-]{0,62}(?:\.[\w-]{1,63}){0,6}(?=:\d{2,5}\b))",
    r"\b(?:[\w-]{1,63}\.){1,6}(?:com|org|net|io|dev|internal|local)\b(?![.(]\w)",
    r"\b(?:request|req|trace|span|correlation|session|job|run|txn?)[ _-]?id\W{1,4}[\w-]+",
    r"(?<![a-z])id\W{0,2}[=:]\W{0,2}[\w-]+",
    r"-[0-9a-f]{8,10}-[a-z0-9]{5}\b",  # of a Kubernetes pod's name
    r"\b(?:0x[0-9a-f]+|(?=[a-f]*\d)[0-9a-f]{6,}|[a-f]{8,})\b",
    r"\b\d+_(?=[a-z_]+\b)",  # a numbered migration keeps its name
    r"\b(?:(?!test_)[a-z]{2,8}_(?=[a-z]*\d)[a-z0-9]{6,}|tmp[a-z0-9_]{8})\b",
    r"\b\d+(?:\.\d+)? ?(?:[nuµmμ]?s|m|h|secs?|seconds?|minutes?|[kmg]i?b)\b",
)
_PATH = r"(?:\b[a-z]:)?[\w.~@+%-]{0,255}(?:[/\\][\w.~@+%-]*)+"
_ROUTE = r"(?:://[^\s/'\"]*|\b(?:get|put|post|patch|delete|head|url:) +)(/[^\s?'\"]*)(?:\?\S*)?"
_STATUS = (
    r"\b(?:http(?:/[\d.]+)?|status(?:[ _]?code)?|error|errno|code)\W{1,3}(\d{1,5})\b(?![.:-]\d)"
)
# Error codes, and names such as sha256 and i32, whose digits tell one failure from another.
_CODE = r"(?:ts|cs)\d{4}|[ef]\d{3,4}|(?:sha|utf|base|u?int|float|[iuf])(?:16|32|64|128|256|512)"


def normalised(text: str) -> str:
    """Return the words of a text, without its times, ids, numbers, paths and addresses.

    Status and error codes stay, and so do the words of a URL's route.
    """
    text = text.lower()
    codes = [f"code{number}" for number in dict.fromkeys(re.findall(_STATUS, text))]
    text = re.sub(_ROUTE, lambda m: m[0][: m.start(1) - m.start()] + m[1].replace("/", " "), text)
    text = re.sub(_VARYING[0], " ", text)
    text = " ".join(re.sub(_PATH, " ", w) if "/" in w or "\\" in w else w for w in text.split())
    for pattern in _VARYING[1:]:
        text = re.sub(pattern, " ", text)
    words = [word for word in re.findall(r"\w+", text) if not _is_id(word)]
    return " ".join([*words, *codes])


def _is_id(word: str) -> bool:
    if word.isalpha() or re.fullmatch(_CODE, word):
        return False
    return word.isdigit() or bool(re.search(r"\d{4}|\d[a-z]+\d|^[a-z]*\d\d+[a-z]*$", word))


def fingerprint(text: str) -> str:
    """Return a hash of the normalised text."""
    return _hash(normalised(text) or text.strip())


def item_key(kind: str, identity: str, scope: str = "", lesson: str = "") -> str:
    """Return an item's key, which names its folder. `identity` is not normalised."""
    return _hash("\0".join((kind, scope_name(scope), lesson, identity)))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]
