"""The format of a record."""

import re
from typing import NamedTuple

from scar_tools.brain.formats.fields import open_document
from scar_tools.brain.formats.keys import read_keys
from scar_tools.brain.formats.model import RECORD_KEYS, Record
from scar_tools.findings import WARNING, Finding
from scar_tools.text.ids import path_id, slug
from scar_tools.text.markdown import sections, without_code

HEADINGS = {"happened": "What happened", "cause": "Cause", "fix": "Fix"}
_SYNONYMS = {
    "happened": "what-happened what-went-wrong problem symptom symptoms incident summary failure",
    "cause": "cause causes root-cause root-causes root-cause-analysis why why-it-happened "
    "why-did-it-happen why-it-failed contributing-factors",
    "fix": "fix fixes resolution solution remediation remedy behavioral-change behavioural-change "
    "corrective-action corrective-actions how-it-was-fixed how-we-fixed-it",
}
_PARTS = {name: part for part, names in _SYNONYMS.items() for name in names.split()}


class ReadRecord(NamedTuple):
    record: Record
    lines: dict[str, int]  # the line number of each key
    findings: list[Finding]


def read_record(path: str, data: bytes) -> ReadRecord:
    """Parse a record, and run the checks that need no other file. Raises Malformed."""
    document, fields = open_document(path, data)
    fields.only(RECORD_KEYS)
    fields.require("title", "say in one line what went wrong")
    if not fields.given("source"):
        fields.require("date", "add the day that it happened, as YYYY-MM-DD", WARNING)
    parts = record_parts(document.body)
    if missing := [f"`## {name}`" for part, name in HEADINGS.items() if not parts[part]]:
        problem = "does not count as evidence"
        fix = f"write something under {' and '.join(missing)}"
        fields.report("", "incomplete-record", problem, fix, severity=WARNING)
    values = read_keys(fields, RECORD_KEYS)
    values.update(parts)
    record = Record(path_id(path), path, body=document.body.strip("\n"), **values)
    lines = {key: value.line for key, value in document.fields.items()}
    return ReadRecord(record, lines, fields.findings)


def salvaged_terms(text: str) -> tuple[str, ...]:
    """The `private_terms` of a file that cannot be parsed: they must stay on the denylist."""
    values = re.findall(r"(?im)^ *private[-_ ]terms *:(.*(?:\n(?:[ \t]+|- ).*)*)", text)
    items = re.split(r"[,\n]", re.sub(r"\s#.*", "", "\n".join(values)))
    return tuple(dict.fromkeys(filter(None, (item.strip(" \t\r-[]'\"") for item in items))))


def record_parts(body: str, deepest: int = 6) -> dict[str, str]:
    """Return the text of `happened`, `cause` and `fix`, ignoring comments and bare headings.

    A heading inside another section, as in a quoted commit message, counts only for want of one.
    """
    parts = dict.fromkeys(HEADINGS, "")
    found = (section for section in sections(body) if section.level <= deepest)
    for section in sorted(found, key=lambda section: max(section.level, 2)):
        part = _PARTS.get(re.sub(r"^(\d+-)?(the-)?", "", slug(section.title)))
        text = re.sub(r"<!--.*?(-->|\Z)", "", section.text, flags=re.DOTALL).strip()
        if part and not parts[part] and re.search(r"^(?!#+ )[ \t]*\S", text, re.MULTILINE):
            parts[part] = text
    return parts


def record_body(happened: str, cause: str, fix: str) -> str:
    texts = zip(HEADINGS.values(), (happened, cause, fix), strict=True)
    return "\n\n".join(f"## {name}\n\n{_nested(text.strip())}".strip() for name, text in texts)


def filled(body: str, **texts: str) -> str:
    """The body with each of `happened`, `cause` and `fix` that it lacks taken from `texts`."""
    for part, text in texts.items():
        lines, text = body.split("\n"), _nested(text.strip())
        headings = sorted((s.level, s.line) for s in sections(body) if s.title == HEADINGS[part])
        level, at = next((one for one in headings if lines[one[1]].startswith("#")), (6, None))
        if not text or record_parts(body, max(level, 2))[part]:
            continue
        if at is None:
            body = f"{body.rstrip()}\n\n## {HEADINGS[part]}\n\n{text}".lstrip("\n")
        else:
            body = "\n".join([*lines[: at + 1], "", text, *lines[at + 1 :]])
    return body


def _nested(text: str) -> str:
    """Deepen headings and close an open code fence, so that the text stays inside its section."""
    lines = text.split("\n")
    for section in sections(text):
        if section.level <= 2 and lines[section.line].lstrip().startswith("#"):
            lines[section.line] = "### " + section.title
        elif section.level <= 2:  # underlined: keep the underline as a plain rule
            under = section.line + section.title.count("\n") + 1
            lines[under] = "\n" + lines[under]
    text = "\n".join(lines)
    closers = ("", *(f"\n{fence}" for fence in re.findall(r"^ {0,3}(`{3,}|~{3,})", text, re.M)))
    return next((text + end for end in closers if _ends_cleanly(text + end)), text)


def _ends_cleanly(text: str) -> bool:
    return any(section.title == "end" for section in sections(text + "\n\n# end")[-1:])


def prose(record: Record) -> str:
    """Return the text that public files may not quote: the title and body, without code blocks."""
    return f"{record.title}\n\n{without_code(record.body)}"
