"""The format of an outcome file."""

import json
import re
from typing import Any

from scar_tools.brain.evidence.votes import CHANNELS, OUTCOMES, PERSON_ONLY, Outcome
from scar_tools.brain.formats.fields import refuse_conflicts, text_of
from scar_tools.errors import Malformed
from scar_tools.findings import WARNING, Finding
from scar_tools.text.dates import parse_time
from scar_tools.text.ids import suggestion

_REQUIRED = ("outcome", "at", "author", "via")
_OPTIONAL = ("note", "claim")
_WITHOUT_TEXT = (
    rb'\{(?>\s*"(?:(?:outcome|via)": "[a-z]{1,10}|at": "[-0-9:.TZ]{1,27}'
    rb'|(?:author|claim)": "[0-9a-f]{1,16})",?)++\s*\}\s*'
)


def has_free_text(data: bytes) -> bool:
    """Whether a file holds anything but the words, time and hashes of an outcome with no note."""
    return not re.fullmatch(_WITHOUT_TEXT, data)


def render_outcome(outcome: Outcome) -> str:
    stored = {key: value for key in (*_REQUIRED, *_OPTIONAL) if (value := getattr(outcome, key))}
    return json.dumps(stored, indent=2, ensure_ascii=False) + "\n"


def read_outcome(path: str, data: bytes) -> tuple[Outcome, list[Finding]]:
    """Return the outcome in a file, and its findings. Raises Malformed."""
    stored = _object(text_of(data))
    for key in _REQUIRED:
        if not isinstance(stored.get(key), str) or not stored[key].strip():
            raise _invalid(f"`{key}` is missing, or is not text")
    name, author, via = (stored[key].strip().lower() for key in ("outcome", "author", "via"))
    try:
        at = parse_time(stored["at"])
    except ValueError:
        raise _invalid("`at` is not a time such as 2026-02-14T09:30:05Z") from None
    if via not in CHANNELS:
        raise _invalid(f"`via` is not one of {', '.join(CHANNELS)}")
    findings = []
    if name not in OUTCOMES:
        problem, hint = "this outcome is unknown, and not counted", suggestion(name, OUTCOMES)
        findings.append(Finding(path, 1, "lint.unknown-outcome", WARNING, problem, hint=hint))
    elif name in PERSON_ONLY and via != "cli":
        problem, fix = f"`{name}` counts only from a person", "give it with `scar learn`"
        findings.append(Finding(path, 1, "lint.person-only-outcome", WARNING, problem, fix))
    note, claim = (str(stored.get(key) or "") for key in _OPTIONAL)
    return Outcome(at, path.rpartition("/")[2], name, author, via, note, claim), findings


def _invalid(reason: str, line: int = 1) -> Malformed:
    return Malformed("invalid-outcome", line, f"{reason}", "delete the file and run `scar learn`")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    stored = {key.lower(): value for key, value in pairs}
    if len(stored) < len(pairs):
        raise Malformed("duplicate-key", 1, "a key is given twice", "keep one")
    return stored


_DECODER = json.JSONDecoder(object_pairs_hook=_unique)


def _object(text: str) -> dict[str, Any]:
    try:
        stored = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        refuse_conflicts(text)
        raise _invalid("is not valid JSON", getattr(error, "lineno", 1)) from None
    if not isinstance(stored, dict):
        raise _invalid("is not a JSON object")
    return stored
