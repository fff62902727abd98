"""Proving a signature against its examples. Messages quote neither pattern nor example."""

import re
from collections.abc import Callable
from typing import NamedTuple

from scar_tools.text.signatures import regex, structure
from scar_tools.text.signatures.model import KINDS, BadPattern, Signature
from scar_tools.text.signatures.structure import language_named

INVALID = "lint.signature-invalid"
EXAMPLE = "lint.signature-example"
PROSE = "lint.signature-prose"
BROAD = "lint.signature-broad"

# Ordinary lines. A pattern that fires on half of them is too broad.
_ORDINARY_TEXT = (
    "total = price * count",
    "    return items[0]",
    "import os",
    "func main() {",
    "Thanks for reading this page.",
    '  "name": "demo",',
    "SELECT id FROM orders;",
    "<p>Welcome back</p>",
    "// keep the list sorted",
    "  if (ready) start(job, 3);",
    "version: 2",
    "class Basket(Model):",
)
_ORDINARY_COMMANDS = (
    "ls -la",
    "git status",
    "cd src",
    "make test",
    "cat README.md",
    "npm run build",
    "python app.py --port 8000",
    "mkdir -p out/logs",
    "docker ps",
    "pwd",
)
# Words of English sentences that are not also keywords of common languages.
_SENTENCE_WORDS = (
    "an the that which when whenever should must never always avoid don't without instead "
    "any of to are was be been has have uses using used calls calling look check make sure before "
    "after anything something someone"
)


class Proof(NamedTuple):
    """`problems` are (code, message) pairs, all errors. Lacking examples is not a problem."""

    proven: bool
    problems: tuple[tuple[str, str], ...]


def prove(signature: Signature) -> Proof:
    try:
        problems = _problems(signature)
    except BadPattern as error:
        problems = [_prose() if _reads_as_prose(signature.pattern) else (INVALID, str(error))]
    proven = bool(signature.fires_on and signature.passes_on) and not problems
    return Proof(proven, tuple(problems))


def tester(signature: Signature) -> Callable[[str], bool]:
    """Return a function that tests the signature on a text. Both may raise BadPattern."""
    pattern = signature.pattern
    if signature.kind not in KINDS:
        raise BadPattern(f"the check's `kind` must be one of {', '.join(KINDS)}")
    if signature.kind == "ast":
        language = language_named(signature.language)
        words = structure.literals(pattern)
        return lambda text: (
            bool(structure.line_spans(structure.parse(text, language), pattern, language))
            and all(word in text for word in words)
        )
    compiled = regex.compile_regex(pattern)
    if signature.kind == "regex":
        return lambda text: any(
            regex.line_spans(compiled, regex.encode(text.replace("\r\n", "\n")))
        )
    from scar_tools.text.signatures.commands import unwrap

    return lambda text: any(
        compiled.search(regex.encode(line)) for line in unwrap(text).seen_by(pattern)
    )


def _problems(signature: Signature) -> list[tuple[str, str]]:
    if not signature.pattern.strip():
        raise BadPattern("the check has no pattern; add `pattern`")
    if "\b" in signature.pattern:
        raise BadPattern(r"in double quotes \b is a backspace; put the pattern in single quotes")
    fires = tester(signature)
    fires("")  # ast-grep compiles a pattern only when it is used
    if _is_broad(signature):
        return [(BROAD, "the pattern matches nearly anything; narrow it to the mistake itself")]
    missed = [n for n, text in enumerate(signature.fires_on, 1) if not fires(text)]
    if len(missed) == len(signature.fires_on) and _reads_as_prose(signature.pattern):
        return [_prose()]
    caught = [n for n, text in enumerate(signature.passes_on, 1) if fires(text)]
    faults = [f"does not fire on `fires_on` example {n}; widen" for n in missed]
    faults += [f"fires on `passes_on` example {n}; narrow" for n in caught]
    return [(EXAMPLE, f"the check {fault} the pattern or fix the example") for fault in faults]


def _is_broad(signature: Signature) -> bool:
    if signature.kind == "ast":
        names = re.findall(r"\$[A-Z]\w*", signature.pattern)
        fixed = re.sub(rf"{structure.METAVARIABLE}|[\s().,;]", "", signature.pattern)
        return fixed in ("", "=") and len(names) == len(set(names))
    compiled = regex.compile_regex(signature.pattern)
    samples = _ORDINARY_COMMANDS if signature.kind == "command" else _ORDINARY_TEXT
    return 2 * sum(bool(compiled.search(line.encode())) for line in samples) >= len(samples)


def _reads_as_prose(pattern: str) -> bool:
    words = [word.strip(".,:;!") for word in pattern.lower().split()]
    plain = [word for word in words if re.fullmatch(r"[^\W\d_]+(?:['-][^\W\d_]+)*", word)]
    if len(plain) < 3 or 3 * len(plain) < 2 * len(words) or "\\" in pattern or ".*" in pattern:
        return False
    sentence_words = set(plain) & set(_SENTENCE_WORDS.split())
    capitalised = pattern.split()[0].istitle()
    return bool(sentence_words) or len(plain) >= (5 if capitalised else 7)


def _prose() -> tuple[str, str]:
    return PROSE, (
        "the pattern reads as a description; give the text to match (a `fires_on` example shows "
        "that it is meant literally), or move the sentence to `action`"
    )
