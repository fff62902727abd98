"""The named parts of an entry, whether they are sub-headings, bold labels or table rows."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from scar_tools.capture.importers.markdown.headings import is_field_name, normal, role_of
from scar_tools.capture.importers.markdown.prose import gist, is_placeholder, plain
from scar_tools.text.markdown import fenced_lines
from scar_tools.text.outline import Block, Outline

_BOLD = re.compile(r"\W{0,4}?(?:\*\*|__)([^*]{1,50}?)(?:[:：](?:\*\*|__)|(?:\*\*|__) ?(?:[:：]|$))")
_BARE = re.compile(r"([^\W\d][\w /'-]{0,30}?) ?(?::(?!\S)|：)")
_NAMED_RULE = re.compile(r".+ rule")  # as a label, "Lint rule" names a thing
_BULLET = re.compile(r"\s*(?:(?:[-*+>]|\d{1,3}[.)])\s+)?")


@dataclass(frozen=True)
class Part:
    label: str
    content: Outline
    start: int  # the lines that it takes up, with its heading or label
    end: int
    level: int = 0  # of its heading; a label has none

    @cached_property
    def role(self) -> str:
        role = role_of(self.label)
        is_category = role == "cause" and re.fullmatch(r"`?[\w-]+`?", self.content.text, re.ASCII)
        is_thing = role == "rule" and not self.level and _NAMED_RULE.fullmatch(normal(self.label))
        return "" if is_category or (is_thing and not is_field_name(self.label)) else role


class Parts:
    """An entry's parts, with headings before labels, and shallow headings before deep ones."""

    def __init__(self, outline: Outline, *, header: Mapping[str, str] | None = None) -> None:
        """A whole file has a `header`: parts from its frontmatter. Its title is then no part."""
        spans = list(outline.spans())
        names = [spans.pop(0)[0]] if header is not None and outline.title else []
        self.title = [Part(name.text, Outline(""), name.start, name.end) for name in names]
        stated = [Part(key, Outline(value), 0, 0) for key, value in (header or {}).items()]
        headed = [Part(h.text, outline.cut(h.end, end), h.start, end, h.level) for h, end in spans]
        self.outline = outline
        self._levels = [[one for one in headed if one.level == level] for level in range(1, 7)]
        self.all = [*stated, *sorted(headed, key=lambda part: part.level), *_labelled(outline)]

    def having(self, *roles: str) -> Iterator[Part]:
        """Yield the non-empty parts that have these roles, in the order of `roles`."""
        for role in roles:
            for part in self.all:
                if part.role == role and not is_placeholder(part.content.text):
                    yield part

    def above(self, part: Part) -> list[Part]:
        """The sections that the part is in, from the outermost."""
        levels = (
            (one, bisect_left(one, part.start, key=lambda p: p.start)) for one in self._levels
        )
        nearest = (sections[at - 1] for sections, at in levels if at)
        return [section for section in nearest if part.start < section.end]

    def text(self, *roles: str) -> str:
        return next((part.content.text for part in self.having(*roles)), "")

    def gist(self, *roles: str) -> str:
        return next(filter(None, (gist(part.content) for part in self.having(*roles))), "")

    def outermost(self, *roles: str) -> list[Part]:
        """The parts with these roles that are not inside a part with a role, in reading order."""
        found, reached = [], 0
        for part in sorted(self.all, key=lambda part: part.start):
            if part.role not in ("", "aside", "topic") and part.start >= reached:
                reached = part.end
                if part.role in roles and not is_placeholder(part.content.text):
                    found.append(part)
        return found

    def named(self, *labels: str) -> Outline:
        """The first part with one of these labels, in lower case and with spaces for hyphens."""
        found = (p.content for label in labels for p in self.all if normal(p.label) == label)
        return next((content for content in found if content.text), Outline(""))

    def value(self, *labels: str) -> str:
        """The first line of that part."""
        return plain(self.named(*labels).text.partition("\n")[0])


def label_of(line: str) -> tuple[str, str] | None:
    """Split `**Cause:** text` or `- Cause: text`."""
    bullet = _BULLET.match(line)
    line = line[bullet.end() if bullet else 0 :].rstrip()
    match = _BOLD.match(line) or _BARE.match(line)
    return (match[1].strip(), line[match.end() :].strip()) if match else None


def _labelled(outline: Outline) -> Iterator[Part]:
    marks = [mark for block in outline.blocks for mark in _marks(block, outline.lines)]
    for index, (at, block, label, rest) in enumerate(marks):
        if not label:
            continue
        end = block.end if block.kind in ("item", "row") else len(outline.lines)
        for later in range(index + 1, len(marks)):
            next_at, next_block, next_label, _ = marks[later]
            # A list under a label belongs to it, even if its items have labels of their own.
            nested = (block.kind, next_block.kind) == ("paragraph", "item") and rest[-1:] in ":"
            if not nested or role_of(next_label):
                end = min(end, next_at)
                break
        more = textwrap.dedent("\n".join(outline.lines[at + 1 : end]))
        yield Part(label, Outline(f"{rest}\n{more}"), at, end)


def _marks(block: Block, lines: list[str]) -> Iterator[tuple[int, Block, str, str]]:
    """Yield the lines where a labelled part starts or, with an empty label, where one must end."""
    if block.kind in ("heading", "rule"):
        yield block.start, block, "", ""
    elif block.kind == "row" and len(block.texts) == 2:
        is_label = not block.level and not block.text.startswith("`")  # code is a value
        yield block.start, block, plain(block.text) if is_label else "", block.texts[1]
    elif block.kind in ("paragraph", "item", "quote"):
        code = fenced_lines("\n".join(lines[block.start : block.end]))
        for at in range(block.start, min(block.end, len(lines))):
            found = None if at - block.start in code else label_of(lines[at])
            opens_item = block.kind == "item" and at == block.start
            # In wrapped prose, a line may begin with `reason:` by chance.
            wrapped = at > block.start and lines[at].lstrip()[:1].islower()
            named = found and (opens_item or "**" in lines[at][:12] or _is_field(found[0]))
            if found and named and not wrapped:
                yield at, block, *found


def _is_field(label: str) -> bool:
    """Whether a label without bold looks like a field's name, rather than prose with a colon."""
    return len(label.split()) <= 2 and (bool(role_of(label)) or label[0].isupper())
