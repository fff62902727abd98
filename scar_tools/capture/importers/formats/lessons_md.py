"""Free-form lessons files. An entry is a section, a bullet, a table row or a paragraph."""

import re
from collections import Counter

from scar_tools.brain.formats.details import with_details
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.formats import agent_files, decisions
from scar_tools.capture.importers.markdown import actions, entries
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.entries import BLANK_DATE, RawEntry
from scar_tools.capture.importers.markdown.headings import (
    ADVICE,
    COLLECTION,
    TROUBLE,
    is_field_name,
    names_a_fault,
    role_of,
)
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
from scar_tools.text.advice import advises, is_english, is_imperative
from scar_tools.text.outline import Outline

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
# The exceptions are agents' definitions, such as `learnings-researcher`.
_NAMED = re.compile(rf"(?<![a-z])(?:{NAMES})(?![-_ ](?:researcher|agent|skill))", re.IGNORECASE)
_PLURAL = re.compile(rf"(?:{NAMES})\w*(?:[-_ ]learn\w+)?[\W\d]*$", re.IGNORECASE)
_FOLDER = re.compile(
    r"(?:^|/)(?:\.?learnings|lessons([-_ ]learn(?:ed|t))?"
    r"|known[-_]issues|troubleshooting|gotchas)/",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"^(?:(?:lesson|rule|learning|pattern|l)[ -]?#?\d+\s*[:.)—–-]?|#?\d{1,4}(?:[.):]| [—–-]))\s+",
    re.IGNORECASE,
)
_PART_NAME = re.compile(r"(?m)^(?:#{2,6} +|(?:[-*] +)?\*\*)([^*\n]{2,40})(?:\*\*|$)")
_KIND = re.compile(
    r"^(?:problem|issue|symptom|gotcha|q|learning|lessons?(?: learned)?)\d* ?[:：] +", re.IGNORECASE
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


def detect(file: Document) -> bool:
    """Whether the file's name, folder, title or parts say that it holds lessons."""
    if _is_instructions(file.path):
        return bool(agent_files.gotchas(file.body))
    if _NAMED.search(_names(file)) or _FOLDER.search(
        re.sub(r"(?<!tasks/)\blessons/", "", file.path)
    ):
        return True
    roles = Counter(map(role_of, _PART_NAME.findall(file.body)))
    if _FOLDER.search(file.path):  # `lessons/` may hold a course
        is_told = roles["lesson"] + roles["rule"] and roles["problem"] + roles["symptom"]
        return bool(is_told or roles["cause"] or roles["prevention"] or date_in(file.stem))
    told = min(roles["cause"], sum(roles[role] for role in ADVICE))
    titles = [one for one in re.findall(r"(?m)^#{2,3} (.+)", file.body) if not is_field_name(one)]
    return told > 1 and told * 2 >= len(titles) > 1


def _names(file: Document) -> str:
    title = re.match(r"\s*# +(.{1,80})$", file.body, re.MULTILINE)
    return f"{file.stem} {title[1] if title else file.first('title')}"


def _is_instructions(path: str) -> bool:
    return agent_files.is_agent_file(path) and not _NAMED.search(stem(path))


def read(file: Document) -> list[Found]:
    if _is_instructions(file.path):
        groups = (RawEntry("", s.content, group=s.heading) for s in agent_files.gotchas(file.body))
        found = [_entry(one, False) for group in groups for one in entries.entries_in(group)]
        return found or [Skip("", agent_files.NO_GOTCHAS)]
    if not detect(file) and decisions.detect(file) and decisions.has_ended(file):
        return decisions.read(file)
    incidents = not re.search(_PROBLEMS, f"{_names(file)} {file.path}", re.IGNORECASE)
    return [_entry(one, incidents) for one in _cut(file, file.path)]


def listed(content: Outline) -> list[Found]:
    """The entries in a stretch of another format's file."""
    return [_entry(one, True) for one in entries.entries_in(RawEntry("", content))]


def _cut(file: Document, path: str) -> list[RawEntry | Skip]:
    outline = Outline(with_folded_headings(file.body))
    lead, sections = outline.split()
    stated = (title_from(file.first(key)) for key in ("name", "description"))
    name = file.first("title") or next((one for one in stated if " " in one), "")
    if len(sections) == 1 and sections[0].level == 1 and not gist(lead):
        name, outline = plain(sections[0].heading), sections[0].content
    name = unslug(name or stem(path))
    date = date_in(file.first("date", "created"), stem(path))
    is_article = _FOLDER.search(path) and stem(path).upper() != "ERRORS" and without_date(name)
    if (
        _has_one_subject(name, outline, path)
        if is_article
        else entries.has_parts(outline, mostly=True)
    ):
        return [RawEntry(name, Outline(file.with_header(outline.text)), date)]
    if lead.text == "" and _is_introduction(outline):
        return [Skip("", "only a title and its introduction")]
    return list(entries.entries_in(RawEntry("", outline, date_in(stem(path)))))


def _is_introduction(outline: Outline) -> bool:
    """Whether the text is one line that is not dated, labelled or worded as advice."""
    kinds = [block.kind for block in outline.blocks if block.kind != "rule"]
    text = outline.text
    if kinds not in (["paragraph"], ["quote"]) or "\n" in text:
        return False
    return not (date_in(text) or label_of(text) or advises(text))


def _has_one_subject(name: str, outline: Outline, path: str) -> bool:
    """Whether a file in a folder of lessons is about one thing, and not a list of lessons."""
    sections = outline.split()[1]
    named = {role_of(one.heading) for one in sections if is_field_name(one.heading)}
    is_titled = len(name.split()) > 4
    stories = [one.content for one in entries.stories_in(outline)]
    dated = [one.content for one in sections if date_in(one.heading)]
    if entries.has_parts(outline):
        return True
    if any(
        len(some) > 1 + 2 * is_titled and _share(some, outline) > 0.6 for some in (stories, dated)
    ):
        return False
    is_plural = any(_PLURAL.search(n) for n in (name, stem(path)) if len(unslug(n).split()) < 6)
    if is_plural and ("summary" not in named or len(outline.headings) == len(sections)):
        return False
    if named & {"summary", *TROUBLE, *ADVICE} or date_in(stem(path)) or is_titled:
        return True
    cut = [one for one in entries.entries_in(RawEntry("", outline)) if isinstance(one, RawEntry)]
    alone = [one.content for one in cut if entries.stands_alone(one.name, one.content)]
    return len(alone) < (2 if any(one.name for one in cut) else 5) or _share(alone, outline) < 0.6


def _share(pieces: list[Outline], whole: Outline) -> float:
    return sum(len(piece.text) for piece in pieces) / max(1, len(whole.text))


def _entry(piece: RawEntry | Skip, incidents: bool) -> Found:
    """With `incidents`, a problem with its cause or fix is a record too."""
    if isinstance(piece, Skip):
        return piece
    parts = Parts(piece.content)
    prose = parts.gist("summary", *ADVICE, "problem", "symptom") or gist(piece.content)
    named = _KIND.sub("", _NUMBER.sub("", without_date(piece.name)))
    title = shorten(named, TITLE_LENGTH) or title_from(without_date(prose))
    text = piece.content.text
    if is_placeholder(title) or is_placeholder(text) or _is_blank_form(piece, parts):
        return Skip(piece.name or title, "a placeholder")
    date = date_in(piece.name, parts.text("date")[:80], text[:30]) or piece.date
    record = record_of(title, date, parts) if incidents and _reports_incident(parts) else None
    claim = parts.outermost(*_CLAIM) or list(parts.having(*_CLAIM))[:1]
    body = joined(claim) if record else piece.content.nested(1)
    lesson = lesson_of(title, date, parts, body, _action(title, parts, piece.group))
    is_useful = incidents or lesson.action or lesson.mechanism or lesson.triggers
    if not is_useful and _says_little(title, piece.content):
        return Skip(piece.name or title, "only code or a few words, with no advice or cause")
    if parts.named("decision").text:
        lesson = decisions.unless_rejected(lesson, Document(text, ""))
    lesson = lesson._replace(
        topic=lesson.topic or _topic(piece.group),
        body=with_details(lesson.body, {"section": [piece.group]}),
    )
    return Entry(piece.name or title, lesson if body or lesson.action else None, record)


def _says_little(title: str, content: Outline) -> bool:
    """Whether it has only a few words. Code counts only under a title that names a fault."""
    prose = "\n".join(text for block in content.blocks for text in block.texts)
    text = content.text if names_a_fault(title) else prose
    return len(_CELL.sub("", text).split()) < 8 and text.isascii()


def _action(title: str, parts: Parts, group: str) -> str:
    is_forbidden = _FORBIDS.fullmatch(group) or parts.outline.text.startswith(("❌", "🚫"))
    return (
        actions.action_of(parts)
        or (_prohibition(gist(parts.outline)) if is_forbidden else "")
        or actions.unlabelled_advice(title, parts)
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


def _reports_incident(parts: Parts) -> bool:
    if any(parts.having("cause")):
        return any(parts.having("problem", "symptom", "context", "timeline"))
    return any(parts.having("problem", "symptom")) and any(parts.having("fix"))


def _is_blank_form(piece: RawEntry, parts: Parts) -> bool:
    values = (
        re.split("[:：]", line)[-1] if label_of(line) else line for line in piece.content.lines
    )
    unfilled = BLANK_DATE.match(parts.text("date") or piece.content.text)
    only_comments = all(block.kind in ("html", "rule") for block in piece.content.blocks)
    return bool(unfilled) or only_comments or all(map(is_placeholder, values))
