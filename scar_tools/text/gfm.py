"""The Markdown that lessons are written in: GitHub's, with wiki links and MkDocs' admonitions."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\](?!\()")
_MANY_BRACKETS = 100
_DEEPEST_BRACKETS = 4


def gfm_parser(footnotes_in_place: bool = False) -> MarkdownIt:
    """Return a new parser, with HTML off. A `wiki_link` has source, target and words as meta."""
    parser = MarkdownIt("js-default", {"tasklists": True, "strikethrough_single_tilde": True})
    usual = parser.inline.terminator_re.pattern
    parser.use(gfm_autolink_plugin).use(admon_plugin)
    # The plugin stops the text rule at every "w", which slows the parsing of all prose.
    parser.inline.terminator_re = re.compile(rf"{usual}|www\.")
    parser.use(footnote_plugin, inline=False, move_to_end=not footnotes_in_place)
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    parser.inline.ruler.before("wiki_link", "unclosed_bracket", _unclosed_bracket)
    return parser


def _wiki_link(state: StateInline, silent: bool) -> bool:
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if silent or not match:
        return False
    token = state.push("wiki_link", "", 0)
    token.content = match[0]
    token.meta.update(source=match[0], target=match[1], words=match[2])
    state.pos = match.end()
    return True


def _unclosed_bracket(state: StateInline, silent: bool) -> bool:
    """Take as text a bracket that opens nothing. The link rule would search far for its end."""
    start = end = state.pos
    if state.src[start] not in "![":
        return False
    unclosed = _unclosed(state.src)
    while end < state.posMax and (end + (state.src[end] == "!")) in unclosed:
        end += 1
    if end == start:
        return False
    if not silent:
        state.append_pending(state.src[start:end])
    state.pos = end
    return True


@lru_cache(maxsize=8)
def _unclosed(text: str) -> frozenset[int]:
    """In a text with very many brackets, the places of those unclosed or with deep contents."""
    if text.count("[") < _MANY_BRACKETS:
        return frozenset()
    found: list[int] = []
    stack: list[list[int]] = []  # the place of each open bracket, and the depth of its contents
    for mark in re.finditer(r"\\.|[\[\]]", text):
        if mark[0] == "[":
            stack.append([mark.start(), 0])
        elif mark[0] == "]" and stack:
            place, depth = stack.pop()
            found += [place] * (depth > _DEEPEST_BRACKETS)
            if stack:
                stack[-1][1] = max(stack[-1][1], depth + 1)
    return frozenset([*found, *(place for place, _ in stack)])
