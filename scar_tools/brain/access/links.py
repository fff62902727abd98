"""Which brain file a link names, and removing from Markdown the links to unpublished ones."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from scar_tools.text.gfm import gfm_parser
from scar_tools.text.ids import slug

DROPPED = "(unpublished)"

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_TARGETS = re.compile(r"\]\(\s*(<[^>\n]*|\S+)|\]:\s*(<[^>\n]*|\S+)|\[\[([^\[\]|\n]+)|<(\w+:\S+)")
# Not links to Markdown, but they are to a reader: an HTML anchor, and a pasted address.
_OTHER_LINKS = re.compile(
    r"""<a\s[^<>]{0,200}?href=["']([^"'<>]++)["'][^<>]*+>(?:[^<]*+</a>)?"""
    r"""|((?:https?://|\bwww\.)[^\s<>"'()\[\]`|]{0,500}[\w/])""",
    re.IGNORECASE,
)
_PRIVATE_FOLDER = re.compile(r"(?:\.\./|/?brain/)+(?:records|inbox|outcomes)/")
_BRAIN_FOLDERS = {"lessons", "rules", "records"}

_Rule = Callable[[StateInline, bool], bool]


def is_absolute(href: str) -> bool:
    return bool(_SCHEME.match(href))


def linked_id(href: str) -> str:
    """The id that a link would have if it led to a brain file or its page, else nothing."""
    path = unquote(re.split("[?#]", href)[0]).replace("\\", "/").removesuffix("/index.html")
    *folders, name = path.rstrip("/").split("/")
    if is_absolute(href) and _BRAIN_FOLDERS.isdisjoint(folders):
        return ""
    return slug(re.sub(r"(?i)\.(md|html)$", "", name))


def drop_links(text: str, hidden: Container[str]) -> str:
    """Replace each link to a `hidden` id, and change nothing else.

    The link's words go too, as they are usually the title of what it leads to.
    """
    if _may_link(text, hidden):
        text = _without_markdown_links(text, hidden)

    def kept(link: re.Match[str]) -> str:
        href = link[1] or re.sub("(?i)^www", "//www", link[2])
        return DROPPED if _is_private(href, hidden) else link[0]

    return _OTHER_LINKS.sub(kept, text)


def _is_private(href: str, hidden: Container[str]) -> bool:
    """Whether a link leads to a hidden id, or to any path in a private folder."""
    return linked_id(href) in hidden or bool(_PRIVATE_FOLDER.match(href))


def _without_markdown_links(text: str, hidden: Container[str]) -> str:
    env: dict[str, Any] = {}
    lines: list[str] = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", text)
    for block in _parser().parse(text, env):
        links = {link.meta["source"]: link.meta["target"] for link in _links(block.children or ())}
        for source, target in links.items():
            if block.map and _is_private(target, hidden):
                _replace(lines, block.map, source)
    for definition in (*env.get("references", {}).values(), *env.get("duplicate_refs", ())):
        if _is_private(definition["href"], hidden):
            start, end = definition["map"]
            lines[start:end] = [""] * (end - start)
    return "".join(lines)


def _may_link(text: str, hidden: Container[str]) -> bool:
    """False if the text surely has no private link, so that most texts need no parsing."""
    for match in _TARGETS.finditer(text):
        target = match[match.lastindex or 0].lstrip("<")
        if re.search(r"[(\[<&\\]|^>?$", target) or _is_private(re.split("[)>]", target)[0], hidden):
            return True
    return False


def _links(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        if "source" in token.meta:
            yield token
        yield from _links(token.children or ())


def _replace(lines: list[str], span: list[int], source: str) -> None:
    """Replace a link in `lines`, allowing for the indents, `>` and `\\|` that parsing removed."""
    start, end = span
    parts = (re.escape(line.strip()).replace(r"\|", r"\\?\|") for line in source.split("\n"))
    block = re.sub(r"[\s>]*".join(parts), DROPPED, "".join(lines[start:end]))
    lines[start:end] = [block] + [""] * (end - start - 1)


@cache
def _parser() -> MarkdownIt:
    """A parser whose link tokens remember the text that they were made from."""
    parser = gfm_parser(footnotes_in_place=True)
    for name in ("link", "image", "autolink"):
        parser.inline.ruler.at(name, _keeping_source(getattr(rules_inline, name)))
    return parser


def _keeping_source(rule: _Rule) -> _Rule:
    def remember(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        for token in state.tokens[known:]:
            if token.type in ("link_open", "image"):
                target = token.attrs.get("href") or token.attrs.get("src") or ""
                token.meta.update(source=state.src[start : state.pos], target=target)
                break
        return True

    return remember
