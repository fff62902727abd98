"""Parsing frontmatter strictly: scalars stay text, and keep their line and column."""

import bisect
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from scar_tools.errors import Malformed

MAX_DEPTH = 64  # published ast-grep rules reach 25
ODD_SPACE = "YAML takes a no-break or other special space for a letter"
ODD_SPACE_FIX = "replace the no-break space on this line with an ordinary one"
_ODD_SPACES = "[\xa0\u1680\u2000-\u200b\u202f\u205f\u3000]"
_MAX_SEARCHED = 300_000  # characters: more than a frontmatter may have

Place = tuple[int, int]  # a line of the file and a column, both from 0


class Value(NamedTuple):
    data: "str | list[Value] | dict[str, Value]"
    line: int  # the line number of its key, from 1
    start: Place
    end: Place
    plain: bool  # a scalar without quotes, or a collection without brackets

    def native(self) -> Any:
        """Return the value as plain text, lists and dictionaries."""
        if isinstance(self.data, list):
            return [item.native() for item in self.data]
        if isinstance(self.data, dict):
            return {key: item.native() for key, item in self.data.items()}
        return self.data


class Document(NamedTuple):
    fields: dict[str, Value]
    head: list[str]  # the file's lines before the closing fence
    body: str

    def native(self) -> dict[str, Any]:
        return {key: value.native() for key, value in self.fields.items()}

    def spans(self, keys: Iterable[str]) -> tuple[int, ...]:
        """The offsets in the text at which each of these keys' values starts and ends, in turn."""
        starts = [0, *accumulate(len(line) + 1 for line in self.head)]
        values = (self.fields[key] for key in keys if key in self.fields)
        return tuple(
            min(starts[line] + column, starts[line + 1] - 1)
            if line < len(self.head)
            else starts[-1]
            for value in values
            for line, column in (value.start, value.end)
        )


def blanked(text: str, spans: tuple[int, ...]) -> str:
    """The text with spaces in place of a document's `spans`, and every line where it was."""
    for start, end in zip(spans[::2], spans[1::2], strict=True):
        blank = "\n".join(" " * len(line) for line in text[start:end].split("\n"))
        text = text[:start] + blank + text[end:]
    return text


def parse(text: str) -> Document:
    """Read text that has `\\n` line ends.

    Keys of the top two levels come back in lower case, with underscores. Deeper ones are
    ast-grep's, and stay as they are.
    """
    try:
        return _parse(text)
    except Malformed:
        if line := _line_spoilt_by_a_space(text):
            raise Malformed("invalid-yaml", line, ODD_SPACE, ODD_SPACE_FIX) from None
        raise


def misread_spaces(document: Document) -> list[int]:
    """The lines where a special space parses, but not as the list item or indent that it seems."""
    pattern = rf" *(?:-|[\w-]+:)?{_ODD_SPACES}"
    lines = enumerate(document.head, 1)
    suspects = [n for n, line in lines if not line.isascii() and re.match(pattern, line)]
    if not suspects:
        return []
    try:
        mended = _parse(re.sub(_ODD_SPACES, " ", "\n".join([*document.head, "---"])))
    except Malformed:
        return []
    return suspects if _shape(mended.native()) != _shape(document.native()) else []


def _shape(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shape(item) for key, item in value.items()}
    return list(map(_shape, value)) if isinstance(value, list) else None


def _line_spoilt_by_a_space(text: str) -> int:
    """The first line whose special spaces keep the text from parsing; 0 if they are not why."""
    lines = text[:_MAX_SEARCHED].split("\n")
    plain = [re.sub(_ODD_SPACES, " ", line) for line in lines]
    odd = [at for at, line in enumerate(lines) if line != plain[at]]

    def parses(kept: int) -> bool:
        try:
            return bool(_parse("\n".join(lines[:kept] + plain[kept:])).head)
        except Malformed:
            return False

    if not odd or not parses(0):
        return 0
    first = bisect.bisect_left(odd, True, key=lambda at: not parses(at + 1))
    return odd[first] + 1 if first < len(odd) else 0


def _parse(text: str) -> Document:
    from scar_tools.brain.formats.handler import StrictHandler

    handler = StrictHandler()
    block, body = handler.split(text)
    first = handler.opening_line(text)
    head = text.split("\n", first + block.count("\n"))[:-1]
    return Document(_YamlReader(block, first, head).fields(), head, body)


def _key_name(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def _too_deep(line: int) -> Malformed:
    return Malformed(
        "too-deep", line, f"the frontmatter nests over {MAX_DEPTH} levels", "flatten it"
    )


class _YamlReader:
    """Builds values from parser events, so that nothing is expanded, merged or typed."""

    def __init__(self, block: str, first: int, head: list[str]) -> None:
        # YAML takes these for line ends and editors do not, which would shift every place.
        self.block = block.replace("\x85", " ").replace("\u2028", " ").replace("\u2029", " ")
        self.first = first
        self.head = head
        self.events: Iterator[Any] = iter(())

    def fields(self) -> dict[str, Value]:
        import yaml

        try:
            self.events = iter(
                getattr(yaml, "CBaseLoader", yaml.BaseLoader)(self.block).get_event, None
            )
            documents = [
                self._value(next(self.events), 1)
                for event in self.events
                if isinstance(event, yaml.DocumentStartEvent)
            ]
        except (yaml.YAMLError, UnicodeError) as error:
            raise self._invalid(error) from None
        if not documents:
            return {}
        if len(documents) > 1 or not isinstance(documents[0].data, dict):
            message = "the frontmatter must be `key: value` lines, with a space after each colon"
            raise Malformed("invalid-yaml", self.first + 1, message)
        return documents[0].data

    def _place(self, mark: Any) -> Place:
        return self.first + mark.line, mark.column

    def _value(self, event: Any, depth: int) -> Value:
        start, kind = self._place(event.start_mark), type(event).__name__
        line = start[0] + 1
        if event.anchor is not None:
            problem = "YAML anchors and aliases are not allowed"
            fix = "quote a value that starts with * or &"
            raise Malformed("yaml-alias", line, problem, fix)
        if event.tag is not None:
            raise Malformed("invalid-yaml", line, f"{self._name(line)} starts with `!`", "quote it")
        if kind == "ScalarEvent":
            text = "" if not event.style and event.value in ("~", "null") else event.value
            return Value(text, line, start, self._place(event.end_mark), not event.style)
        if depth > MAX_DEPTH:
            raise _too_deep(line)
        items: list[Value] = []
        end = start
        for inner in self.events:
            if type(inner).__name__.endswith("EndEvent"):
                end = self._place(inner.end_mark) if event.flow_style else items[-1].end
                break
            items.append(self._value(inner, depth + 1))
        data = items if kind == "SequenceStartEvent" else self._mapping(items, depth)
        return Value(data, line, start, end, not event.flow_style)

    def _mapping(self, items: list[Value], depth: int) -> dict[str, Value]:
        mapping: dict[str, Value] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.data, str):
                raise Malformed("invalid-yaml", key.line, f"quote {self._name(key.line)}")
            name = key.data if depth > 2 else _key_name(key.data)
            if name == "<<":
                problem = "YAML merge keys are not allowed"
                fix = "write the values out"
                raise Malformed("yaml-alias", key.line, problem, fix)
            if name in mapping:
                raise Malformed("duplicate-key", key.line, f"`{name}` is given twice", "keep one")
            mapping[name] = Value(value.data, key.line, *value[2:])
        return mapping

    def _name(self, line: int) -> str:
        """Name the value on a line by its key, since the value itself may be private."""
        for text in reversed(self.head[self.first : line]):
            if match := re.match(r"\s*([A-Za-z_-]{1,30}):(?:\s|$)", text):
                return f"the value of `{match[1]}`"
        return "this value"

    def _invalid(self, error: Exception) -> Malformed:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            bad = re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", self.block)
            line = self.first + 1 + self.block.count("\n", 0, bad.start() if bad else 0)
            return Malformed("invalid-yaml", line, "holds a control character", "remove it")
        if "nesting" in str(getattr(error, "problem", "")):  # libyaml's own, higher limit
            return _too_deep(self.first + mark.line + 1)
        context = getattr(error, "context", "") or ""
        # The parser reports an unclosed quote or bracket further down than where it opens.
        if "block" not in context and getattr(error, "context_mark", None):
            mark = getattr(error, "context_mark", mark)
        line = min(self.first + mark.line + 1, len(self.head))
        text = self.head[line - 1]
        if "\t" in text[: len(text) - len(text.lstrip())]:
            fix = "indent with spaces, not tabs"
        elif "\xa0" in text:
            fix = ODD_SPACE_FIX
        elif re.match(r"[\w-]+:\S", text):
            fix = "put a space after the colon"
        elif re.match(r" [\w-]+:", text) and self.head[line - 2].startswith("#"):
            fix = "take out the space before this key"
        elif "simple key" in context:
            fix = "write this line as `key: value`, or close the frontmatter above it with `---`"
        else:
            fix = f"put {self._name(line)} in single quotes"
        return Malformed("invalid-yaml", line, "invalid YAML", fix)
