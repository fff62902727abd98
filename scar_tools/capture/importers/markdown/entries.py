"""Cutting Markdown into entries. A section is one entry, or else a group of them."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.capture.importers.entry import Skip
from scar_tools.capture.importers.markdown.headings import (
    ADVICE,
    COLLECTION,
    TROUBLE,
    is_field_name,
    names_a_fault,
    normal,
    role_of,
)
from scar_tools.capture.importers.markdown.parts import Parts, label_of
from scar_tools.capture.importers.markdown.prose import (
    date_in,
    gist,
    is_link,
    is_placeholder,
    plain,
    title_from,
    without_date,
)
from scar_tools.text.advice import STATED, advises, is_imperative, strength
from scar_tools.text.outline import Block, Outline, OutlineSection

BLANK_DATE = re.compile(r"[\[(`*]*YYYY-?MM-?DD|\[date\]", re.IGNORECASE)
_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_BOLD_LEAD = re.compile(r"\*\*([^*]{8,200})\*\*")
_BOLD_TITLE = re.compile(r"(?:\d+\. )?\*\*([^*\n]{8,200})(?<![:：])\*\*(?:\n|$)")
_NO_PART = {"", "date", "tags", "topic", "aside"}
_TITLE_COLUMN = re.compile(r"title|name|topic|titel|标题|標題|タイトル", re.IGNORECASE)
_APPARATUS = re.compile(
    r"\W*((entry |lesson |append )?(format|template)s?( for .*)?|usage|instructions|contributing"
    r"|how to (use|add)( this \w+| an? \w+| lessons| entries)?|(table of )?contents|toc"
    r"|(lessons? )?index|((getting|need|get) (more |further )?(help|support)|support)"
    r"|still (stuck|having \w+|need help)|(how to )?report(ing)?( an?| new)* (issue|bug|problem)s?"
    r"|(additional |further |other |useful |related )(resources|reading|links|doc(s|umentation))"
    r"|see also|references?|resources|related|legend|categories|statistics"
    r"|how this works|next steps|change ?log|vorlage|plantilla"
    r"|(version|revision|document) history"
    r"|(条目|记录)?格式|模板|目录|目錄|目次|テンプレート|フォーマット|목차)\W*",
    re.IGNORECASE,
)
_PREFACE = re.compile(r"(?i)\W*(purpose|about( this \w+)?|overview|intro\w*|summary|conclusion)\W*")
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
    date: str = ""  # of the nearest heading above it that has one
    group: str = ""  # the heading above it


def entries_in(group: RawEntry) -> Iterator[RawEntry | Skip]:
    """The entries of a group: those of its own text, then those of its sections."""
    lead, sections = _with_bold_headings(group.content).split()
    inner = group._replace(group=without_date(group.name) or group.group)
    if sections and group.name and is_story(lead) and is_entry(group.name, lead):
        yield inner._replace(content=lead)
    else:
        for one in _pieces(lead, introduces=bool(sections)):
            yield one if isinstance(one, Skip) else inner._replace(name=one[0], content=one[1])
    for (heading, _, content), shaped in zip(sections, repeat_their_parts(sections), strict=True):
        heading = plain(heading)
        if len(heading.split()) <= 3 and not re.search(r"\d", heading):  # a topic
            content = _with_bold_headings(content)
        section = RawEntry(heading, content, date_in(heading) or group.date, inner.group)
        if reason := _why_skip(heading, content):
            yield Skip(heading, reason)
        elif is_entry(heading, content, shaped=shaped):
            yield section
        else:
            yield from entries_in(section)


def _why_skip(heading: str, content: Outline) -> str:
    if _APPARATUS.fullmatch(heading) or BLANK_DATE.match(heading):
        return "a template or an index"
    if is_field_name(heading) and role_of(heading) in ("aside", "praise"):
        return "" if advises(content.text) else "links, files or what went well"
    is_preface = _PREFACE.fullmatch(heading) and not content.headings and not is_story(content)
    return "the file's introduction" if is_preface else ""


def is_entry(heading: str, content: Outline, *, shaped: bool = False) -> bool:
    """Whether a section is one entry. `shaped` says that it has the parts of its neighbours."""
    name = without_date(heading)
    if has_parts(content) or (shaped and name and not COLLECTION.fullmatch(name)):
        return True
    lead, sections = content.split()
    if not sections:
        return _is_one_passage(name, content)
    if not name or stories_in(content):
        return False
    inner = [one for one in sections if not is_field_name(one.heading)]
    titled = sum(stands_alone(without_date(plain(one.heading)), one.content) for one in inner)
    steps = (is_imperative(plain(one.heading), sure=True) for one in sections)
    if (names_a_fault(name) and all(steps)) or not any(gist(one.content) for one in sections):
        return True
    if any(Parts(lead).having("date", *TROUBLE, *ADVICE)):
        return _is_one_passage(name, lead)
    return _is_title(name) and titled * 2 < len(sections)


def stands_alone(name: str, content: Outline) -> bool:
    """Whether it has a title of its own, rather than a topic for a heading, or else parts."""
    is_heading = name and not content.text.startswith("**")
    return len(normal(name if is_heading else content.text).split()) > 3 or is_story(content)


def _is_title(name: str) -> bool:
    """Whether a heading says one thing, rather than naming a topic or a collection."""
    return len(normal(name).split()) > 4 and not COLLECTION.search(name)


def _is_one_passage(name: str, content: Outline) -> bool:
    """Whether text without headings is one entry, rather than a list of them."""
    blocks = _text_blocks(content)
    is_group = not name or COLLECTION.search(name)
    columns = (name for block in blocks if block.level for name in block.texts)
    rows = [advises(" ".join(block.texts[1:])) for block in blocks if block.kind == "row"]
    are_entries = is_group or any(map(role_of, columns)) or sum(rows) * 2 > len(rows)
    kinds = ("item", "row") if are_entries else ("item",)
    listed = [block for block in blocks if block.kind in kinds and not block.level]
    prose = [block for block in blocks if block.kind not in kinds]
    if _is_title(name) and strength(name, is_title=True) == STATED:
        return True
    if sum(map(_is_long_item, listed)) > max(2, len(blocks) / 2):
        return False
    if fields := _told(blocks):
        recur = len(set(fields)) < len(fields) if is_group else fields.count(fields[0]) > 1
        return not recur or len(set(fields)) == 1 < len(blocks) - len(fields)
    if not prose and (all(map(_is_links, listed)) or listed[0].kind == "row"):
        return False
    if is_group:
        is_sentence = len(normal(name).split()) > 4
        return is_sentence and len(prose) >= len(listed)
    if "checklist" in name.lower() or names_a_fault(name) or len(prose) > 1:
        return True
    whole = [b for b in listed if len(b.text) > 120 or advises(b.text) or date_in(b.text[:14])]
    if len(whole) * 2 <= len(listed) or any(len(block.text) > 160 for block in prose):
        return True
    if len(listed) > 8 or all(_BOLD_LEAD.match(b.text) and not label_of(b.text) for b in listed):
        return False
    return bool(prose) or _is_title(name) or re.search(r"\d|:$", name) is not None


def has_parts(content: Outline, *, mostly: bool = False) -> bool:
    """Whether its sub-headings are the parts of one entry. With `mostly`, half must be."""
    headings = [section.heading for section in content.split()[1]]
    if any(heading.lower().endswith(("mistakes", "problems")) for heading in headings):
        return False
    roles = [role_of(heading) for heading in headings if is_field_name(heading)]
    told = {"summary", "context", "fix", *TROUBLE}.intersection(roles)
    is_form = bool(told) and len(roles) * 2 >= len(headings) and len(set(roles)) > 1
    return is_form or (not mostly and not told.isdisjoint(TROUBLE))


def repeat_their_parts(sections: list[OutlineSection]) -> list[bool]:
    """For each section, whether it has several parts, once each, as its neighbours do."""
    labels = [_part_labels(section.content) for section in sections]
    names = [{role_of(one) if is_field_name(one) else one for one in own} for own in labels]
    counts = Counter(name for own in names for name in own)
    shared = (any(counts[name] > 1 for name in own) for own in names)
    return [one and len(own) == len(set(own)) > 1 for one, own in zip(shared, labels, strict=True)]


def stories_in(content: Outline) -> list[OutlineSection]:
    """The sections, at any depth, that have their neighbours' shape and tell of a problem."""
    sections = content.split()[1]
    found = []
    for one, shaped in zip(sections, repeat_their_parts(sections), strict=True):
        is_one = shaped and is_story(one.content) and not is_field_name(one.heading)
        found += [one] if is_one else stories_in(one.content)
    return found


def is_story(content: Outline) -> bool:
    return any(Parts(content).having(*TROUBLE, *ADVICE))


def _part_labels(content: Outline) -> list[str]:
    lead, sections = content.split()
    labels = [*(part.label for part in Parts(lead).all), *(one.heading for one in sections)]
    return [normal(label) for label in labels if not COLLECTION.search(label)]


def _is_long_item(block: Block) -> bool:
    """Whether it has a sentence in bold for its title, and a paragraph of its own."""
    lead = _BOLD_LEAD.match(block.text)
    return lead is not None and len(lead[1].split()) > 6 and len(block.text) > 400


def _pieces(content: Outline, *, introduces: bool) -> Iterator[RawEntry | Skip]:
    """Yield the entries. With `introduces`, sections follow, so plain paragraphs are skipped."""
    blocks = _text_blocks(content)
    introduces = introduces or any(block.kind in ("item", "row") for block in blocks)
    columns: tuple[str, ...] = ()
    instructions = False
    for run in _runs(blocks):
        head = run[0]
        text = "\n".join(content.lines[head.start : run[-1].end])
        left = Skip(title_from(head.text), "text around the entries")
        if head.kind == "row" and is_link(head.text):  # of an index
            yield left
        elif head.kind == "row":
            columns = head.texts if head.level else columns
            yield from [] if head.level else _row(columns, head.texts)
        elif introduces and set(map(role_of, _told(run))) == {"summary"}:
            yield left
        elif _fields(run)[0] and _told(run) and not text.rstrip().endswith(":"):
            yield RawEntry("", Outline(text if len(run) > 1 else _unlisted(text)))
        elif head.kind == "item":
            yield left if instructions or _is_links(head) else _titled(_unlisted(text))
        else:
            about = _ABOUT_THE_FILE.search(head.text) is not None
            instructions = (about or instructions) and head.text.endswith(":")
            lines = text.strip().split("\n")
            if head.kind == "code" or about or is_link(head.text):
                yield left
            elif all(date_in(line[:14]) for line in lines):
                yield from (RawEntry("", Outline(line)) for line in lines)
            else:
                is_titled = _BOLD_LEAD.match(text) and len(run) > 1
                yield _titled(text) if is_titled or not introduces else left


def _with_bold_headings(content: Outline) -> Outline:
    """Return text that has no headings with one for each title in bold, if several stand alone."""
    blocks = [] if content.headings else _text_blocks(content)
    bold = ((b, _BOLD_TITLE.match(b.text)) for b in blocks[:-1] if b.kind == "paragraph")
    titles = [block for block, match in bold if match and not is_field_name(match[1])]
    if len(titles) < 2 or any(_fields(blocks[: blocks.index(titles[0])])):
        return content
    lines = list(content.lines)
    for block in titles:
        lines[block.start] = "###### " + re.sub(r"^Q\d*[:.] *", "", plain(lines[block.start]))
    return Outline("\n".join(lines))


def _is_links(item: Block) -> bool:
    is_index = re.match(r"\W*\[[^\]]+\]\([^):]+\.md\)", item.text)  # it stands for another file
    return bool(is_index) or all(map(is_link, item.texts[len(item.texts) > 2 :]))


def _text_blocks(content: Outline) -> list[Block]:
    return [block for block in content.blocks if block.kind not in ("html", "rule", "heading")]


def _label(block: Block) -> str:
    """The short label that opens a block."""
    if block.kind == "row":
        label = plain(block.text) if len(block.texts) == 2 and not block.level else ""
        return label if is_field_name(label) and label[0] != "`" else ""
    found = label_of(block.text.partition("\n")[0])
    return found[0] if found and len(found[0].split()) <= 3 else ""


def _fields(blocks: list[Block]) -> list[str]:
    """Each block's label, if it names a part. Among parts, so does one that recurs."""
    labels = [normal(_label(block)) for block in blocks]
    roles, counts = list(map(role_of, labels)), Counter(labels)
    is_told, is_form = set(roles) - _NO_PART, sum(map(bool, roles)) * 2 >= len(roles)
    return [
        label if role or (is_told and (is_form or counts[label] > 1 or b.kind != "item")) else ""
        for b, label, role in zip(blocks, labels, roles, strict=True)
    ]


def _told(blocks: list[Block]) -> list[str]:
    """Their fields, without those that only file an entry, such as its date."""
    return [field for field in _fields(blocks) if field and role_of(field) not in _NO_PART - {""}]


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


def _titled(text: str) -> RawEntry:
    lead = _BOLD_LEAD.match(text)
    name = title_from(lead[1]) if lead and not is_field_name(lead[1]) else ""
    return RawEntry(name if without_date(name) else "", Outline(text))


def _row(columns: tuple[str, ...], cells: tuple[str, ...]) -> Iterator[RawEntry]:
    """Turn a row into labelled lines. With no title or advice column, its longest cell names it."""
    named = [(plain(name), cell) for name, cell in zip(columns, cells, strict=False) if cell]
    if all(is_placeholder(cell) or cell.isdigit() for _, cell in named):
        return
    roles = {role_of(name) for name, _ in named}
    title = next((cell for name, cell in named if _TITLE_COLUMN.fullmatch(name)), "")
    if not title and roles <= _NO_PART:
        title = max((cell for _, cell in named), key=len)
    if not title and roles.isdisjoint((*ADVICE, "summary", "problem")):
        title = next((cell for _, cell in named if not re.fullmatch(r"\S*\d\W*", cell)), "")
    lines = [f"**{name}:** {cell}" if name else cell for name, cell in named]
    yield RawEntry(title_from(title), Outline("\n\n".join(lines)))
