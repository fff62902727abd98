"""Proving a signature against its examples. Messages quote neither pattern nor example."""

import re
from collections.abc import Callable
from typing import NamedTuple

from scar_tools.text.signatures import regex, rule_faults, structure
from scar_tools.text.signatures.matcher import Matcher, SignatureMatch
from scar_tools.text.signatures.model import (
    KINDS,
    RULE_KEYS,
    BadPattern,
    Signature,
    edited,
    texts_in,
)
from scar_tools.text.signatures.rewrite_names import unbound
from scar_tools.text.signatures.structure import language_named

INVALID = "lint.signature-invalid"
EXAMPLE = "lint.signature-example"
PROSE = "lint.signature-prose"
FIX = "lint.signature-fix"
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
    """A fault in the rewrite is a problem, but leaves the check itself proven."""
    try:
        problems = _problems(signature)
    except BadPattern as error:
        problems = [_prose() if _reads_as_prose(signature.pattern) else (INVALID, str(error))]
    proven = bool(signature.fires_on and signature.passes_on) and not problems
    if signature.fix is not None and not problems:
        problems = [(FIX, fault) for fault in _fix_faults(signature)]
    return Proof(proven, tuple(problems))


def tester(signature: Signature) -> Callable[[str], bool]:
    """Return a function that tests the signature on a text. Both may raise BadPattern."""
    if signature.kind not in KINDS:
        raise BadPattern(f"the check's `kind` must be one of {', '.join(KINDS)}")
    if signature.kind != "command":
        matches = _finder(signature._replace(fix=None))
        return lambda text: bool(matches(text))
    from scar_tools.text.signatures.commands import unwrap

    compiled = regex.compile_regex(signature.pattern)
    return lambda text: any(
        compiled.search(regex.encode(line)) for line in unwrap(text).seen_by(signature.pattern)
    )


def _finder(signature: Signature) -> Callable[[str], list[SignatureMatch]]:
    """Match a text as the scan matches a file that the signature applies to."""
    language = language_named(signature.language) if signature.kind == "ast" else ""
    if not language:
        regex.compile_regex(signature.pattern)
    elif faults := rule_faults.faults(signature.rule_keys, language):
        # `pattern` stands for `rule.pattern`, but its writer knows it by the short name.
        raise BadPattern(
            faults[0] if signature.rule else faults[0].replace("`rule.pattern`", "the pattern")
        )
    matcher = Matcher({"": signature._replace(paths=())})

    def matches(text: str) -> list[SignatureMatch]:
        text = text.replace("\r\n", "\n")
        found = [*matcher.by_regex("", text), *matcher.by_structure("", text, language)]
        if matcher.bad_fixes:
            raise BadPattern(matcher.bad_fixes[""])
        return found

    return matches


def _problems(signature: Signature) -> list[tuple[str, str]]:
    if signature.kind != "ast" and (keys := [key for key in RULE_KEYS if getattr(signature, key)]):
        raise BadPattern(f"`{keys[0]}` needs `kind: ast`")
    if bool(signature.pattern.strip()) == bool(signature.rule):
        both = "the check has both `pattern` and `rule`; move the pattern into the rule"
        raise BadPattern(both if signature.rule else "the check has no pattern; add `pattern`")
    if any("\b" in text for text in texts_in(signature.rule_keys)):
        raise BadPattern(r"in double quotes \b is a backspace; put the pattern in single quotes")
    fires = tester(signature)
    if _is_broad(signature):
        return [(BROAD, "the pattern matches nearly anything; narrow it to the mistake itself")]
    missed = [n for n, text in enumerate(signature.fires_on, 1) if not fires(text)]
    if len(missed) == len(signature.fires_on) and _reads_as_prose(signature.pattern):
        return [_prose()]
    caught = [n for n, text in enumerate(signature.passes_on, 1) if fires(text)]
    faults = [f"does not fire on `fires_on` example {n}; widen" for n in missed]
    faults += [f"fires on `passes_on` example {n}; narrow" for n in caught]
    return [(EXAMPLE, f"the check {fault} the pattern or fix the example") for fault in faults]


def _fix_faults(signature: Signature) -> list[str]:
    if signature.kind == "command":
        return ["a `command` check cannot have a `fix`; say what to run in `action`"]
    if signature.kind == "regex" and not isinstance(signature.fix, str):
        return ["the `fix` of a `regex` check must be text"]
    try:
        if signature.kind == "ast" and (faults := rule_faults.fix_faults(signature)):
            return faults
        if names := unbound(signature, signature.fires_on):
            advice = "capture it with a metavariable, or leave the `fix` out"
            return [f"the `fix` names `{names[0]}`, a local that the rule does not bind; {advice}"]
        return [
            f"rewritten by the `fix`, `fires_on` example {n} {fault}"
            for n, text in enumerate(signature.fires_on, 1)
            if (fault := _fault_after(signature, text))
        ]
    except BadPattern as error:
        return [str(error)]


def _fault_after(signature: Signature, before: str) -> str:
    """Each pass must leave fewer matches. Those within others take a pass for each level."""
    matches, text = _finder(signature), before.replace("\r\n", "\n")
    found = matches(text)
    while found:
        text = edited(text, [match.edit for match in found if match.edit])
        had, found = len(found), matches(text)
        if len(found) >= had:
            return "still fires; make the check pass what the `fix` writes"
    if signature.kind == "ast" and structure.is_spoilt(
        before, text, language_named(signature.language)
    ):
        return "does not parse; mend the `fix`"
    return ""


def _is_broad(signature: Signature) -> bool:
    if signature.kind == "ast":
        rule = signature.rule_keys["rule"]
        if signature.constraints or [*rule] != ["pattern"] or not isinstance(rule["pattern"], str):
            return False
        names = re.findall(r"\$[A-Z]\w*", rule["pattern"])
        fixed = re.sub(rf"{structure.METAVARIABLE}|[\s().,;]", "", rule["pattern"])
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
