"""Code blocks, coloured with Pygments' usual class names."""

from functools import cache
from html import escape
from itertools import groupby
from typing import Any

from markupsafe import Markup
from pygments.lexers import find_lexer_class_by_name
from pygments.token import Token
from pygments.util import ClassNotFound

# Some lexers are quadratic on long input, and nobody reads that much code in colour.
_LONGEST_COLOURED = 20_000

# Only what the style sheet colours gets an element, which halves the size of a block.
_CLASSES = (
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.Name.Tag, "k"),
    (Token.String, "s"),
    (Token.Number, "m"),
    (Token.Name.Function, "nf"),
    (Token.Name.Class, "nf"),
    (Token.Name.Decorator, "nf"),
    (Token.Generic.Inserted, "gi"),
    (Token.Generic.Deleted, "gd"),
)


def code_block(code: str, language: str = "") -> Markup:
    lexer = _lexer(language.lower()) if len(code) <= _LONGEST_COLOURED else None
    tokens = lexer.get_tokens(code) if lexer else [(Token.Text, code)]
    parts = []
    for name, run in groupby(tokens, lambda token: _class_of(token[0])):
        text = escape("".join(value for _, value in run), quote=False)
        parts.append(f'<span class="{name}">{text}</span>' if name else text)
    html = "".join(parts)
    return Markup(f'<div class="highlight"><pre><code tabindex="0">{html}</code></pre></div>\n')


@cache
def _lexer(language: str) -> Any:
    try:
        return find_lexer_class_by_name(language)(stripnl=False)
    except ClassNotFound:
        return None


@cache
def _class_of(kind: Any) -> str:
    return next((name for parent, name in _CLASSES if kind in parent), "")
