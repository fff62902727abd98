"""The block structure of Markdown: headings and code. The parser loads on first use."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


class Section(NamedTuple):
    """A heading, and the text under it up to the next heading of its own level or higher."""

    title: str
    level: int
    line: int  # of the heading, from 0
    text: str


@functools.cache
def block_parser(*, html: bool = False, indented_code: bool = True) -> "MarkdownIt":
    """A parser that leaves inline content as it is. HTML is off by default, as on the site."""
    from markdown_it import MarkdownIt

    unused = ["inline", "text_join", *([] if indented_code else ["code"])]
    return MarkdownIt("js-default", {"html": html}).disable(unused)


@functools.lru_cache(maxsize=2)
def blocks(text: str) -> "tuple[Token, ...]":
    """Block tokens, with inline content left unparsed. `text` must have `\\n` line ends."""
    return tuple(block_parser().parse(text))


def sections(text: str) -> list[Section]:
    lines = text.split("\n")
    tokens = blocks(text)
    heads = [
        (tokens[index + 1].content, int(token.tag[1]), token.map[0], token.map[1])
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    ends = section_ends([head[1:3] for head in heads], len(lines))
    return [
        Section(title, level, line, "\n".join(lines[start:end]).strip())
        for (title, level, line, start), end in zip(heads, ends, strict=True)
    ]


def section_ends(headings: Sequence[tuple[int, int]], last: int) -> list[int]:
    """For each heading's level and line, the line where its section ends, sub-sections included."""
    found = []
    ends = [last] * 7  # by level: where the next heading that closes such a section is
    for level, line in reversed(headings):
        found.append(ends[level])
        ends[level:] = [line] * (7 - level)
    return found[::-1]


def fences(text: str) -> "list[Token]":
    """The fenced code blocks, however far they are indented, as they may be in MDX."""
    if "```" not in text and "~~~" not in text:
        return []
    tokens = block_parser(indented_code=False).parse(text)
    return [token for token in tokens if token.type == "fence"]


def fenced_lines(text: str) -> set[int]:
    """The numbers, from 0, of the lines that `fences` take up."""
    return {line for token in fences(text) if token.map for line in range(*token.map)}


def code_lines(text: str) -> set[int]:
    """The numbers, from 0, of the lines that code blocks take up, their fences included."""
    return {
        line
        for token in blocks(text)
        if token.type in ("fence", "code_block") and token.map
        for line in range(*token.map)
    }


def without_code(text: str) -> str:
    """The text with each line of a code block left blank."""
    if not any(sign in text for sign in ("```", "~~~", "    ", "\t")):
        return text
    code = code_lines(text)
    return "\n".join("" if n in code else line for n, line in enumerate(text.split("\n")))
