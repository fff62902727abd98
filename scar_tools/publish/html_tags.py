"""The HTML that a lesson may use: `details`, `summary`, `br` and `kbd`. Only `open` is kept.

Each becomes a token of its own, and every element is closed inside the block that opened it.
"""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_INLINE = re.compile(r"<br ?/?>|<kbd>([^<\n]{1,80})</kbd>", re.IGNORECASE)
_BLOCK_TAG = r"""</?(?:details|summary)(?: (?:open|markdown)(?:=["']?\w*["']?)?){0,2} ?>"""
_BLOCK_LINE = re.compile(rf"{_BLOCK_TAG}|.*{_BLOCK_TAG}\s*$", re.IGNORECASE)
_OPEN = re.compile(r" open[ =>]", re.IGNORECASE)
_TAG_OR_CODE = re.compile(rf"`[^`]*`|\\<|({_BLOCK_TAG})", re.IGNORECASE)


def tags_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("autolink", "inline_tag", _inline_tag)
    parser.block.ruler.before("lheading", "block_tags", _block_tags, {"alt": ["paragraph"]})
    parser.core.ruler.after("block", "balance_tags", _balance)


def _inline_tag(state: StateInline, silent: bool) -> bool:
    match = _INLINE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent and match[1]:
        state.push("kbd_open", "kbd", 1)
        state.push("text", "", 0).content = html.unescape(match[1])
        state.push("kbd_close", "kbd", -1)
    elif not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True


def _block_tags(state: StateBlock, number: int, _last: int, silent: bool) -> bool:
    """Match a line that starts or ends with a tag, and split it into its tags and its text."""
    line = state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]
    tags = [m for m in _TAG_OR_CODE.finditer(line) if m[1]] if "<" in line else []
    if not tags or not _BLOCK_LINE.match(line):
        return False
    if silent:
        return True
    done = 0
    for tag in (*tags, None):
        if text := line[done : tag.start() if tag else None].strip():
            token = state.push("inline", "", 0)
            token.content, token.children = text, []
        if tag:
            state.push("block_tag", tag[1].strip("</>").split()[0].lower(), 0).content = tag[1]
            done = tag.end()
    state.line = number + 1
    return True


def _balance(state: StateCore) -> None:
    """Pair the tags. One that is out of place becomes text, and one left open is closed."""
    tokens: list[Token] = []
    opened: list[list[str]] = [[]]  # for each enclosing block, the elements open in it

    def close(count: int) -> None:
        for name in (opened[-1].pop() for _ in range(count)):
            tokens.append(Token(f"{name}_close", name, -1, block=True))

    for token in state.tokens:
        name, here = token.tag, opened[-1]
        if token.type != "block_tag":
            if token.nesting < 0:
                close(len(here))
                opened.pop()
            opened += [[]] * (token.nesting > 0)
            tokens.append(token)
        elif token.content[1] == "/" and name in here[-2:]:
            close(here[::-1].index(name) + 1)
        elif token.content[1] != "/" and (name == "details" or here[-1:] == ["details"]):
            here.append(name)
            tokens.append(Token(f"{name}_open", name, 1, block=True))
            if name == "details" and _OPEN.search(token.content):
                tokens[-1].attrs["open"] = ""
        else:
            tokens.append(Token("inline", "", 0, content=token.content, children=[]))
    close(len(opened[-1]))
    state.tokens = tokens
