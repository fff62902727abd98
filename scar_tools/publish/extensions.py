"""Markdown beyond GitHub's basic syntax: alerts, admonitions, formulas, and stars in a value."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar

# Stars around whole words. Those of `*.ts`, `*args` and `a*b` are text.
_STARRED = re.compile(r"(?<![^\s(\"])(\*\*?)[\w`][^*]{0,200}(?<![\s/._-])\1(?![\w*/]|\.\w)")
_FORMULA = re.compile(
    r"\$\$[^$`]{1,2000}\$\$"
    r"|\$(?!\s)(?:(?!\]\()[^$`\n]){1,300}(?<![\s\\])\$(?![\w{(])"  # not $5 or $A/$B
)
# GitHub has five kinds of alert. Obsidian has more, and lets each have a title.
_ALERT = re.compile(r"\[!([A-Za-z-]{1,20})\][+-]?(?: +|$)(.*)\n?", re.MULTILINE)
_ALERT_TONES = {
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "high"),
    **dict.fromkeys(("warning", "important", "attention", "question"), "medium"),
    **dict.fromkeys(("caution", "danger", "error", "failure", "bug"), "alert"),
}


def body_plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.before("inline", "alerts", _alerts)
    parser.core.ruler.after("alerts", "usual_blocks", _as_usual_blocks)
    parser.block.ruler.before("fence", "math_block", math_block_dollar(allow_labels=False))
    parser.inline.ruler.before("escape", "formula", _formula)


def value_plugin(parser: MarkdownIt) -> None:
    parser.disable(["emphasis", "strikethrough", "escape", "entity", "newline"])
    parser.inline.ruler.before("emphasis", "starred", _starred)


def _alerts(state: Any) -> None:
    """Give a quote that starts with `[!KIND]` a title in place of that line."""
    tokens = []
    for at, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type != "blockquote_open" or state.tokens[at + 1].type != "paragraph_open":
            continue
        inline = state.tokens[at + 2]
        if alert := _ALERT.match(inline.content):
            token.attrs["class"] = _callout_class(alert[1])
            inline.content = inline.content[alert.end() :]
            title = Token("inline", "", 0, content=alert[2] or alert[1].capitalize(), children=[])
            opening = Token("alert_title_open", "p", 1, attrs={"class": "scar-callout-title"})
            tokens += [opening, title, Token("alert_title_close", "p", -1)]
    state.tokens = tokens


def _callout_class(kind: str) -> str:
    return f"scar-callout scar-{_ALERT_TONES.get(kind.lower(), 'note')}"


def _as_usual_blocks(state: Any) -> None:
    """Make an admonition an alert, and a formula a code block: the site typesets none."""
    for token in state.tokens:
        if token.type == "math_block":
            token.type, token.info, token.content = "fence", "tex", token.content.strip() + "\n"
        elif token.type.startswith("admonition_title_"):
            token.type = token.type.replace("admonition", "alert")
            token.attrs = {"class": "scar-callout-title"} if token.attrs else {}
        elif token.type.startswith("admonition_"):
            token.type, token.tag = token.type.replace("admonition", "blockquote"), "blockquote"
            token.attrs = {"class": _callout_class(token.meta["tag"])} if token.attrs else {}


def _formula(state: StateInline, silent: bool) -> bool:
    """Keep a formula in a line as it is written."""
    match = _FORMULA.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("code_inline", "code", 0).content = match[0]
    state.pos = match.end() if match else state.pos
    return bool(match)


def _starred(state: StateInline, silent: bool) -> bool:
    match = _STARRED.match(state.src, state.pos, state.posMax)
    if not match or silent or match[0].count("`") % 2:
        return False
    tag, end = ("em", "strong")[len(match[1]) - 1], state.posMax
    state.push(f"{tag}_open", tag, 1)
    state.pos, state.posMax = match.end(1), match.end() - len(match[1])
    state.md.inline.tokenize(state)
    state.push(f"{tag}_close", tag, -1)
    state.pos, state.posMax = match.end(), end
    return True
