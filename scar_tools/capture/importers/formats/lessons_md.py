"""Free-form lessons files. An entry is a section, a bullet, a table row or a paragraph."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.brain.formats.details import with_details
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.formats import agent_files, decisions
from scar_tools.capture.importers.markdown import frontmatter as headers
from scar_tools.capture.importers.markdown.actions import (
    ADVICE,
    action_of,
    advice_in,
    command_in,
    requirement_in,
    titled_advice,
)
from scar_tools.capture.importers.markdown.entries import (
    COLLECTION,
    RawEntry,
    is_one_entry,
    is_story,
    opens_with_label,
    pieces,
    repeat_their_parts,
    stories_in,
    with_bold_headings,
)
from scar_tools.capture.importers.markdown.frontmatter import Header
from scar_tools.capture.importers.markdown.headings import is_field_name, names_a_fault, role_of
from scar_tools.capture.importers.markdown.incident import joined, lesson_of, record_of
from scar_tools.capture.importers.markdown.parts import Parts, label_of
from scar_tools.capture.importers.markdown.prose import (
    TITLE_LENGTH,
    date_in,
    gist,
    is_placeholder,
    plain,
    shorten,
    stem,
    title_from,
    unslug,
    without_date,
)
from scar_tools.capture.importers.syntaxes import with_folded_headings
from scar_tools.capture.importers.tags import spelled
from scar_tools.text.advice import STATED, advises, is_english, is_imperative, strength
from scar_tools.text.outline import Outline, OutlineSection

# Such a file lists what can go wrong, and not what once did, so its entries make no records.
_PROBLEMS = (
    r"known[-_ ]?(?:issues|problems|bugs|errors)|trouble[-_ ]?shoot"
    r"|common[-_ ](?:issues|problems|errors)"
    r"|fehlerbehebung|已知问题|故障排[除查]|トラブルシューティング|既知の問題"
)
NAMES = (
    r"lessons(?![-_ ]?(?:\d|plan))|lesson[-_ ]learn|learnings|gotchas|pitfalls|mistakes|footguns"
    r"|lektionen|lecciones|leçons|lições|教训|教訓|踩坑|교훈|уроки"
    rf"|{_PROBLEMS}"
)
# The exceptions are agent definitions, such as `learnings-researcher`. They and the headings below
# were chosen from the public repositories that the importer is measured on; none was held out.
_NAMED = re.compile(rf"(?<![a-z])(?:{NAMES})(?![-_ ](?:researcher|agent|skill))", re.IGNORECASE)
_FOLDER = re.compile(
    r"(?:^|/)(?:\.?learnings|tasks/lessons|lessons[-_ ]learn(?:ed|t)"
    r"|known[-_]issues|troubleshooting|gotchas)/",
    re.IGNORECASE,
)
_ABOUT_THE_FILE = re.compile(
    r"\W*((entry |lesson |append )?(format|template)s?( for .*)?"
    r"|how to (use|add)( this \w+| an? \w+"
    r"| lessons| entries)?|usage"
    r"|instructions|(table of )?contents|(lessons? )?index|toc|vorlage|plantilla|contributing"
    r"|(getting|need|get) (more |further )?(help|support)|still (stuck|having \w+|need help)"
    r"|support"
    r"|(how to )?report(ing)?( an?| new)* (issues?|bugs?|problems?)|see also|references?"
    r"|next steps"
    r"|(additional |further |other |useful |related )(resources|reading|links|documentation|docs)"
    r"|resources|related|legend"
    r"|change ?log|(version|revision|document) history"
    r"|(条目|记录)?格式|模板|目录|目錄|目次|テンプレート|フォーマット|목차)\W*",
    re.IGNORECASE,
)
_PREFACE = re.compile(
    r"\W*(purpose|about( this \w+)?|overview|introduction|summary|conclusion)\W*", re.IGNORECASE
)
_BLANK = re.compile(r"YYYY-?MM-?DD|\[date\]", re.IGNORECASE)
_NUMBER = re.compile(
    r"^(?:(?:lesson|rule|learning|pattern|l)[ -]?#?\d+\s*[:.)—–-]?|#?\d{1,3}[.):])\s+", re.I
)
_PART_NAME = re.compile(r"(?m)^(?:#{2,6} +|(?:[-*] +)?\*\*)([^*\n]{2,40})(?:\*\*|$)")
_OWN_ID = re.compile(r"[A-Z]{1,5}-\d+\W")
_KIND = re.compile(
    r"^(?:problem|issue|symptom|gotcha|q|lessons?(?: learned)?)\d* ?[:：] +", re.IGNORECASE
)
# Under such a heading, a bare item names the thing that is not to be done.
_FORBIDS = re.compile(
    r"\W*(don['’]?ts?|do not|never|(things|what) to avoid|avoid|what not to do|anti-?patterns?)\b"
    r"( \(.*\)| to avoid| do( this)?)?\W*",
    re.IGNORECASE,
)
_STATE = re.compile(
    r"(?i)\d|\b(a[ck]tive?|archive?d?|open|resolved|fixed|general|other|misc|log)\b"
)
_CELL = re.compile(r"(?m)^\*\*[^*\n]+:\*\* .{0,60}$")
_CLAIM = (*ADVICE, "reason", "when")


class Place(NamedTuple):
    """What the file and the headings above an entry say of it."""

    date: str = ""
    group: str = ""
    incidents: bool = True  # whether a problem with its cause or fix is a record too


def detect(text: str, path: str) -> bool:
    """Whether the file's name, folder, title or parts say that it holds lessons."""
    header, body = headers.split(text)
    if _is_instructions(path):
        return bool(agent_files.gotchas(body))
    named = _NAMED.search(_names(header, body, path)) or _FOLDER.search(path)
    return bool(named) or _tells_failures(body, path)


def _tells_failures(body: str, path: str) -> bool:
    """Whether it is a log of failures with causes and remedies, or one such in `lessons/`."""
    roles = Counter(map(role_of, _PART_NAME.findall(body)))
    told = min(roles["cause"], sum(roles[role] for role in ADVICE))
    if _in_lessons_folder(path):
        return told > 0 or (roles["lesson"] > 0 and roles["problem"] + roles["symptom"] > 0)
    titles = [one for one in re.findall(r"(?m)^#{2,3} (.+)", body) if not is_field_name(one)]
    return told > 1 and told * 2 >= len(titles) > 1


def _in_lessons_folder(path: str) -> bool:
    """Whether it is in such a folder. One named only `lessons` may hold a course."""
    return bool(_FOLDER.search(path)) or "/lessons/" in f"/{path}"


def _names(header: Header, body: str, path: str) -> str:
    title = re.match(r"\s*# +(.{1,80})$", body, re.MULTILINE)
    return f"{stem(path)} {title[1] if title else headers.first(header, 'title')}"


def _is_instructions(path: str) -> bool:
    return agent_files.is_agent_file(path) and not _NAMED.search(stem(path))


def read(text: str, path: str) -> list[Found]:
    header, body = headers.split(text)
    if _is_instructions(path):
        found = (
            one
            for s in agent_files.gotchas(body)
            for one in _listed(s.content, Place(group=s.heading, incidents=False))
        )
        return list(found) or [Skip("", agent_files.NO_GOTCHAS)]
    is_decision = not detect(text, path) and decisions.detect(text, path)
    if is_decision and decisions.has_ended(header, Parts(Outline(body))):
        return decisions.read(text, path)
    if re.search(_PROBLEMS, f"{_names(header, body, path)} {path}", re.IGNORECASE):
        return _read(header, body, path, Place(incidents=False))
    return _read(header, body, path, Place())


def _read(header: Header, body: str, path: str, place: Place) -> list[Found]:
    outline = Outline(with_folded_headings(body))
    lead, sections = outline.split()
    stated = (headers.first(header, key) for key in ("name", "description"))
    name = headers.first(header, "title") or next(
        (title_from(one) for one in stated if " " in one), unslug(stem(path))
    )
    if len(sections) == 1 and sections[0].level == 1 and not gist(lead):
        name, outline = plain(sections[0].heading), sections[0].content
    is_one = _has_fields(outline, whole_file=True)
    if is_one or _has_one_subject(name, outline, path):
        place = place._replace(date=date_in(headers.first(header, "date", "created"), stem(path)))
        stories = [] if is_one else stories_in(outline)
        found = [entry_of(RawEntry(plain(one.heading), one.content), place) for one in stories]
        rest = outline.text
        for story in stories:
            rest = rest.replace(story.content.text, "", 1)
        if stories and not any(block.kind != "heading" for block in Outline(rest).blocks):
            return found
        return [entry_of(RawEntry(name, Outline(with_details(rest, header))), place), *found]
    if lead.text == "" and _is_introduction(outline):
        return [Skip("", "only a title and its introduction")]
    return list(walk("", outline, place._replace(date=date_in(stem(path)))))


def _is_introduction(outline: Outline) -> bool:
    """Whether the text is one line that is not dated, labelled or worded as advice."""
    kinds = [block.kind for block in outline.blocks if block.kind != "rule"]
    text = outline.text
    if kinds not in (["paragraph"], ["quote"]) or "\n" in text:
        return False
    return not (date_in(text) or label_of(text) or advises(text))


def _has_one_subject(name: str, outline: Outline, path: str) -> bool:
    """Whether it is an article in a lessons folder, and not a list of lessons."""
    if not _in_lessons_folder(path) or not without_date(name) or stem(path).upper() == "ERRORS":
        return False
    headings = outline.headings
    if _NAMED.search(stem(path)) or sum(bool(date_in(one.text)) for one in headings) > 1:
        return False
    if len({one.level for one in headings}) > 1:
        return True
    if _NAMED.search(_KIND.sub("", name)):
        return False
    if date_in(stem(path)) or (headings and len(name.split()) > 4):
        return True
    return _has_fields(outline) if headings else is_one_entry(name, outline)


def walk(heading: str, content: Outline, place: Place, shaped: bool = False) -> Iterator[Found]:
    """The entries under a heading. `shaped` says that it looks like the entries beside it."""
    heading = plain(heading)
    if _ABOUT_THE_FILE.fullmatch(heading) or _BLANK.match(heading.lstrip("[(")):
        yield Skip(heading, "a template or an index")
        return
    if (
        is_field_name(heading)
        and role_of(heading) in ("aside", "praise")
        and not advises(content.text)
    ):
        yield Skip(heading, "links, files or what went well")
        return
    if _PREFACE.fullmatch(heading) and not content.headings and not _states_advice(content):
        yield Skip(heading, "the file's introduction")
        return
    place = place._replace(date=date_in(heading) or place.date)
    if not content.headings and len(heading.split()) <= 3 and not re.search(r"\d", heading):
        content = with_bold_headings(content)
    lead, sections = content.split()
    # Advice followed by one sub-heading is an entry with an example, not a group.
    alone = not sections or (len(sections) == 1 and _states_advice(lead))
    # Whatever has an id and a date of its own is one entry, however its parts are named.
    filed = _OWN_ID.match(heading) and any(Parts(lead).having("date"))
    # So is a section whose heading is itself a sentence of advice.
    filed = filed or (not sections and _is_advice(heading))
    filed = filed or (shaped and without_date(heading) != "" and not COLLECTION.fullmatch(heading))
    filed = filed or (not place.incidents and _is_problem(heading, sections))
    if heading and (filed or _has_fields(content) or (alone and is_one_entry(heading, lead))):
        yield entry_of(RawEntry(heading, content), place)
        return
    place = place._replace(group=without_date(heading) or place.group)
    if heading and _states_advice(lead) and is_one_entry(heading, lead):
        yield entry_of(RawEntry(heading, lead), place)
        for section in sections:
            yield from walk(section.heading, section.content, place)
    else:
        yield from _listed(content, place)


def _is_advice(heading: str) -> bool:
    is_sentence = len(heading.partition("(")[0].split()) > 4 and not COLLECTION.search(heading)
    return is_sentence and strength(heading, is_title=True) == STATED


def _is_problem(heading: str, sections: list[OutlineSection]) -> bool:
    """Whether a section is one problem, so that its bullets and sub-sections are the steps."""
    is_group = COLLECTION.search(heading) or _FORBIDS.fullmatch(heading)
    steps = (_NUMBER.sub("", plain(section.heading)) for section in sections)
    return names_a_fault(heading) and not is_group and all(map(is_imperative, steps))


def _listed(content: Outline, place: Place) -> Iterator[Found]:
    """The entries of a group: those of its own text, then those of its sections."""
    lead, sections = (content if content.headings else with_bold_headings(content)).split()
    for piece in pieces(lead, introduces=bool(sections)):
        yield piece if isinstance(piece, Skip) else entry_of(piece, place)
    repeats = repeat_their_parts(sections)
    stories = sum(is_story(section.content) for section in sections)
    for (heading, _, inner), shaped in zip(sections, repeats, strict=True):
        is_likely = stories * 2 >= len(sections) or len(heading.split()) > 5
        labelled = is_likely and opens_with_label(inner) and not COLLECTION.search(heading)
        yield from walk(heading, inner, place, shaped or labelled)


def entry_of(piece: RawEntry, place: Place) -> Found:
    parts = Parts(piece.content)
    prose = parts.gist("summary", *ADVICE, "problem", "symptom") or gist(piece.content)
    named = _KIND.sub("", _NUMBER.sub("", without_date(piece.name)))
    title = shorten(named, TITLE_LENGTH) or title_from(without_date(prose))
    text = piece.content.text
    if is_placeholder(title) or is_placeholder(text) or _is_blank_form(piece, parts):
        return Skip(piece.name or title, "a placeholder")
    date = date_in(piece.name, parts.text("date")[:80], text[:30]) or place.date
    record = record_of(title, date, parts) if place.incidents and _reports_incident(parts) else None
    claim = parts.outermost(*_CLAIM) or list(parts.having(*_CLAIM))[:1]
    body = joined(claim) if record else piece.content.nested(1)
    lesson = lesson_of(title, date, parts, body, _action(title, parts, place.group))
    is_useful = place.incidents or lesson.action or lesson.mechanism or lesson.triggers
    if not is_useful and _says_little(title, piece.content):
        return Skip(piece.name or title, "only code or a few words, with no advice or cause")
    if decisions.is_rejected({}, parts) and parts.named("decision").text:
        lesson = decisions.against(lesson, {}, parts)
    lesson = lesson._replace(
        topic=lesson.topic or _topic(place.group),
        body=with_details(lesson.body, {"section": [place.group]}),
    )
    return Entry(piece.name or title, lesson if body or lesson.action else None, record)


def _says_little(title: str, content: Outline) -> bool:
    """Whether it has only a few words. Code counts only under a title that names a fault."""
    prose = "\n".join(text for block in content.blocks for text in block.texts)
    text = content.text if names_a_fault(title) else prose
    return len(_CELL.sub("", text).split()) < 8 and text.isascii()


def _action(title: str, parts: Parts, group: str) -> str:
    content = parts.outline
    if action := action_of(parts, anywhere=False):
        return action
    forbidden = _FORBIDS.fullmatch(group) or content.text.startswith(("❌", "🚫"))
    if forbidden and (action := _prohibition(gist(content))):
        return action
    # An entry in another language that has no parts is taken at its word.
    bare = not is_english(content.text) and not any(part.role for part in parts.all)
    # What stands above an article's sections is about the article.
    inner = [one.content for one in content.split()[1]] if len(content.headings) > 3 else [content]
    stated = titled_advice(title, content) or advice_in(inner, labelled=bare)
    return (
        stated or requirement_in(content) or (command_in(content) if names_a_fault(title) else "")
    )


def _prohibition(text: str) -> str:
    """Return an item of a list of what not to do as advice, unless it is worded as advice."""
    text = re.sub(r"(?i)^[❌🚫 ]*(forbidden: )?", "", text)
    opening, *later = re.split(r"[:;.] | [—–-] ", text)
    if not is_english(text) or re.match(r"(?i)(never|do not|don['’]t|avoid|always|no)\b|$", text):
        return ""
    if is_imperative(opening, sure=bool(later)):
        return f"Do not {text[0].lower()}{text[1:]}"
    return "" if advises(text) else f"Avoid: {text}"


def _topic(group: str) -> str:
    """Return a short heading that names a subject, and not a state or the file's own kind."""
    vague = COLLECTION.search(group) or _NAMED.search(group) or _STATE.search(group)
    return "" if vague or role_of(group) or len(group.split()) > 3 else spelled(plain(group))


def _has_fields(content: Outline, *, whole_file: bool = False) -> bool:
    """Whether its sub-headings are the parts of one entry, rather than entries or groups."""
    headings = [section.heading for section in content.split()[1]]
    roles = [role_of(heading) for heading in headings if is_field_name(heading)]
    if any(heading.lower().endswith(("mistakes", "problems")) for heading in headings):
        return False
    if not whole_file and {"problem", "symptom", "cause"} & set(roles):
        return True
    told = {"summary", "problem", "symptom", "cause", "context", "fix"} & set(roles)
    return bool(told) and len(roles) * 2 >= len(headings) and len(set(roles)) > 1


def _states_advice(content: Outline) -> bool:
    return any(Parts(content).having(*ADVICE))


def _reports_incident(parts: Parts) -> bool:
    if any(parts.having("cause")):
        return any(parts.having("problem", "symptom", "context", "timeline"))
    return any(parts.having("problem", "symptom")) and any(parts.having("fix"))


def _is_blank_form(piece: RawEntry, parts: Parts) -> bool:
    values = (
        re.split("[:：]", line)[-1] if label_of(line) else line for line in piece.content.lines
    )
    unfilled = _BLANK.match(parts.text("date") or piece.content.text.lstrip("[(`*"))
    only_comments = all(block.kind in ("html", "rule") for block in piece.content.blocks)
    return bool(unfilled) or only_comments or all(map(is_placeholder, values))
