"""A Markdown text as a flat list of blocks, parsed once and then cut into pieces."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from scar_tools.text.markdown import block_parser, section_ends

if TYPE_CHECKING:
    from markdown_it.token import Token

_KINDS = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "blockquote_open": "quote",
    "list_item_open": "item",
    "tr_open": "row",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
    "hr": "rule",
}
_DEPTHS = {"item": 1, "row": 2}


class Block(NamedTuple):
    """Lines `start` to `end`. `texts` has its paragraphs or, for a table row, its cells."""

    kind: str
    start: int
    end: int
    texts: tuple[str, ...] = ()
    level: int = 0  # of a heading; 1 for a table's first row

    @property
    def text(self) -> str:
        return self.texts[0] if self.texts else ""


class OutlineSection(NamedTuple):
    heading: str
    level: int
    content: "Outline"


class Outline:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")

    @cached_property
    def text(self) -> str:
        """The text without blank lines and rules at its ends."""
        kept = [n for n, line in enumerate(self.lines) if line.strip() not in ("", "---", "***")]
        return "\n".join(self.lines[kept[0] : kept[-1] + 1]).rstrip() if kept else ""

    @cached_property
    def blocks(self) -> list[Block]:
        # HTML is on so that a template inside a comment is seen as a comment.
        return list(_blocks(block_parser(html=True).parse("\n".join(self.lines)), self.lines))

    @property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    @property
    def title(self) -> str:
        """The first heading, if it is a top-level one."""
        return next((block.text for block in self.headings[:1] if block.level == 1), "")

    def cut(self, start: int, end: int) -> "Outline":
        """Return the outline of those lines, without parsing them again."""
        piece = Outline("\n".join(self.lines[start:end]))
        low, high = (bisect_left(self.blocks, at, key=lambda b: b.start) for at in (start, end))
        piece.blocks = [
            Block(kind, first - start, last - start, texts, level)
            for kind, first, last, texts, level in self.blocks[low:high]
        ]
        return piece

    def nested(self, level: int) -> str:
        """The text with its headings made deeper than `level`, so that it can sit under one."""
        lines = list(self.lines)
        headings = self.headings
        shift = max(0, level + 1 - min((heading.level for heading in headings), default=6))
        for heading in reversed(headings):
            marks = "#" * min(6, heading.level + shift)
            lines[heading.start : heading.end] = [f"{marks} {' '.join(heading.text.split())}"]
        return Outline("\n".join(lines)).text

    def spans(self) -> Iterator[tuple[Block, int]]:
        """Each heading, with the line at which its section (sub-sections included) ends."""
        headings = self.headings
        ends = section_ends([(each.level, each.start) for each in headings], len(self.lines))
        return zip(headings, ends, strict=True)

    def split(self) -> tuple["Outline", list[OutlineSection]]:
        """What comes before the first heading, and the outermost sections."""
        sections, reached = [], 0
        for heading, end in self.spans():
            if heading.start >= reached:
                sections.append(
                    OutlineSection(heading.text, heading.level, self.cut(heading.end, end))
                )
                reached = end
        return self.cut(0, self.headings[0].start) if sections else self, sections


def link_definitions(text: str) -> dict[str, str]:
    """Return the address of each reference link, by its label in upper case."""
    env: dict[str, Any] = {}
    block_parser(html=True).parse(text, env)
    return {label: link["href"] for label, link in env.get("references", {}).items()}


def _blocks(tokens: list["Token"], lines: list[str]) -> Iterator[Block]:
    for index, token in enumerate(tokens):
        kind = _KINDS.get(token.type)
        if kind is None or token.map is None or token.level != _DEPTHS.get(kind, 0):
            continue
        start, end = token.map
        texts = _texts(tokens, index) if token.nesting == 1 else ()
        if kind == "heading" and token.markup == "-" and _is_prose(texts[0], lines[end - 1]):
            yield Block("paragraph", start, end - 1, texts)
            yield Block("rule", end - 1, end)
        elif kind == "heading":
            yield Block(kind, start, end, texts, int(token.tag[1]))
        else:
            yield Block(kind, start, end, texts, int(tokens[index - 1].type == "thead_open"))


def _texts(tokens: list["Token"], opening: int) -> tuple[str, ...]:
    texts = []
    index = opening + 1
    while index < len(tokens) and tokens[index].level > tokens[opening].level:
        if tokens[index].type == "inline":
            texts.append(tokens[index].content)
        index += 1
    return tuple(texts)


def _is_prose(text: str, underline: str) -> bool:
    """Whether a `---` straight under this text ends an entry, rather than making it a heading."""
    return underline.strip() == "---" and (len(text) > 30 or bool(re.search(r"[\n:.。]", text)))
