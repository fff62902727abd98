"""The block structure of Markdown: headings and code. The parser loads on first use."""

import functools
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
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default").disable(["inline", "text_join"])


@functools.lru_cache(maxsize=2)
def blocks(text: str) -> "tuple[Token, ...]":
    """Block tokens, with inline content left unparsed. `text` must have `\\n` line ends."""
    return tuple(_parser().parse(text))


def sections(text: str) -> list[Section]:
    lines = text.split("\n")
    tokens = blocks(text)
    heads = [
        (tokens[index + 1].content, int(token.tag[1]), token.map[0], token.map[1])
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    found = []
    ends = [len(lines)] * 7  # by level: where the next heading that closes such a section is
    for title, level, line, start in reversed(heads):
        found.append(Section(title, level, line, "\n".join(lines[start : ends[level]]).strip()))
        ends[level:] = [line] * (7 - level)
    return found[::-1]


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
