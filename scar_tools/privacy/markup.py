"""Removing inline markup from text, and telling a web page's tags from its content."""

import re
from collections.abc import Iterator
from typing import Literal

from scar_tools.privacy.folding import beyond_ascii, fold, is_invisible, script
from scar_tools.privacy.mapped_text import View

_INLINE = (
    "span|a|code|em|strong|b|i|u|s|q|mark|wbr|sub|sup|small|big|del|ins|kbd|var|tt|abbr|cite"
    "|dfn|samp|font|strike|bdi|bdo|time|data|nobr|img|tspan|w:(?!p[ >])[a-zA-Z]+"
)
# Office files cut a paragraph into runs, with tags of a namespace; a spreadsheet's have none.
_RUNS = r"[a-z][a-z0-9]*+:(?![ph][ >/])[a-z-]++|r|t|rPr|rFont|sz|color|family|scheme|charset"
_ATTRIBUTES = r"""(?:\s(?>[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)?/?>"""
# A literal to test for first, a pattern, and its replacement. Only markup that holds
# letters is here: matching skips punctuation anyway. Block tags stay, and so keep words apart.
_HIDDEN = (
    ("<!--", r"<!--(?>[^<-]++|-(?!->))*+-->", ""),
    ("<", rf"<(?:\w++:)?(?i:br|line-break){_ATTRIBUTES}(?:\r?\n)?", "\n"),
    ("</", rf"</?(?i:{_INLINE}|{_RUNS}|[a-z]++-[a-z-]++){_ATTRIBUTES}", ""),
    ("<w", r"<wbr ?/?>", ""),
    ("![", r"!\[[^\[\]\n]*+\]\([^()\n]*+\)", ""),
    ("](", r"\]\((?>[^()\n]++|\([^()\n]*+\))*+\)", ""),
    ("][", r"\]\[[^\[\]\n]*+\]", ""),
    ("[^", r"\[\^[^\[\]\s]++\]", ""),
    ("]{", r"\]\{[^{}\n]*+\}", ""),
    ("\x1b", r"\x1b\[[0-9;]*+[mK]", ""),
    ("^", r"\^\[\[[0-9;]*+[mK]", ""),
    ('\n"', r'\n"[,+ ]{0,3}+\r?\n?[ \t+]*+"', "\n"),  # text as one string a line, as in a notebook
    ("\n", r"\n[ \t]*+(?:REM|rem|dnl)[ \t]", "\n"),
)
_TOKEN = 'span class="[a-z][a-z12]?">'
_LOOK_ALIKES = {
    "CYRILLIC": ("аеорсухіјѕԁһԛԝӏкАВЕКМНОРСТУХІЈЅ", "aeopcyxijsdhqwlkABEKMHOPCTYXIJS"),
    "GREEK": ("αεικνορτυχϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeikvoptuxcABEZHIKMNOPTYX"),
}
_ELEMENTS = (
    "html|head|meta|link|title|script|style|body|header|footer|main|nav|article|section|aside|div"
    "|form|label|input|button|select|option|details|summary|pre|blockquote|table|thead|tbody|t[dhr]"
    "|[ou]l|li|d[ldt]|h[1-6r]|p|br|svg|path|feed|entry|content|category|author|name|updated"
    "|published|id|url|urlset|loc|lastmod"
)
_ATTRIBUTE_NAMES = (
    "class|id|href|src|alt|title|name|content|rel|type|for|role|lang|dir|charset|value|style|term"
    "|label|placeholder|tabindex|viewBox|xmlns|auto[a-z]+|aria-[a-z]+|data-md-[a-z-]+"
)
_THEME_CLASS = r'\sclass="(?:[^"]* )?(?:md|scar)-[\w-]*\Z'
_TAG_SYNTAX = (
    rf"</?(?:{_INLINE}|{_ELEMENTS})(?=[\s/>])"
    rf'|\s(?:{_ATTRIBUTE_NAMES})=(?=")'
    r'|(?<=<span class=")(?:err|cpf|hll)(?=")'
    r'|(?<=\sd=")[-\d\s.,MmLlHhVvCcSsQqTtAaZz]++(?=")'
)
Form = Literal["page", "json", "text"]
_JSON_PART = 8000
_LONGEST_PARSED = 1 << 24  # longer JSON is searched as text, both as written and unescaped
_REMEMBERED_BLOCKS = 50_000
_LONGEST_REMEMBERED = 4000


def strip_markup(view: View) -> View:
    """Drop inline tags, link targets, footnote marks and terminal colours."""
    for literal, pattern, left in _HIDDEN:
        if literal in view.text:
            view = view.rewrite(pattern, left)
    return view


def strip_highlighting(view: View) -> View:
    """Drop the spans that Pygments wraps around each token, which gives the code back."""
    return view.rewrite(f"<(?:/span>(?:<{_TOKEN}|(?!<span))|{_TOKEN})", "")


def unmix_scripts(view: View) -> View:
    """In a word that mixes Latin with Cyrillic or Greek, read look-alikes as one script."""
    if not any("Ͱ" <= char <= "ԯ" for char in beyond_ascii(view.text)):
        return view
    if not re.search("[Ͱ-ԯ](?:[A-Za-z]|(?<=[A-Za-z].))", view.text):
        return view
    return view.rewrite(r"(?<![A-Za-zͰ-ԯ])(?=[A-Za-z]++[Ͱ-ԯ]|[Ͱ-ԯ]++[A-Za-z])[A-Za-zͰ-ԯ]++", _unmix)


def _unmix(word: str) -> str:
    latin = word
    for foreign, twins in _LOOK_ALIKES.values():
        latin = latin.translate(str.maketrans(foreign, twins))
    if latin.isascii():
        return latin
    foreign, twins = _LOOK_ALIKES.get(script(max(latin)), ("", ""))
    return word.translate(str.maketrans(twins, foreign))


def plain_characters(view: View) -> View:
    """Drop accents and invisible characters, and make spaces, dashes and quotes ASCII."""
    return view if view.text.isascii() else view.rewrite(r"[^\x00-\x7f]", _plain_character)


def _plain_character(char: str) -> str:
    if is_invisible(char):
        return ""
    if char.isspace():
        return " "
    if "‐" <= char <= "―" or char in "−－":
        return "-"
    if char in "‘’ʼ":
        return "'"
    return fold(char) if fold(char).isascii() and fold(char) else char


def is_tag_syntax(text: str, start: int, end: int) -> bool:
    """Whether a span overlaps a tag's own words: its name, attribute names or theme classes."""
    opening = text.rfind("<", max(0, end - 2000), end)
    if opening < 0 or text.find(">", opening, end) >= 0:
        return False
    if re.search(_THEME_CLASS, text[opening:end]):
        return True
    parts = re.compile(_TAG_SYNTAX).finditer(text, opening, end + 80)
    return any(part.start() < end and start < part.end() for part in parts)


def form_of(text: str) -> Form:
    """Whether the text is a whole HTML or XML document, valid JSON, or neither."""
    if text[:200].lstrip().lower().startswith(("<!doctype html", "<html", "<?xml")):
        return "page"
    may_be_json = text.startswith(("{", "[")) and len(text) <= _LONGEST_PARSED
    return "json" if may_be_json and _is_json(text) else "text"


def json_parts(text: str) -> Iterator[str]:
    """Parts cut after an object, where no name or secret goes on. Few need a second reading."""
    start = 0
    while (end := text.find("},", start + _JSON_PART)) >= 0:
        yield text[start : end + 2]
        start = end + 2
    yield text[start:]


class CleanBlocks:
    """Blocks of pages already found clean. The pages of a site repeat most of theirs."""

    def __init__(self) -> None:
        self._known: set[str] = set()

    def new_in(self, page: str) -> list[str]:
        """The page's other blocks, cut at closing tags that no name or secret runs across."""
        blocks = dict.fromkeys(re.split(r"</(?:div|li|p|title|script)>", page))
        return [block for block in blocks if block not in self._known]

    def add(self, blocks: list[str]) -> None:
        if len(self._known) > _REMEMBERED_BLOCKS:
            self._known.clear()
        self._known.update(block for block in blocks if len(block) < _LONGEST_REMEMBERED)


def _is_json(text: str) -> bool:
    import json

    try:
        json.loads(text, object_pairs_hook=len)  # which keeps no values
    except (ValueError, RecursionError):
        return False
    return True
