"""Choosing a title, a gist or a list of phrases from a text, in its own words."""

import posixpath
import re
from itertools import zip_longest

from scar_tools.capture.importers.markdown.dates import without_date
from scar_tools.text.advice import sentences
from scar_tools.text.outline import Outline
from scar_tools.text.wording import squeezed

TITLE_LENGTH = 160
GIST_LENGTH = 420
ITALIC = re.compile(r"\*[^*]+\*|_[^_]+_")
_CAPTION = re.compile(r"\*\*[^*.。]{1,30}\*\*( \(.*\))?:?|\*\*[^*\d][^*]{1,45}:\*\*")
_CODE_OR_MARK = re.compile(r"(`[^`]*`)|(?<!/)\*\*(?!/)|!?\[([^\[\]]+)\]\([^()\s]*\)")
_PLACEHOLDER = re.compile(
    r"[\W_]*(n/?a|none|(none|nothing)( here)? yet([ ,;:]*[—–(-].*)?"
    r"|tb[dc]|todo|pending|unknown|x{3,}"
    r"|\[[^\]]*\]|<[^>]*>|\{[^}]*\}+|无|無|暂无|なし)?[\W_]*",
    re.IGNORECASE,
)
# What a template says to the person who fills it in.
_PROMPT = re.compile(
    r"\b(in|of|for|use|copy|delete|remove|fill (in|out)) this (section|template)\b"
    r"|^\W*(write|add|list|put|insert|enter|paste|describe|note)\b[^.]{0,40}\bhere\b"
    r"|^\W*(briefly )?(describe|summari[sz]e|explain|list|provide|outline|detail)\b[^.]{0,50}"
    r"\b(the incident|what (happened|went|was done|caused)|root causes?|lessons learned)\b"
    r"|\b(each|every|all) (action items?|points?|follow-ups?)\b[^.]{0,30}\b(should|must)\b"
    r"|^\W*(list of )?things that (went|could have gone)\b|^\W*for example\W*$"
    r"|^\W*\{\{[^}]*\}\}|^\((replace|fill in)\b",
    re.IGNORECASE,
)
_CALLOUT = re.compile(r"^\[![\w-]+\][+-]? *(.*)\n?")
_WIKI_LINK = re.compile(r"`[^`]*`|!?\[\[(?:[^\[\]|]*\|)?([^\[\]|\s][^\[\]|]*)\]\]")
_LINK = re.compile(r"!?\[\[.+?\]\]|!?\[[^\]]*\]\([^)]*\)|<?https?://\S+")
_POINTS_AHEAD = re.compile(
    r"\b(following|below|as follows|like (this|so)|for example|e\.g\.|such as|one of)\W*(\w+\W*)?$"
    r"|\b(this|these)( \w+){0,2}\W*$|\b(with|to|using|via|by|run|use|add|as|in|from|is|try|so)\W*$"
    r"|^\W*\w+ (to|in|into|with|as)\b",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"^\W*(see|read more|refer to|note that|none(?! of))\b|\b(see|as) (above|below)\W*$"
    r"|^\W*(bad|wrong|before|incorrect|example|error|output|expected)\W*:|^\*[^*]+\*$|^\W*[❌✗✘🚫]"
    r"|^(files?|location|path|pr|branch|commit|status|date|severity|priority): .{0,120}$",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """One line, without bold marks, link targets, a callout's marker or a task box."""
    text = _CALLOUT.sub(lambda match: match[1] and f"{match[1].rstrip('.:')}. ", text)
    if "[[" in text:
        text = _WIKI_LINK.sub(lambda match: match[1] or match[0], text)
    text = re.sub(r"^\[[ xX]\] (\\?\[\w+:: [^\]]*\] )*", "", squeezed(text))
    return _CODE_OR_MARK.sub(lambda match: match[1] or match[2] or "", text).strip()


def is_placeholder(text: str) -> bool:
    """Whether `text` says nothing: `-`, `TBD`, `N/A`, `[describe the problem]`."""
    text = text.strip()
    return len(text) < 200 and _PLACEHOLDER.fullmatch(text) is not None


def is_prompt(text: str) -> bool:
    """Whether the text is a template's instruction to its writer."""
    return len(text) < 400 and _PROMPT.search(text) is not None


def is_link(text: str) -> bool:
    """Whether the text is only links, perhaps with a date or a few words after them."""
    rest = without_date(_LINK.sub("", text))
    return _LINK.match(text.lstrip("*_ ")) is not None and len(re.findall(r"\w+", rest)) < 4


def shorten(text: str, limit: int) -> str:
    """As many whole sentences or list items as fit; failing that, whole words and an ellipsis."""
    if len(text) <= limit:
        return text
    end = 0
    for sentence in sentences(text[: limit + 20]):
        reach = text.index(sentence, end) + len(sentence)
        if reach > limit:
            break
        end = reach
    item = text.rfind("; ", end, limit)
    if item > end + 100 and text.count("`", 0, item) % 2 == 0:
        end = item
    if end > limit // 4:
        return text[:end]
    head = text[: limit - 1]
    return (head.rpartition(" ")[0] if " " in head[limit // 2 :] else head).rstrip(",;: ") + "…"


def title_from(text: str) -> str:
    """The first sentence or, where that runs long, its first clause."""
    title = "".join(sentences(plain(text[:2000]))[:1])
    if len(title) > TITLE_LENGTH:
        clauses = (title[: match.start()] for match in re.finditer(r"[:;] | — |[：；]", title))
        whole = (c for c in clauses if c.count("`") % 2 == 0 and c.count("(") == c.count(")"))
        title = next((clause for clause in whole if 25 < len(clause) <= TITLE_LENGTH), title)
    return shorten(title, TITLE_LENGTH).rstrip(".。:：")


def stem(path: str) -> str:
    return re.sub(r"\.[A-Za-z]{2,8}$", "", posixpath.basename(path))


def unslug(name: str) -> str:
    """`2026-01-02-stale_cache` as `Stale cache`. A name with spaces is already words."""
    if " " in name:
        return name
    words = re.sub(r"^\d{4}-?\d\d-?\d\d[-_]|[-_]\d{4}-?\d\d-?\d\d$", "", name)
    words = re.sub(r"[-_]+", " ", words).strip() or name
    return words[:1].upper() + words[1:]


def phrases(outline: Outline) -> list[str]:
    """The items of its lists or, if it has none, its gist."""
    items = [plain(block.text) for block in outline.blocks if block.kind == "item"]
    return [shorten(item, GIST_LENGTH) for item in items or [gist(outline)] if says_something(item)]


def gist(outline: Outline, enough: int = 70, limit: int = GIST_LENGTH) -> str:
    """Return the opening prose as one line: whole paragraphs, until it is long `enough`."""
    kept: list[str] = []
    for block, following in zip_longest(outline.blocks, outline.blocks[1:]):
        if block.kind == "heading" and sum(map(len, kept)) > 40:
            break
        is_caption = following and following.kind == "code" and _CAPTION.fullmatch(block.text)
        is_remark = is_caption or (following and ITALIC.fullmatch(block.text))
        if is_remark or block.kind not in ("paragraph", "quote", "item"):
            continue
        text = plain(block.text)[: 4 * limit]
        if text.endswith((":", "：")) or is_question(text):
            text = joined_line([text, *map(plain, block.texts[1:])])
        listing = following is not None and following.kind == "item"
        if text.endswith((":", "：")) and not (listing and block.kind != "item"):
            text = without_lead_in(text)
        kept += filter(None, [" ".join(filter(says_something, sentences(text)))])
        size = sum(map(len, kept))
        goes_on = listing and (block.kind == "item" or text.endswith((":", "：")))
        if size > limit or (size > enough and not goes_on):
            break
    return shorten(joined_line(kept), limit)


def is_question(text: str) -> bool:
    return text.rstrip("*_ ").endswith(("?", "？"))


def without_lead_in(text: str) -> str:
    """Drop the last sentence, which introduces something that is left out, unless it is whole."""
    *before, last = sentences(text)
    last = last.rstrip(":： ")
    is_whole = (len(last.split()) > 3 or not last.isascii()) and not _POINTS_AHEAD.search(last)
    return " ".join([*before, last] if is_whole else before)


def joined_line(texts: list[str], stop: str = ";") -> str:
    """Join paragraphs and list items, with `stop` where one has none of its own."""
    ended = [text if text[-1] in ".!?:;,。！？：；" else text + stop for text in texts[:-1] if text]
    return " ".join([*ended, *texts[-1:]]).strip()


def says_something(text: str) -> bool:
    """Whether the text is more than a placeholder, a prompt, a pointer or a bad example."""
    return not (is_placeholder(text) or is_prompt(text) or _POINTER.search(text))
