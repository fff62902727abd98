"""Removing from Markdown the comments that GitHub or Obsidian would hide."""

import re
from functools import cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from scar_tools.text.gfm import gfm_parser

# A link definition that leads nowhere, as in `[//]: # (a note)`.
_DEFINITION = re.compile(r"""(?m)^[ >]*\[[^\[\]\n]+\]: *(?:#|<>) +["'(].*["')] *$""")
_OPENER = re.compile(r"\\.|`+|<!--|(?<![%\d])%%(?!%)")
_CLOSERS = {"<!--": re.compile("-->"), "%%": re.compile(r"%%(?![%~]|[A-Za-z]\b)")}  # not %%i


def without_comments(text: str) -> str:
    """Return the text less `<!-- -->`, `%% %%` and `[//]: # ()` comments. Code keeps them."""
    if not ("<!--" in text or "%%" in text or _DEFINITION.search(text)):
        return text
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    kept, done = [], 0
    for block in _parser().parse(text):
        if block.type not in ("inline", "comment", "fence", "code_block") or not block.map:
            continue
        start, end = starts[block.map[0]], starts[block.map[1]]
        if start < done:  # another cell of a table's row
            continue
        part = text[start:end]
        if block.type in ("inline", "comment"):
            part = _without_spans(part, unclosed_too=block.type == "comment")
        kept += [_DEFINITION.sub("", text[done:start]), part]
        done = end
    return "".join([*kept, _DEFINITION.sub("", text[done:])])


def _without_spans(block: str, unclosed_too: bool) -> str:
    kept, done, at = [], 0, 0
    never_closed = set()
    while opener := _OPENER.search(block, at):
        mark, at = opener[0], opener.end()
        if mark[0] == "\\" or mark in never_closed:
            continue
        closer = _CLOSERS.get(mark) or re.compile(f"(?<!`){mark}(?!`)")
        if closed := closer.search(block, at - 2 * (mark == "<!--")):
            at = closed.end()
        elif unclosed_too and mark == "<!--":
            at = len(block.rstrip("\n"))
        else:
            never_closed.add(mark)
            continue
        if mark in _CLOSERS:
            kept.append(block[done : opener.start()])
            done = at
    return "".join([*kept, block[done:]])


def _comment_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Match a comment that starts a line. It may hold blank lines and code fences."""
    start = state.bMarks[first] + state.tShift[first]
    mark = next((mark for mark in _CLOSERS if state.src.startswith(mark, start)), "")
    if not mark or state.is_code_block(first) or (mark == "%%" and mark in state.env):
        return False
    closed = _CLOSERS[mark].search(state.src, start + 2)
    if not closed and mark == "%%":  # GitHub hides all that follows an unclosed `<!--`
        state.env[mark] = "never closed"
        return False
    if not silent:
        lines = state.src.count("\n", start, closed.end()) + 1 if closed else last
        state.line = min(first + lines, last)
        state.push("comment", "", 0).map = [first, state.line]
    return True


@cache
def _parser() -> MarkdownIt:
    parser = gfm_parser(footnotes_in_place=True).disable(["inline", "text_join"])
    ends = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.before("table", "comment", _comment_block, {"alt": ends})
    return parser
