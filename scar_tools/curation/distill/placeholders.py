"""Replacing what could identify a client with numbered placeholders."""

import re
from collections.abc import Sequence

from scar_tools.privacy import scanner
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.labelled_secrets import replace_labelled

_SECRET = "REDACTED"  # renamed last, or `password=` and its placeholder would match again
_LABELS = {
    scanner.TERM: "CLIENT",
    scanner.CREDENTIAL: _SECRET,
    scanner.EMAIL: "EMAIL",
    scanner.HOME_FOLDER: "PATH",
    scanner.PRIVATE_ADDRESS: "HOST",
}
# Until the last step a placeholder is one word, so a host or path pattern matches across it.
_AS_WORD = re.compile(r"qzq([a-z]+)(\d+)qzq")
_START = r"(?<![\w.@/\\-])"
_LABEL = r"[^\W_][\w-]*+"
# Endings that are seldom a file's extension or an attribute's name.
_DOMAINS = (
    "com|net|org|io|dev|co|ai|biz|gov|edu|cloud|internal|intranet|corp|lan|local|localdomain"
    "|example|invalid|svc|eu|us|uk|de|fr|nl|ch|se|dk|fi|es|pt|ie|ca|au|nz|jp|cn|kr|br|mx|ru|za"
)
_MACHINES = (
    "db|pg|sql|mysql|redis|web|app|api|srv|server|host|node|vm|prod|stg|staging|worker|cache|ip"
)
_STEP = r"[\w.@%+~$-]++"
_DRIVE = r"(?:(?<!\w)[a-z]:[\\/]++|(?<!\\)\\\\)"  # or a share
_SHAPES = (
    ("URL", r"(?<![\w+.-])[a-z][\w+.-]*+://[^\s<>\"'`)\]]++"),
    ("EMAIL", rf"(?<![\w.%+-])[\w.%+-]++@(?!\d+\.){_LABEL}(?:\.{_LABEL})++(?::[\w/.-]++)?"),
    ("PATH", rf"{_DRIVE}(?:{_STEP}(?: {_STEP}){{0,2}}\\++|{_STEP}/)*+[\w.$-]*+"),
    ("PATH", rf"(?<![\w.<*/)\]-])(?:~\w*+|\.\.?|\$\w++)?(?:/{_STEP})++/?"),
    ("HOST", rf"{_START}(?:\d{{1,3}}\.){{3}}\d{{1,3}}(?!\w|\.\d)"),
    ("HOST", r"(?<![\w:])(?=[\da-f:]*::|(?:\w+:){7})[\da-f]{4}(?::[\da-f]{0,4}){2,7}(?![\w:])"),
    ("HOST", rf"{_START}(?:{_LABEL}\.)+(?:{_DOMAINS})(?![\w(-]|\.\w)"),
    ("PATH", rf"{_START}(?:{_STEP}[/\\])++[\w.-]*\.[a-z]\w{{0,7}}(?!\w)"),
    ("PATH", rf"{_START}(?=[\d/]*+[a-z_.])(?:{_STEP}/){{2,}}+[\w.-]*+"),
    ("HOST", rf"{_START}(?=[\w.]*[\d-])(?:{_LABEL}\.){{2,}}[a-z]{{2,}}(?![\w(-]|\.\w)"),
    ("HOST", rf"{_START}(?=(?:\w+-)*(?:{_MACHINES})[\d-])[a-z]++(?:\d*+-[a-z]*+)++\d++(?![\w-])"),
    ("HOST", rf"{_START}(?:{_MACHINES})0\d++(?![\w-])"),
)
_NOT_HOSTS = ("127.0.0.1", "0.0.0.0", "asp.net", "socket.io", "/dev/null")


class Placeholders:
    """One thing always gets one placeholder. A term's number is its place in the denylist."""

    def __init__(self, finder: scanner.Scanner, terms: Sequence[Term]) -> None:
        self.finder = finder
        listed = dict.fromkeys(term.text.casefold() for term in terms)
        self._numbers = {"CLIENT": {text: number for number, text in enumerate(listed, 1)}}

    def fill(self, text: str) -> str:
        text = self.finder.mask(text, self._for_hit, scanner.TERMS | scanner.CREDENTIALS)
        text = replace_labelled(text, self._for_secret)
        for label, shape in _SHAPES:
            text = self._replace(text, label, shape)
        text = self.finder.mask(text, self._for_hit)
        text = text.replace(f"qzq{_SECRET.lower()}", "qzqsecret")
        return _AS_WORD.sub(lambda word: f"[{word[1].upper()}-{word[2]}]", text)

    def _replace(self, text: str, label: str, shape: str) -> str:
        def placeholder(match: re.Match[str]) -> str:
            thing = match[0].rstrip(".,;:!?")
            if thing.lower() in _NOT_HOSTS:
                return match[0]
            return self._word(label, thing) + match[0][len(thing) :]

        return re.sub(shape, placeholder, text, flags=re.IGNORECASE)

    def _for_secret(self, value: str) -> str:
        return value if _AS_WORD.fullmatch(value) else self._word(_SECRET, value)

    def _for_hit(self, code: str, key: str) -> str:
        return self._word(_LABELS[code], key)

    def _word(self, label: str, thing: str) -> str:
        numbers = self._numbers.setdefault(label, {})
        return f"qzq{label.lower()}{numbers.setdefault(thing.casefold(), len(numbers) + 1)}qzq"
