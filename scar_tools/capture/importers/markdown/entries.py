"""Cutting Markdown into entries. A section is one entry, or else a group of them."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from scar_tools.capture.importers.entry import Skip
from scar_tools.capture.importers.markdown.dates import BLANK_DATE, date_in, without_date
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
from scar_tools.capture.importers.markdown.prose import is_link, is_placeholder, plain, title_from
from scar_tools.text.advice import advises, is_imperative
from scar_tools.text.outline import Block, Outline, OutlineSection

_AROUND = "text around the entries"
_LISTED = ("item", "row")
_STEP = re.compile(r"(?i)\W*(step|phase|stage|option|approach|步骤) ?\d")
_PLAIN_STEP = re.compile(r" *\d+[.)] +(?![ *])|.*\[[ xX]\]")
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
_PREFACE = re.compile(
    r"(?i)\W*(purpose|about( this \w+)?|overview|intro\w*|(\w+ )?summary|conclusion)\W*"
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
    date: str = ""  # of the nearest heading above it that has one
    group: str = ""  # the heading above it


def entries_in(group: RawEntry) -> Iterator[RawEntry | Skip]:
    """The entries of a group: those of its own text, then those of its sections."""
    lead, sections = _with_bold_headings(group.content).split()
    inner = group._replace(group=without_date(group.name) or group.group)
    # Above sections, a list or a table that is not one of entries belongs to the heading.
    is_listing = sections and any(block.kind in _LISTED for block in lead.blocks)
    is_whole = is_listing and _is_one_passage(without_date(group.name), lead)
    for one in [group._replace(content=lead)] if is_whole else _pieces(lead, bool(sections)):
        yield one if isinstance(one, Skip) else inner._replace(name=one.name, content=one.content)
    shapes = _repeat_their_parts(sections)
    has_incidents = sum(map(_has_a_cause, compress(sections, shapes))) > 1
    is_log = has_incidents or sum(shapes) > 2 * shapes.count(False)
    for (heading, _, content), shaped in zip(sections, shapes, strict=True):
        name = plain(heading)
        section = RawEntry(name, content, date_in(name) or group.date, inner.group)
        # Among entries of one shape, another section must say something to be an entry too.
        is_odd = is_log and not (shaped or stands_alone(section) or advises(content.text))
        introduces = any(shapes) and role_of(name) in ("context", "summary") and is_field_name(name)
        is_around = is_odd or introduces or _PREFACE.fullmatch(name)
        is_note = has_incidents and not content.headings  # its bullets are about those incidents
        if _APPARATUS.fullmatch(name) or BLANK_DATE.match(name):
            yield Skip(name, "a template or an index")
        elif role_of(name) in ("aside", "praise") and not advises(content.text):
            yield Skip(name, "links, files or what went well")
        elif is_around and not (content.headings or is_story(content)):
            yield Skip(name, _AROUND)
        elif shaped or is_note or _is_entry(without_date(name), content):
            yield section
        else:
            yield from entries_in(section)


def _has_a_cause(section: OutlineSection) -> bool:
    return any(Parts(section.content).having("cause"))


def _is_entry(name: str, content: Outline) -> bool:
    """Whether a section is one entry, though it does not have its neighbours' parts."""
    lead, sections = content.split()
    if not sections:
        return _is_one_passage(name, content)
    if has_parts(content) or any(Parts(lead).having("date", *TROUBLE, *ADVICE)):
        return True
    inner = [RawEntry(plain(one.heading), one.content) for one in sections]
    if names_a_fault(name) and all(is_imperative(one.name, sure=True) for one in inner):
        return True
    is_code = not any(_size(one.content.blocks) for one in inner)
    has_subject = _is_title(name) or (_size(lead.blocks) > 160 and not COLLECTION.search(name))
    return is_code or (has_subject and sum(map(stands_alone, inner)) * 2 < len(inner))


def stands_alone(entry: RawEntry) -> bool:
    """Whether it has a title of its own, rather than a topic or a step's number, or else parts."""
    name, content = without_date(entry.name), entry.content
    title = name if name and not content.text.startswith("**") else content.text
    is_titled = len(normal(title).split()) > 3 or names_a_fault(name)
    return not (is_field_name(name) or _STEP.match(name)) and (is_titled or is_story(content))


def _is_title(name: str) -> bool:
    """Whether a heading says one thing, rather than naming a topic or a collection."""
    return len(normal(name).split()) > 4 and not COLLECTION.search(name)


def _is_one_passage(name: str, content: Outline) -> bool:
    """Whether text without headings is one entry, rather than a list of them."""
    blocks = _text_blocks(content)
    is_group = not name or COLLECTION.search(name)
    if fields := _told(blocks):
        return len(set(fields)) == len(fields) if is_group else fields.count(fields[0]) == 1
    if is_group:
        return len(normal(name).split()) > 4 and sum(b.kind in _LISTED for b in blocks) < 2
    if _size([block for block in blocks if block.kind not in _LISTED]) > 160:
        return True
    columns = {role_of(column) for block in blocks if block.level for column in block.texts}
    if columns.intersection(TROUBLE) and columns.intersection(ADVICE):
        return False
    items = [block for block in blocks if block.kind == "item"]
    if not items or names_a_fault(name) or _STEP.match(name):
        return True
    titled = [one for one in items if _is_titled(one) or _is_links(one) or date_in(one.text[:14])]
    if _size(titled) > _size(items) * 0.7:
        return False
    # Steps, checklists and the items that a sentence introduces lean on what is around them.
    is_steps = any(_PLAIN_STEP.match(content.lines[item.start]) for item in items)
    whole = [item for item in items if len(item.text) > 120 or advises(item.text)]
    return is_steps or items != blocks or _is_title(name) or len(whole) * 2 <= len(items)


def _is_titled(item: Block) -> bool:
    """Whether it opens with a sentence in bold, rather than with a term or a label."""
    lead = _BOLD_LEAD.match(item.text)
    return lead is not None and (len(lead[1].split()) > 3 or lead[1].endswith("."))


def has_parts(content: Outline, *, mostly: bool = False) -> bool:
    """Whether its sub-headings are the parts of one entry. With `mostly`, half must be."""
    names = [section.heading for section in content.split()[1]]
    roles = [role_of(name) for name in names if is_field_name(name)]
    told = {"summary", "context", "fix", *TROUBLE}.intersection(roles)
    is_form = bool(told) and len(roles) * 2 >= len(names) and len(set(roles)) > 1
    return is_form or (not mostly and not told.isdisjoint(TROUBLE))


def _repeat_their_parts(sections: list[OutlineSection]) -> list[bool]:
    """For each section, whether it has several parts, once each, as its neighbours do."""
    labels = [_part_labels(section.content) for section in sections]
    names = [{role_of(one) if is_field_name(one) else one for one in own} for own in labels]
    counts = Counter(name for own in names for name in own)
    shared = (any(counts[name] > 1 for name in own) for own in names)
    return [one and len(own) == len(set(own)) > 1 for one, own in zip(shared, labels, strict=True)]


def is_story(content: Outline) -> bool:
    return any(Parts(content).having(*TROUBLE, *ADVICE))


def _part_labels(content: Outline) -> list[str]:
    lead, sections = content.split()
    labels = [*(part.label for part in Parts(lead).all), *(one.heading for one in sections)]
    return [normal(label) for label in labels if not COLLECTION.search(label)]


def _size(blocks: list[Block]) -> int:
    return sum(len(text) for block in blocks for text in block.texts)


def _pieces(content: Outline, introduces: bool) -> Iterator[RawEntry | Skip]:
    """Yield the entries. With `introduces`, sections follow, so plain paragraphs are skipped."""
    blocks = _text_blocks(content)
    introduces = introduces or any(block.kind in _LISTED for block in blocks)
    columns: tuple[str, ...] = ()
    instructions = False
    for run in _runs(blocks):
        head = run[0]
        text = "\n".join(content.lines[head.start : run[-1].end]).rstrip()
        left = Skip(title_from(head.text), _AROUND)
        told = set(map(role_of, _told(run)))
        if head.kind == "row" and head.level:
            columns = head.texts
        elif head.kind == "row":
            yield from [left] if is_link(head.text) else _row(columns, head.texts)
        elif _fields(run)[0] and told - {"summary"} and not text.endswith(":"):
            yield RawEntry("", Outline(text if len(run) > 1 else _unlisted(text)))
        elif head.kind == "item":
            yield left if instructions or _is_links(head) else _titled(_unlisted(text))
        elif head.kind == "code" or _ABOUT_THE_FILE.search(head.text):
            instructions = head.text.endswith(":")
            yield left
        elif all(date_in(line[:14]) for line in text.split("\n")):
            yield from (RawEntry("", Outline(line)) for line in text.split("\n"))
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
        return plain(block.text) if len(block.texts) == 2 and is_field_name(block.text) else ""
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
    if not title and roles.isdisjoint((*ADVICE, "summary", "problem")):
        worded = [cell for _, cell in named if not re.fullmatch(r"\S*\d\W*", cell)]
        title = max(worded if roles <= _NO_PART else worded[:1], key=len, default="")
    lines = [f"**{name}:** {cell}" if name else cell for name, cell in named]
    yield RawEntry(title_from(title), Outline("\n\n".join(lines)))
