"""Cutting a stretch of Markdown with no headings into entries."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.capture.importers.entry import Skip
from scar_tools.capture.importers.markdown.actions import ADVICE
from scar_tools.capture.importers.markdown.headings import is_field_name, normal, role_of
from scar_tools.capture.importers.markdown.parts import Parts, label_of
from scar_tools.capture.importers.markdown.prose import (
    date_in,
    is_link,
    is_placeholder,
    plain,
    title_from,
    without_date,
)
from scar_tools.text.outline import Block, Outline, OutlineSection

_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_BOLD_LEAD = re.compile(r"\*\*([^*]{8,200})\*\*")
_BOLD_TITLE = re.compile(r"(?:\d+\. )?\*\*([^*\n]{8,200})(?<![:：])\*\*(?:\n|$)")
_NO_PART = {"", "date", "tags", "topic", "aside"}
_TITLE_COLUMN = re.compile(r"title|name|topic|titel|标题|標題|タイトル", re.IGNORECASE)
_SIDE_FIELDS = {"pattern", "evidence", "example", "source", "status", "severity", "scope", "files"}
COLLECTION = re.compile(
    r"\b(lessons|learnings|rules|entries|notes|gotchas|session|pitfalls|mistakes|issues"
    r"|anti-?patterns|caveats|quirks|limitations)\b|教训|教訓",
    re.IGNORECASE,
)
_ABOUT_THE_FILE = re.compile(
    r"this (file|document|log|list)|^\W*((\w+ )?format|categories|last updated|updated?)\b"
    r"|^\W*(date added|document type|maintainer|version)\W*:"
    r"|\b(add|append|record|log|review|read)\w* .{0,30}"
    r"\b(entr(y|ies)|lessons?|here|session start)\b"
    r"|\bno \w+( \w+)? yet|YYYY"
    r"|^\W*(lessons|patterns|corrections|mistakes)\b|本文件|此文件|暂无",
    re.IGNORECASE,
)


class RawEntry(NamedTuple):
    name: str  # empty where the text has to supply a title
    content: Outline


def is_one_entry(heading: str, content: Outline) -> bool:
    """Whether a section is an entry, rather than a topic or a day with entries under it."""
    blocks = _text_blocks(content)
    if sum(map(_is_long_item, blocks)) > max(2, len(blocks) / 2):
        return False
    if len(blocks) > 1 and "checklist" in heading.lower():
        return True
    roles = [role for role in _fields(blocks) if role not in _NO_PART]
    if roles:
        return roles.count(roles[0]) == 1 or len(set(roles)) == 1 < len(blocks) - len(roles)
    name = without_date(heading)
    if not blocks or not name:
        return False
    listed = [block for block in blocks if block.kind in ("item", "row") and not block.level]
    prose = [block for block in blocks if block.kind not in ("item", "row")]
    if COLLECTION.search(name) and len(name.split()) <= 4 and blocks[0].kind != "quote":
        return False
    if listed and all(map(_is_links, listed)) and not prose:
        return False
    if not listed or len(prose) > 1 or any(len(block.text) > 160 for block in prose):
        return True
    named = all(_BOLD_LEAD.match(block.text) or date_in(block.text[:14]) for block in listed)
    if named or len(listed) > 8 or (listed[0].kind == "row" and len(listed) > 1 and not prose):
        return False
    numbered = re.search(r"\d", heading) is not None
    return bool(prose) or numbered or len(name.split()) > 4


def repeat_their_parts(sections: list[OutlineSection]) -> list[bool]:
    """For each section, whether it has parts that its neighbours have too, once each."""
    names = [_part_names(section.content) for section in sections]
    counts = Counter(name for own in names for name in set(own))
    shared = ([name for name in own if counts[name] > 1] for own in names)
    least = (0 if opens_with_label(one.content, most=9) else 1 for one in sections)
    return [len(own) == len(set(own)) > few for own, few in zip(shared, least, strict=True)]


def stories_in(content: Outline) -> list[OutlineSection]:
    """The sections, at any depth, that have their neighbours' shape and tell of a problem."""
    sections = content.split()[1]
    found = []
    for one, shaped in zip(sections, repeat_their_parts(sections), strict=True):
        is_entry = shaped and is_story(one.content) and not is_field_name(one.heading)
        found += [one] if is_entry else stories_in(one.content)
    return found


def is_story(content: Outline) -> bool:
    return any(Parts(content).having("problem", "symptom", "cause", *ADVICE))


def _part_names(content: Outline) -> list[str]:
    lead, sections = content.split()
    labels = [*(part.label for part in Parts(lead).all), *(one.heading for one in sections)]
    return [role_of(label) or normal(label) for label in labels if not COLLECTION.search(label)]


def opens_with_label(content: Outline, most: int = 4) -> bool:
    """Whether it is a few blocks, of which the first has a short label, such as `Observed:`."""
    blocks = _text_blocks(content)
    found = label_of(blocks[0].text.partition("\n")[0]) if 0 < len(blocks) <= most else None
    names = _part_names(content) if found and not content.headings else []
    return found is not None and len(found[0].split()) <= 2 and len(names) == len(set(names)) > 0


def _is_long_item(block: Block) -> bool:
    """Whether it is a bullet with a sentence in bold for its title, and a paragraph of its own."""
    lead = _BOLD_LEAD.match(block.text) if block.kind == "item" else None
    return lead is not None and len(lead[1].split()) > 6 and len(block.text) > 400


def pieces(content: Outline, *, introduces: bool) -> Iterator[RawEntry | Skip]:
    """Yield the entries. With `introduces`, sections follow, so plain paragraphs are skipped."""
    blocks = _text_blocks(content)
    listed = any(block.kind in ("item", "row") for block in blocks)
    columns: tuple[str, ...] = ()
    instructions = False
    for run in _runs(blocks):
        head = run[0]
        text = "\n".join(content.lines[head.start : run[-1].end])
        left = Skip(title_from(head.text), "text around the entries")
        if head.kind == "row":
            columns = head.texts if head.level else columns
            yield from [] if head.level else _row(columns, head.texts)
        elif _opens_with_field(run) and not text.rstrip().endswith(":"):
            yield RawEntry("", Outline(text if len(run) > 1 else _unlisted(text)))
        elif head.kind == "item":
            yield left if instructions or _is_links(head) else _bullet(_unlisted(text))
        else:
            about = _ABOUT_THE_FILE.search(head.text) is not None
            instructions = (about or instructions) and head.text.endswith(":")
            is_text = head.kind != "code" and not about and not is_link(head.text)
            found = _paragraph(text, run, plain_too=not introduces and not listed)
            entries = list(found) if is_text else []
            yield from entries if entries else [left]


def with_bold_headings(content: Outline) -> Outline:
    """Return the content with headings for its titles in bold, if several stand on their own."""
    blocks = _text_blocks(content)
    titles = [
        block
        for block in blocks[:-1]
        if block.kind == "paragraph"
        and (match := _BOLD_TITLE.match(block.text))
        and not is_field_name(match[1])
    ]
    if len(titles) < 2 or any(
        _role(b) not in _NO_PART for b in blocks if b.start < titles[0].start
    ):
        return content
    lines = list(content.lines)
    for block in titles:
        lines[block.start] = "###### " + re.sub(r"^Q\d*[:.] *", "", plain(lines[block.start]))
    return Outline("\n".join(lines))


def _is_links(item: Block) -> bool:
    if re.match(r"\W*\[[^\]]+\]\([^):]+\.md\)", item.text):  # it stands for another file
        return True
    return all(map(is_link, item.texts)) or (
        len(item.texts) > 2 and all(map(is_link, item.texts[1:]))
    )


def _opens_with_field(run: list[Block]) -> bool:
    """Whether its first block is one labelled part among others, and not a title."""
    fields = _fields(run)
    return bool(fields[0]) and bool(set(fields) - _NO_PART)


def _text_blocks(content: Outline) -> list[Block]:
    return [block for block in content.blocks if block.kind not in ("html", "rule", "heading")]


def _role(block: Block) -> str:
    """The role of the label that opens a block."""
    if block.kind == "row":
        label = plain(block.text) if len(block.texts) == 2 and not block.level else ""
        return role_of(label) if is_field_name(label) and label[0] != "`" else ""
    found = label_of(block.text.partition("\n")[0])
    return role_of(found[0]) if found and len(found[0].split()) <= 3 else ""


def _fields(blocks: list[Block]) -> list[str]:
    """Return each block's role. If any has one, recurring or paragraph labels are fields too."""
    roles = list(map(_role, blocks))
    if not set(roles) - _NO_PART:
        return roles
    labels = [
        normal(found[0]) if (found := label_of(block.text.partition("\n")[0])) else ""
        for block in blocks
    ]
    fields = _SIDE_FIELDS | {label for label, count in Counter(labels).items() if count > 1}
    opening = (label for label, b in zip(labels, blocks, strict=True) if b.kind == "paragraph")
    fields |= {label for label in opening if len(label.split()) <= 2}
    return [r or (label if label in fields else "") for r, label in zip(roles, labels, strict=True)]


def _runs(blocks: list[Block]) -> Iterator[list[Block]]:
    """Group blocks into entries: code joins what precedes it; a repeated label starts one."""
    run: list[Block] = []
    roles: set[str] = set()
    for block, field in zip(blocks, _fields(blocks), strict=True):
        role = field if block.kind != "row" else ""
        titled = len(run) == 1 and _BOLD_LEAD.match(run[0].text) and run[0].kind == "paragraph"
        continues = role not in roles and (roles or titled) if role else False
        listing = roles and not role and block.kind == "item" and run[0].kind != "item"
        if run and not (block.kind == "code" or continues or listing):
            yield run
            run, roles = [], set()
        run.append(block)
        roles |= {role} - {""}
    if run:
        yield run


def _unlisted(text: str) -> str:
    first, _, rest = text.partition("\n")
    marker = _MARKER.match(first)
    return f"{first[marker.end() if marker else 0 :]}\n{textwrap.dedent(rest)}"


def _bullet(text: str) -> RawEntry:
    lead = _BOLD_LEAD.match(text)
    name = title_from(lead[1]) if lead and not is_field_name(lead[1]) else ""
    return RawEntry(name if without_date(name) else "", Outline(text))


def _paragraph(text: str, run: list[Block], *, plain_too: bool) -> Iterator[RawEntry]:
    lines = text.strip().split("\n")
    if all(date_in(line[:14]) for line in lines):
        yield from (RawEntry("", Outline(line)) for line in lines)
    elif plain_too or (_BOLD_LEAD.match(text) and len(run) > 1):
        yield _bullet(text)


def _row(columns: tuple[str, ...], cells: tuple[str, ...]) -> Iterator[RawEntry]:
    """Turn a row into labelled lines. With no title or advice column, its longest cell names it."""
    named = [(plain(name), cell) for name, cell in zip(columns, cells, strict=False) if cell]
    if all(is_placeholder(cell) or cell.isdigit() for _, cell in named):
        return
    title = next((cell for name, cell in named if _TITLE_COLUMN.fullmatch(name)), "")
    if not title and not any(role_of(name) not in _NO_PART for name, _ in named):
        title = max((cell for _, cell in named), key=len)
    if not title and not any(role_of(name) in (*ADVICE, "summary", "problem") for name, _ in named):
        title = next((cell for _, cell in named if not cell.isdigit() and not date_in(cell)), "")
    lines = [f"**{name}:** {cell}" if name else cell for name, cell in named]
    yield RawEntry(title_from(title), Outline("\n\n".join(lines)))
