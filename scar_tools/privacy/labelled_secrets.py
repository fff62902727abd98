"""Removing values that are labelled as secrets, however weak they look.

The gates let `password=hunter2` pass, since a false alarm there blocks a commit. In the output of
a real run it is a real password, and removing a harmless value costs nothing.
"""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from scar_tools.privacy.credentials import REDACTED, redact

_NAME = r"(?:pass(?:word|wd|phrase)|secret|(?:api|access|secret|private)[_-]?key|token)"
_PASSWORD = r"(?:pass(?:word|wd|phrase)|(?<=[_.])pass|(?<![a-z])pwd|secret|identified by)"
_QUOTED = r"""["']([^\s"'$<{*%][^\n"']{2,200})["']"""
_VALUE = r"""([^\s"'`&;,()<>\[\]{}$*=]++=*+)"""
_LABELLED = (
    rf"""\bauthorization["']?: ?["']?(?:basic|bearer|token) {_VALUE}""",
    r"\bbearer (?=[\w.-]{0,80}\d)([\w.~+/-]{8,}+=*+)",
    r"(?m:^[<> ]*|-H .)(?:set-)?cookie: ([\w.-]+=[^\n\"']+)",
    rf"""{_NAME}(?:=|["']: ?)["']([^\n"'$<{{*]{{1,200}})["']""",
    rf"{_NAME}=(?![a-z_.]++[,()\[]){_VALUE}",  # but not an argument in a line of code
    rf"password: (?=[^\s\d]{{0,80}}\d){_VALUE}",
    rf"--{_NAME} (?!-|(?:is|and|or|flag|option|must|requires?)\b){_VALUE}",
    rf"""\bcurl [^\n]{{0,300}}?(?:-u|--user) ["']?[\w.@-]+:{_VALUE}""",
    r"://[^\s:/@]*+:([^\s/@$<{*]++)@",
    # In code and settings: a call's next argument, the next attribute or line, SQL, an element.
    rf"""{_PASSWORD}["'][)\]]? ?(?:,|=>?|\|\||\?[?:]|or) ?{_QUOTED}""",
    rf"{_PASSWORD}(?: |: ?|(?:: \w+)? :?=>? ){_QUOTED}",
    rf"""{_NAME}["']?,?\s[-+\s]{{0,40}}["']?(?:value|default)["']? ?[:=] ?["']?{_VALUE}""",
    rf"{_NAME}>([^\s<$]{{3,200}})</",
    rf"""(?m:^[-+ \t]*+[\w.]{{0,60}}{_PASSWORD}: (?!string$)([^\s"'$<{{(\[.,;]{{6,}}+)$)""",
)
_NO_VALUE = ("none", "null", "nil", "undefined", "true", "false", REDACTED.lower())


def scrubbed(text: str, allowed: Iterable[str] = ()) -> str:
    """Return the text without its credentials, or values that are labelled as credentials."""
    allowed = tuple(allowed)

    def shown(value: str) -> str:
        return value if any(value == a or fnmatchcase(value, a) for a in allowed) else REDACTED

    return replace_labelled(redact(text, allowed), shown)


def replace_labelled(text: str, replacement: Callable[[str], str]) -> str:
    def replaced(match: re.Match[str]) -> str:
        value = match[1].rstrip(".")
        if not value or value.lower() in _NO_VALUE:
            return match[0]
        start = match.start(1) - match.start()
        return match[0][:start] + replacement(value) + match[0][start + len(value) :]

    for pattern in _LABELLED:
        text = re.sub(pattern, replaced, text, flags=re.IGNORECASE)
    return text
