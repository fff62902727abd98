"""Rendering a lesson's Markdown as HTML, with no raw tags, scripts or remote images."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from scar_tools.access.links import is_absolute, linked_id
from scar_tools.publish.highlight import code_block
from scar_tools.text.ids import slug

_FOLLOWED = re.compile(r"https?:|mailto:|#", re.IGNORECASE)
# The ids that the lesson template and the theme give to their own elements.
_TAKEN_IDS = (
    "content",
    "action",
    "mechanism",
    "triggers",
    "check",
    "evidence",
    "related",
    "members",
)


class Heading(NamedTuple):
    id: str
    text: str


class Body(NamedTuple):
    html: Markup
    headings: list[Heading]


def render_body(text: str, title: str, urls: Mapping[str, str]) -> Body:
    """Render a body below the page's own title. `urls` maps each id that may be linked to."""
    parser = _parser(whole=True)
    tokens = parser.parse(text)
    if tokens and tokens[0].tag == "h1" and slug(tokens[1].content) == slug(title):
        tokens = tokens[3:]
    headings = _place_headings(tokens)
    return Body(_render(parser, tokens, urls), headings)


def render_line(text: str, urls: Mapping[str, str]) -> Markup:
    """Render a frontmatter value: code and links only, so `*.ts` and `__init__` survive."""
    if "`" not in text and "](" not in text:
        return Markup.escape(text)
    parser = _parser(whole=False)
    return _render(parser, parser.parseInline(text), urls)


def _render(parser: MarkdownIt, tokens: list[Token], urls: Mapping[str, str]) -> Markup:
    for token in tokens:
        if token.children:
            token.children = _restrict_links(token.children, urls)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _place_headings(tokens: list[Token]) -> list[Heading]:
    """Give headings unique ids, and levels that start at two and skip none. Return the top ones."""
    seen = Counter(_TAKEN_IDS)
    above: list[str] = []
    top = []
    for at, token in enumerate(tokens):
        if token.type != "heading_open":
            continue
        above = [tag for tag in above if tag < token.tag] + [token.tag]
        token.tag = tokens[at + 2].tag = f"h{min(len(above) + 1, 6)}"
        text = "".join(child.content for child in tokens[at + 1].children or ())
        name = slug(text) or "section"
        seen[name] += 1
        token.attrs["id"] = anchor = name if seen[name] == 1 else f"{name}_{seen[name]}"
        if len(above) == 1 and text:
            top.append(Heading(anchor, text))
    return top


def _restrict_links(tokens: list[Token], urls: Mapping[str, str]) -> list[Token]:
    """Turn images into links, and links with no target on the site into plain text."""
    kept = []
    href = ""
    for token in tokens:
        if token.type == "image":
            words = Token("text", "", 0, content=f"Image: {token.content}".rstrip(": "))
            source = "" if href else _address(str(token.attrs["src"]), {})
            opening = Token("link_open", "a", 1, attrs={"href": source})
            kept += [opening, words, Token("link_close", "a", -1)] if source else [words]
        elif token.type == "link_open":
            token.attrs["href"] = href = _address(str(token.attrs["href"]), urls)
            kept += [token] if href else []
        elif token.type == "link_close":
            kept += [token] if href else []
            href = ""
        else:
            kept.append(token)
    return kept


def _address(href: str, urls: Mapping[str, str]) -> str:
    if _FOLLOWED.match(href):
        return href
    url = "" if is_absolute(href) else urls.get(linked_id(href), "")
    _, mark, fragment = href.partition("#")
    return url and url + mark + fragment


def _fence(_renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    language = re.match(r"\s*([\w+#-]*)", tokens[at].info)
    return str(code_block(tokens[at].content, language[1] if language else ""))


def _verbatim(html: str) -> Any:
    return lambda *_: html


@cache
def _parser(whole: bool) -> MarkdownIt:
    if not whole:
        return MarkdownIt("zero").enable(["backticks", "link", "image"])
    parser = MarkdownIt("js-default")
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule("code_block", _fence)
    # A wide table scrolls, so the keyboard must be able to reach it.
    parser.add_render_rule("table_open", _verbatim('<table class="scar-table" tabindex="0">\n'))
    return parser
