"""Rendering a lesson's Markdown as HTML, with no scripts, remote images or tags of its choosing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from scar_tools.brain.access.links import is_absolute, linked_id
from scar_tools.publish.extensions import body_plugin, value_plugin
from scar_tools.publish.highlight import code_block
from scar_tools.publish.html_tags import tags_plugin
from scar_tools.text.gfm import gfm_parser
from scar_tools.text.ids import slug

_FOLLOWED = re.compile(r"https?:|mailto:|#", re.IGNORECASE)
_MARKED_UP = re.compile(r"[`*]|\]\(|\[\[|https?://|<kbd>")
_LESSON_PATH = re.compile(r"\S+\.md(#\S*)?")
_FEWEST_LISTED = 3  # headings

Urls = Mapping[str, str]  # the address of each id that may be linked to


class Heading(NamedTuple):
    id: str
    text: str


class Body(NamedTuple):
    html: Markup
    headings: list[Heading]  # the top ones, and those below them if they are few
    ids: set[str]

    def free(self, name: str) -> str:
        """Return an id for a part of the page around the body. The author's headings come first."""
        return self.free(f"{name}_") if name in self.ids else name


def render_body(text: str, title: str, urls: Urls) -> Body:
    """Render a body below the page's own title."""
    tokens = body_tokens(text, title, urls)
    headings, ids = _name_headings(tokens)
    return Body(_render(tokens), headings, ids)


def render_line(text: str, urls: Urls) -> Markup:
    """Render a frontmatter value: code, links and *words*, so `*.ts` and `__init__` survive."""
    return _render(line_tokens(text, urls)) if _MARKED_UP.search(text) else Markup.escape(text)


def render_title(text: str) -> Markup:
    """Render a value that goes inside a link or a heading, so with no link of its own."""
    if not _MARKED_UP.search(text):
        return Markup.escape(text)
    return _render([t for t in line_tokens(text, {}) if t.tag != "a"])


def plain_title(text: str) -> str:
    """Return a value as its reader sees it, for places that take no markup."""
    return "".join(t.content or " " * (t.tag == "br") for t in line_tokens(text, {}))


def body_tokens(text: str, title: str, urls: Urls) -> list[Token]:
    """Parse a body. Its links lead somewhere, and its heading levels start at two and skip none."""
    tokens = _parser(whole=True).parse(text)
    if tokens and tokens[0].tag == "h1" and slug(tokens[1].content) == slug(title):
        tokens = tokens[3:]
    above: list[str] = []
    for at, token in enumerate(tokens):
        if token.children:
            token.children = _restrict_links(token.children, urls)
        elif token.type == "heading_open":
            above = [tag for tag in above if tag < token.tag] + [token.tag]
            token.tag = tokens[at + 2].tag = f"h{min(len(above) + 1, 6)}"
    return tokens


def line_tokens(text: str, urls: Urls) -> list[Token]:
    if not _MARKED_UP.search(text):
        return [Token("text", "", 0, content=text)]
    return _restrict_links(_parser(whole=False).parseInline(text)[0].children or [], urls)


def anchor(heading: str) -> str:
    """Return the id that GitHub gives to a heading with this text."""
    kept = (c for c in heading.strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LNM")
    return "".join(kept).replace(" ", "-")


def _render(tokens: list[Token]) -> Markup:
    parser = _parser(whole=True)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _name_headings(tokens: list[Token]) -> tuple[list[Heading], set[str]]:
    """Give each heading the id that GitHub would."""
    seen: Counter[str] = Counter()
    ids: set[str] = set()
    found = []
    for at, token in enumerate(tokens):
        if token.type != "heading_open":
            continue
        text = "".join(child.content for child in tokens[at + 1].children or ())
        name = base = anchor(text) or "section"
        while name in ids:
            seen[base] += 1
            name = f"{base}-{seen[base]}"
        ids.add(name)
        token.attrs["id"] = name
        if text:
            found.append((token.tag, Heading(name, text)))
    levels = sorted(level for level, _ in found)[:_FEWEST_LISTED]
    return [heading for level, heading in found if level in levels], ids


def _restrict_links(tokens: list[Token], urls: Urls) -> list[Token]:
    """Turn images and wiki links into links, and links with no target on the site into text."""
    kept = []
    href = ""
    for token in tokens:
        if token.type == "image":
            source = "" if href else _address(str(token.attrs["src"]), {})
            kept += _link(f"Image: {token.content}".rstrip(": "), source)
        elif token.type == "wiki_link":
            words, target = _wiki_link(token, urls)
            kept += _link(words, "" if href else target)
        elif token.type == "code_inline" and not href and _LESSON_PATH.fullmatch(token.content):
            kept += _around(token, _address(token.content, urls))
        elif token.type == "link_open":
            token.attrs["href"] = href = _address(str(token.attrs["href"]), urls)
            kept += [token] if href else []
        elif token.type == "link_close":
            kept += [token] if href else []
            href = ""
        else:
            kept.append(token)
    return kept


def _link(words: str, href: str) -> list[Token]:
    return _around(Token("text", "", 0, content=words), href)


def _around(token: Token, href: str) -> list[Token]:
    opening = Token("link_open", "a", 1, attrs={"href": href})
    return [opening, token, Token("link_close", "a", -1)] if href else [token]


def _wiki_link(token: Token, urls: Urls) -> tuple[str, str]:
    """Return its words and address. One that names no lesson stays as written: it may be code."""
    name, _, heading = token.meta["target"].partition("#")
    url = urls.get(linked_id(name), "")
    fragment = f"#{quote(anchor(heading))}" if anchor(heading) and heading[0] != "^" else ""
    if not url and (name or not fragment):
        return token.content, ""
    return token.meta["words"] or " > ".join(filter(None, (name, heading))), url + fragment


def _address(href: str, urls: Urls) -> str:
    if _FOLLOWED.match(href):
        return href
    url = "" if is_absolute(href) else urls.get(linked_id(href), "")
    _, mark, fragment = href.partition("#")
    return url and url + mark + fragment


def _fence(_renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return str(code_block(tokens[at].content, fence_language(tokens[at])))


def fence_language(token: Token) -> str:
    return re.split(r"[^\w+#-]", token.info.strip())[0]


def _list_item_open(renderer: Any, tokens: Sequence[Token], at: int, *more: Any) -> str:
    if "checked" not in tokens[at].meta:
        return str(renderer.renderToken(tokens, at, *more))
    state = 'aria-label="Done" checked' if tokens[at].meta["checked"] else 'aria-label="To do"'
    return f'<li class="scar-task"><input type="checkbox" disabled {state}> '


def _verbatim(html: str) -> Any:
    return lambda *_: html


@cache
def _parser(whole: bool) -> MarkdownIt:
    parser = gfm_parser().use(tags_plugin).use(body_plugin if whole else value_plugin)
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule("code_block", _fence)
    parser.add_render_rule("list_item_open", _list_item_open)
    # A wide table scrolls, so the keyboard must be able to reach it.
    parser.add_render_rule("table_open", _verbatim('<table class="scar-table" tabindex="0">\n'))
    return parser
