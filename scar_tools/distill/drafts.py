"""Reading a draft. It may make its claim, and decides nothing about its own standing."""

import re
from typing import Any, NamedTuple

from scar_tools.brain import frontmatter
from scar_tools.brain.brain import Brain
from scar_tools.brain.lessons import read_lesson
from scar_tools.brain.model import Lesson
from scar_tools.findings import WARNING, Finding

# Anything else is left out: visibility, origin, scope, aliases, always, override, an id, a path.
OWN_KEYS = (
    "title",
    "kind",
    "mechanism",
    "action",
    "triggers",
    "records",
    "members",
    "confidence",
    "category",
    "tags",
    "tools",
    "task_types",
    "paths",
    "related",
    "signature",
)
_AS_THE_GATE_SETS = {"visibility": "private", "origin": "distilled", "status": "active"}
_SAYS_NOTHING = r"(?i)\W*(?:tb[acd]|to ?do|n/?a|none|null|unknown|unclear|not (?:sure|known))?\W*"
# Faults that are lost when the draft is written out again. The rest are found then.
_OF_SPELLING = (
    "lint.wrong-type",
    "lint.cut-value",
    "lint.invalid-kind",
    "lint.invalid-category",
    "lint.invalid-confidence",
    "lint.signature-invalid",
)


class Draft(NamedTuple):
    lesson: Lesson  # as it was written, so not to be trusted
    fields: dict[str, Any]  # only those of OWN_KEYS
    values: str  # all of its frontmatter's text, with YAML's escapes undone
    findings: list[Finding]


def read_draft(brain: Brain, text: str) -> Draft:
    """Raises Malformed."""
    read = read_lesson("draft.md", text.encode(), False, brain.settings.categories)
    given = frontmatter.parse(text).native()
    fields = {key: getattr(read.lesson, key) for key in OWN_KEYS}
    if re.fullmatch(_SAYS_NOTHING, read.lesson.mechanism[:100]):
        fields["mechanism"] = ""
    fields["confidence"] = read.lesson.confidence and given["confidence"].strip()
    fields["signature"] = read.lesson.signature and read.lesson.signature._asdict()
    findings = [finding for finding in read.findings if finding.code in _OF_SPELLING]
    for key, value in given.items():
        if key not in OWN_KEYS and value and str(value).lower() != _AS_THE_GATE_SETS.get(key):
            message = f"`{key}` is not for a draft to set, and was left out"
            findings.append(Finding("", 1, "distill.ignored-key", WARNING, message))
    return Draft(read.lesson, fields, "\n".join(_texts(given)), findings)


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        # An example is code that the lesson warns of, not something that the lesson says.
        value = [item for key, item in value.items() if key != "signature"]
    return [value] if isinstance(value, str) else [text for item in value for text in _texts(item)]
