"""Finding a draft in a reply, and reading the keys that a draft may set."""

import json
import re
import textwrap
from typing import Any, NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import LESSON_KEYS, Lesson
from scar_tools.findings import WARNING, Finding

DRAFTABLE_KEYS = tuple(name for name, key in LESSON_KEYS.items() if key.draftable)
_FIXED_VALUES = {"visibility": "private", "origin": "distilled", "status": "active"}
_EMPTY_ANSWER = r"(?i)\W*(?:tb[acd]|to ?do|n/?a|none|null|unknown|unclear|not (?:sure|known))?\W*"
# Faults that are lost when the draft is written out again. The rest are found then.
_SYNTAX_CODES = (
    "lint.wrong-type",
    "lint.cut-value",
    "lint.invalid-kind",
    "lint.invalid-category",
    "lint.invalid-confidence",
    "lint.signature-invalid",
)
_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})[ \t]*(\S*)")
_KEY = re.compile(r"""[ \t]*(?:#|["']?[A-Za-z][\w -]{0,30}["']?:(?:\s|$))""")
_TITLE = re.compile(r"(?im)^[ \t]*(?:title|improves|action):")
_SIGN_OFF = (
    r"(?i)(?:\n|\A)(?:-{3,}\s*)?(?:let me know|(?:i )?hope (?:this|that)|would you like|feel free"
    r"|do you want|shall i|want me to)\b[^\n]*\s*\Z"
)


class Draft(NamedTuple):
    lesson: Lesson  # as it was written, so not to be trusted
    given: dict[str, Any]  # its frontmatter
    fields: dict[str, Any]  # only those of DRAFTABLE_KEYS
    values: str  # all of its frontmatter's text, with YAML's escapes undone
    findings: list[Finding]


def read_draft(brain: Brain, text: str) -> Draft:
    """Parse a draft. Raises Malformed if it has no readable frontmatter."""
    read = read_lesson("draft.md", text.encode(), False, brain.settings.categories)
    given = frontmatter.parse(text).native()
    fields = {key: getattr(read.lesson, key) for key in DRAFTABLE_KEYS}
    if re.fullmatch(_EMPTY_ANSWER, read.lesson.mechanism[:100]):
        fields["mechanism"] = ""
    fields["confidence"] = read.lesson.confidence and given["confidence"].strip()
    fields["signature"] = read.lesson.signature and read.lesson.signature._asdict()
    findings = [finding for finding in read.findings if finding.code in _SYNTAX_CODES]
    for key, value in given.items():
        if key not in DRAFTABLE_KEYS and value and str(value).lower() != _FIXED_VALUES.get(key):
            message = f"`{key}` is not for a draft to set, and was left out"
            findings.append(Finding("", 1, "distill.ignored-key", WARNING, message))
    return Draft(read.lesson, given, fields, "\n".join(_texts(given)), findings)


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        # An example is code that the lesson warns of, not something that the lesson says.
        value = [item for key, item in value.items() if key != "signature"]
    return [value] if isinstance(value, str) else [text for item in value for text in _texts(item)]


def draft_in(reply: str) -> str:
    """The draft as a lesson file. A reply that holds none comes back as it is."""
    reply = re.sub(r"(?s)\A\s*<(think|thinking)>.*?</\1>", "", reply)
    lines = reply.split("\n")
    start = next((at for at in range(len(lines)) if _opens_draft(lines, at)), None)
    if start is None:
        return _without_dashes(lines) or reply
    before = [line for line in lines[:start] if line.strip()]
    if before and (fence := _FENCE.match(before[-1])):
        return _dedented(lines[start : _closing(lines, start, fence[1])])
    draft = _dedented(lines[start:])
    return re.sub(_SIGN_OFF, "\n", draft) if before else draft


def _opens_draft(lines: list[str], at: int) -> bool:
    """Whether frontmatter starts at this line. A horizontal rule has no key after it."""
    if lines[at].strip() != "---":
        return False
    block = []
    for line in lines[at + 1 : at + 400]:
        if line.strip() == "---":
            break
        block += [line] if line.strip() else []
    if not (block and _KEY.match(block[0])):
        return False
    return at == 0 or bool(_TITLE.search("\n".join(block)))


def _closing(lines: list[str], start: int, opener: str) -> int:
    """The line that closes the outer code fence, which may hold fences of the same length."""
    fences = [
        (at, match[2])
        for at in range(start, len(lines))
        if (match := _FENCE.match(lines[at])) and match[1].startswith(opener)
    ]
    inside = False
    for place, (at, language) in enumerate(fences):
        following = fences[place + 1 : place + 2]
        if inside or language or (following and not following[0][1]):
            inside = not inside
        else:
            return at
    return len(lines)


def _without_dashes(lines: list[str]) -> str:
    """A lesson file made from bare YAML or JSON, fenced or not; empty if it is neither."""
    opened = next((at for at, line in enumerate(lines) if _FENCE.match(line)), None)
    if opened is not None:
        lines = lines[opened + 1 : _closing(lines, opened + 1, lines[opened].strip()[:3])]
    text = _dedented(lines).strip("\n")
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        is_yaml = _TITLE.match(text) and not re.search(r"(?m)^---", text)
        return f"---\n{text}\n---\n" if is_yaml else ""
    if not isinstance(fields, dict):
        return ""
    return render({k: v for k, v in fields.items() if k != "body"}, str(fields.get("body") or ""))


def _dedented(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)) + "\n"
