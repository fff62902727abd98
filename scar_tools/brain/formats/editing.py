"""Writing frontmatter, and changing it without touching any other line."""

import json
import re
from collections.abc import Mapping
from typing import Any

from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.frontmatter import Document, Place, Value
from scar_tools.errors import Malformed, Refusal
from scar_tools.text.decode import encodable, unix_lines

# Words that other YAML readers would not take as text.
_TYPED = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_PLAIN = r"(?:[^\W\d]|\d{4}-\d\d-\d\d)(?:[^:#]|:(?=\S)|(?<=\S)#)*"


class Verbatim(str):
    """A scalar that is written exactly as it is."""


def scalar(value: Any, *, in_brackets: bool = False) -> str:
    if isinstance(value, Verbatim):
        return value
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    text = str(value)
    if not text.isprintable():
        escaped = json.dumps(encodable(text), ensure_ascii=False)
        return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", _escape, escaped)
    plain = re.fullmatch(_PLAIN, text) and text == text.strip() and text.lower() not in _TYPED
    if plain and not (in_brackets and re.search(r"[,\[\]{}:?]", text)):
        return text
    return "'" + text.replace("'", "''") + "'"


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def _bracketed(items: Any) -> str:
    return "[" + ", ".join(scalar(item, in_brackets=True) for item in items) + "]"


def _entry(key: str, value: Any, indent: str = "") -> list[str]:
    # Within a signature's ast-grep keys, and as its `fix`, empty text has a meaning.
    if isinstance(value, Mapping):
        value = {k: v for k, v in value.items() if not _is_empty(v) or (k, v) == ("fix", "")}
    return _lines(f"{indent}{scalar(key)}:", value, indent + "  ")


def _lines(head: str, value: Any, indent: str) -> list[str]:
    """`head` is a key or a list's dash, and `indent` that of the lines below it."""
    if isinstance(value, Mapping):
        entries = [(f"{indent}{scalar(k)}:", v) for k, v in value.items() if v is not None]
    elif isinstance(value, list | tuple):
        nested = any(isinstance(item, Mapping | list | tuple) for item in value)
        if not nested and (len(line := f"{head} {_bracketed(value)}") <= 100 or not value):
            return [line]
        entries = [(f"{indent}-", item) for item in value]
    else:
        return [f"{head} {scalar(value)}"]
    lines = [line for entry in entries for line in _lines(*entry, indent + "  ")]
    if not lines:
        return [f"{head} {{}}"]
    return [f"{head} {lines[0].lstrip()}", *lines[1:]] if head.endswith("-") else [head, *lines]


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | Mapping) and not value)


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if not _is_empty(value)}


def render(fields: Mapping[str, Any], body: str = "") -> str:
    """Return the text of a new file. Keys keep their order, and empty values are left out."""
    lines = [line for key, value in _given(fields).items() for line in _entry(key, value)]
    body = unix_lines(body).strip("\n")
    return "\n".join(["---", *lines, "---", *([body] if body else []), ""])


def edited(text: str, changes: Mapping[str, Any], body: str | None = None) -> str:
    """Return `text` with top-level keys set; an empty value removes its key. Line ends are kept."""
    ending = re.search(r"\r\n|\r|\n", text)
    newline = ending[0] if ending else "\n"
    for key, value in changes.items():
        before = frontmatter.parse(unix_lines(text))
        text = _with_key(text, before, key, value, newline)
        _verify(before, text, key)
    if body is not None:
        fence = len(frontmatter.parse(unix_lines(text)).head)
        rest = "---\n" + unix_lines(body).strip("\n") + "\n"
        text = _splice(text, (fence, 0), (1 << 30, 0), rest.replace("\n", newline))
    return text


def _with_key(text: str, document: Document, key: str, value: Any, newline: str) -> str:
    old = document.fields.get(key)
    if old is None:
        if _is_empty(value):
            return text
        start = end = (len(document.head), 0)
    else:
        if not _is_empty(value) and (small := _in_place(document, old, value)):
            return _splice(text, small[0], small[1], small[2].replace("\n", newline))
        start, end = (old.line - 1, 0), (last_line(old), 0)
    indent = " " * min((_indent(document, item) for item in document.fields.values()), default=0)
    lines = [] if _is_empty(value) else _entry(key, value, indent)
    return _splice(text, start, end, "".join(line + newline for line in lines))


def _indent(document: Document, value: Value) -> int:
    line = document.head[value.line - 1]
    return len(line) - len(line.lstrip())


def last_line(value: Value) -> int:
    """Return the last line number of a value, from 1. A block scalar ends at a line's start."""
    return max(value.line, value.end[0] + bool(value.end[1]))


def _in_place(document: Document, old: Value, value: Any) -> tuple[Place, Place, str] | None:
    """Return an edit to the value alone, which keeps the key's spelling and nearby comments."""
    is_list = isinstance(value, list | tuple)
    if isinstance(old.data, str) and old.data and old.end[1] and not isinstance(value, Mapping):
        return (
            old.start,
            old.end,
            _bracketed(value) if is_list else _quoted_as(document, old, value),
        )
    if not (is_list and isinstance(old.data, list)):
        return None
    kept = len(old.data)
    if list(value[:kept]) != old.native() or not kept:
        return None if old.plain else (old.start, old.end, _bracketed(value))
    if not old.plain:
        after = old.data[-1].end
        return after, after, "".join(", " + scalar(v, in_brackets=True) for v in value[kept:])
    dash = document.head[old.start[0]].partition("-")[0] + "- "
    after = (last_line(old), 0)
    return after, after, "".join(f"{dash}{scalar(item)}\n" for item in value[kept:])


def _quoted_as(document: Document, old: Value, value: Any) -> str:
    quote = document.head[old.start[0]][old.start[1]]
    written = scalar(value)
    keep = quote in "'\"" and not re.search(r"['\"\\]", written)
    return quote + written + quote if keep else written


def _splice(text: str, start: Place, end: Place, new: str) -> str:
    starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]
    first, last = (
        starts[n] + column if n < len(starts) else len(text) for n, column in (start, end)
    )
    return text[:first] + new + text[last:]


def _verify(before: Document, text: str, key: str) -> None:
    try:
        after = frontmatter.parse(unix_lines(text))
        same = before.body == after.body and before.native() | {key: 0} == after.native() | {key: 0}
    except Malformed:
        same = False
    if not same:
        raise Refusal(f"`{key}` cannot be changed safely in this frontmatter", "edit it by hand")
