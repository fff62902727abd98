"""Reading a file's frontmatter into typed values, with a finding for each that is wrong."""

import math
import re
from collections.abc import Callable, Collection
from typing import TypeVar

from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.frontmatter import Document, Value
from scar_tools.brain.formats.model import CONFIDENCE_LABELS
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.decode import Undecodable, decode
from scar_tools.text.ids import path_id, slug, suggestion
from scar_tools.text.markdown import code_lines

T = TypeVar("T")
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_NUMBER = r"(\d{0,3})(?:([.,])(\d{1,20}))?(\s*%)?"
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


class Fields:
    """Typed access to one YAML mapping. A missing or invalid value reads as its default."""

    def __init__(
        self, path: str, values: dict[str, Value], head: list[str], findings: list[Finding]
    ) -> None:
        self.path = path
        self.values = values
        self.head = head
        self.findings = findings

    def line(self, key: str) -> int:
        return self.values[key].line if key in self.values else 1

    def report(
        self,
        key: str,
        code: str,
        problem: str,
        fix: str = "",
        *,
        hint: str = "",
        severity: str = ERROR,
    ) -> None:
        line = self.line(key)
        self.findings.append(Finding(self.path, line, f"lint.{code}", severity, problem, fix, hint))

    def given(self, key: str) -> bool:
        data = self.values[key].data if key in self.values else ""
        return bool(data.strip() if isinstance(data, str) else data)

    def require(self, key: str, fix: str, severity: str = ERROR) -> None:
        if not self.given(key):
            self.report(key, f"missing-{key}", f"has no `{key}`", fix, severity=severity)

    def only(self, known: Collection[str]) -> None:
        for key in self.values:
            if key not in known:
                hint = suggestion(key, known)
                problem = f"unknown key `{key}`" + ("" if hint else "; it is kept, and ignored")
                self.report(key, "unknown-key", problem, hint=hint, severity=WARNING)

    def raw(self, key: str) -> str:
        value = self.values.get(key)
        if value is None or isinstance(value.data, str):
            return value.native() if value else ""
        self.report(key, "wrong-type", f"`{key}` must be text", "put its value in single quotes")
        return ""

    def text(self, key: str) -> str:
        """Return free text, with a warning if ` #` cut it short by starting a comment."""
        if key in self.values:
            self._check_cut(key, self.values[key])
        return self.raw(key).strip()

    def typed(self, key: str, parse: Callable[[str], T], code: str) -> T | None:
        if text := self.raw(key).strip():
            try:
                return parse(text)
            except ValueError as error:
                self.report(key, code, f"`{key}` {error}")
        return None

    def choice(self, key: str, allowed: Collection[str], default: str = "") -> str:
        text = self.raw(key).strip()
        if text and slug(text) not in allowed:
            problem = f"`{key}` must be one of {', '.join(allowed)}"
            self.report(key, f"invalid-{key}", problem, hint=suggestion(slug(text), allowed))
            return default
        return slug(text) or default

    def flag(self, key: str) -> bool:
        text = self.raw(key).strip().lower()
        if text and text not in _FLAGS:
            self.report(key, "wrong-type", f"`{key}` must be true or false")
        return _FLAGS.get(text, False)

    def items(self, key: str, *, code: bool = False) -> tuple[str, ...]:
        """Return a list, or text split on commas. With `code`, nothing is split or stripped."""
        value = self.values.get(key)
        if value is None:
            return ()
        listed = value.data if isinstance(value.data, list) else [value]
        texts = [item.data for item in listed if isinstance(item.data, str)]
        if len(texts) < len(listed):
            problem = f"`{key}` must be a list of text"
            fix = "put each item with `: ` in single quotes"
            self.report(key, "wrong-type", problem, fix)
        for item in listed:
            self._check_cut(key, item)
        if code:
            return tuple(text for text in texts if text.strip())
        if isinstance(value.data, str):  # a comma within braces belongs to a glob
            texts = re.split(r"[,，、\n](?![^{}]{0,200}\})", value.data)
        return tuple(dict.fromkeys(filter(None, map(str.strip, texts))))

    def ids(self, key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(path_id, self.items(key)))))

    def _check_cut(self, key: str, value: Value) -> None:
        if not (value.plain and isinstance(value.data, str)) or value.end[0] >= len(self.head):
            return
        rest = self.head[value.end[0]][value.end[1] :]
        # Two spaces before a `#` and one after it mark an intended comment.
        if rest.lstrip().startswith("#") and not re.match(r"\s\s+#(\s|$)", rest):
            problem = f"` #` starts a comment, which cuts `{key}` short"
            fix = "put the value in quotes"
            finding = Finding(self.path, value.end[0] + 1, "lint.cut-value", WARNING, problem, fix)
            self.findings.append(finding)


def text_of(data: bytes) -> str:
    try:
        return decode(data)
    except Undecodable as error:
        raise Malformed("undecodable", error.line, error.problem, error.fix) from None


def as_finding(path: str, error: Malformed) -> Finding:
    return Finding(path, error.line, f"lint.{error.code}", ERROR, error.problem, error.fix)


def open_document(path: str, data: bytes) -> tuple[Document, Fields]:
    """Return the parsed file, and a reader for its keys. Raises Malformed."""
    text = text_of(data)
    try:
        document = frontmatter.parse(text)
    except Malformed:
        refuse_conflicts(text)  # a merge conflict explains invalid YAML better
        raise
    refuse_conflicts(document.body, len(document.head) + 1)
    said = frontmatter.ODD_SPACE, frontmatter.ODD_SPACE_FIX
    lines = frontmatter.misread_spaces(document) if not text.isascii() else []
    found = [Finding(path, line, "lint.special-space", WARNING, *said) for line in lines]
    return document, Fields(path, document.fields, document.head, found)


def refuse_conflicts(text: str, lines_before: int = 0) -> None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    code = code_lines(text)
    for number, line in enumerate(text.split("\n")):
        if number not in code and re.match(r"(<{7,}|>{7,})( |$)", line):
            problem = "holds a conflict marker"
            fix = "finish the merge"
            raise Malformed("conflict-marker", lines_before + number + 1, problem, fix)


def parse_confidence(text: str) -> int:
    """Return the confidence in hundredths, rounded up so that it cannot slip under a ceiling."""
    if text.lower() in CONFIDENCE_LABELS:
        return CONFIDENCE_LABELS[text.lower()]
    if match := re.fullmatch(_NUMBER, text):
        number = float(f"{match[1] or 0}.{match[3] or 0}") * (1 if match[4] else 100)
        if 10 <= round(number, 6) <= 100:
            return math.ceil(round(number, 6))
    raise ValueError("must be low, medium, high or a number from 0.1 to 0.9")


def written_like(text: str, value: int) -> str:
    """Format `value` as `text` is formatted: as a label, a percentage or a decimal."""
    match = re.fullmatch(_NUMBER, text)
    if not match:
        labels = [name for name, worth in CONFIDENCE_LABELS.items() if worth <= value]
        if not labels:
            return str(value / 100)
        return labels[-1].upper() if text.isupper() else _titled(labels[-1], text)
    if match[4]:
        return f"{value}{match[4]}"
    digits = f"{value:02d}".rstrip("0").ljust(len(match[3] or ""), "0")
    return f"{'0' if match[1] else ''}{match[2] or '.'}{digits}"


def _titled(label: str, like: str) -> str:
    return label.title() if like[0].isupper() else label
