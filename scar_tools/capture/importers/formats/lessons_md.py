"""Free-form lessons files. An entry is a section, a bullet, a table row or a paragraph."""

import re
from collections import Counter

from scar_tools.brain.formats.details import with_details
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.formats import agent_files, decisions
from scar_tools.capture.importers.markdown import entries, headings, prose
from scar_tools.capture.importers.markdown.actions import action_of
from scar_tools.capture.importers.markdown.causes import summary_of
from scar_tools.capture.importers.markdown.dates import BLANK_DATE, date_in, start_of, without_date
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.entries import RawEntry
from scar_tools.capture.importers.markdown.headings import ADVICE, is_field_name, role_of
from scar_tools.capture.importers.markdown.incident import joined, lesson_of, record_of
from scar_tools.capture.importers.markdown.parts import Parts, label_of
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
_FOLDER = re.compile(rf"(?:^|/)[\d._-]*(?:{NAMES})(?:[-_ ]learn)?(?:ed|t|ing)?/", re.IGNORECASE)
# Elsewhere than in an agent's own folder, `lessons/` may hold a course.
_AGENTS_OWN = re.compile(r"(?i)(?:^|/)(?:tasks|\.\w+)/lessons/")
_ONE_SUBJECT = re.compile(r"(?i)lessons?[-_ ]learn(ed|t)[-_ ]+[^\W\d]")
# An entry's number, and then its kind.
_PREFIX = re.compile(
    r"^(((lesson|rule|learning|pattern|l)[ -]?#?\d+\s*[:.)—–-]?|#?\d{1,4}([.):]| [—–-]))\s+)?"
    r"(?:(?:problem|issue|symptom|gotcha|q|learning|lessons?(?: learned)?)\d* ?[:：] +)?",
    re.IGNORECASE,
)
_PART_NAME = re.compile(r"(?m)^(?:#{2,6} +|(?:[-*] +)?\*\*)([^*\n]{2,40})(?:\*\*|$)")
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
    if _is_instructions(file):
        return bool(agent_files.gotchas(file.body))
    surely = file.path if _AGENTS_OWN.search(file.path) else re.sub("(?i)lessons/", "", file.path)
    if _NAMED.search(_names(file)) or _FOLDER.search(surely):
        return True
    roles = Counter(map(role_of, _PART_NAME.findall(file.body)))
    if _FOLDER.search(file.path):
        is_told = roles["lesson"] + roles["rule"] and roles["problem"] + roles["symptom"]
        is_filed = date_in(file.stem) or file.header.keys() & {"severity", "fix", "root_cause"}
        return bool(is_told or is_filed or roles["cause"] or roles["prevention"])
    told = min(roles["cause"], sum(roles[role] for role in ADVICE))
    titles = [one for one in re.findall(r"(?m)^#{2,3} (.+)", file.body) if not is_field_name(one)]
    return told > 1 and told * 2 >= len(titles) > 1


def _names(file: Document) -> str:
    title = re.match(r"\s*# +(.{1,80})$", file.body, re.MULTILINE)
    return f"{file.stem} {title[1] if title else file.first('title')}"


def _is_instructions(file: Document) -> bool:
    return agent_files.is_agent_file(file.path) and not _NAMED.search(file.stem)


def read(file: Document) -> list[Found]:
    if _is_instructions(file):
        groups = (RawEntry("", s.content, group=s.heading) for s in agent_files.gotchas(file.body))
        found = [_entry(one, False) for group in groups for one in entries.entries_in(group)]
        return found or [Skip("", agent_files.NO_GOTCHAS)]
    incidents = not re.search(_PROBLEMS, f"{_names(file)} {file.path}", re.IGNORECASE)
    return [_entry(one, incidents) for one in _cut(file)]


def listed(content: Outline) -> list[Found]:
    """The entries in a stretch of another format's file."""
    return [_entry(one, True) for one in entries.entries_in(RawEntry("", content))]


def _cut(file: Document) -> list[RawEntry | Skip]:
    outline = Outline(with_folded_headings(file.body))
    lead, sections = outline.split()
    stated = (prose.title_from(file.first(key)) for key in ("name", "description"))
    name = file.first("title") or next((one for one in stated if " " in one), "")
    is_link = prose.is_link(lead.text)
    if len(sections) == 1 and sections[0].level == 1 and (is_link or not prose.gist(lead)):
        name, outline = prose.plain(sections[0].heading), sections[0].content
        outline = Outline(f"{lead.text}\n\n{outline.text}") if is_link else outline
    name = prose.unslug(name or file.stem)
    is_filed = _FOLDER.search(file.path) or _ONE_SUBJECT.match(file.stem)
    is_article = is_filed and file.stem.upper() != "ERRORS" and without_date(name)
    if not entries.has_parts(outline, mostly=not is_article):
        cut = list(entries.entries_in(RawEntry("", outline, date_in(file.stem))))
        if not is_article or _is_collection(file, name, outline, cut):
            return cut
    date = date_in(file.first("date", "created"), file.stem)
    return [RawEntry(name, Outline(file.with_header(outline.text)), date)]


def _is_collection(file: Document, name: str, whole: Outline, cut: list[RawEntry | Skip]) -> bool:
    """Whether a file in a folder of lessons is mostly entries, and not about one thing."""
    pieces = [one for one in cut if isinstance(one, RawEntry)]
    named = {role_of(one.heading) for one in whole.split()[1] if is_field_name(one.heading)}
    is_titled = len(name.split()) > 4
    incidents = [one for one in pieces if _is_told(Parts(one.content))]
    if len(incidents) > 1 + ("summary" in named) and _fills(incidents, whole):
        return True
    if "summary" in named:
        return False
    plural = [_PLURAL.search(n) for n in map(prose.unslug, (file.stem, name)) if len(n.split()) < 6]
    if _PLURAL.search(file.stem) and any(plural):
        return True
    if sum(map(_teaches, pieces)) < 0.6 * len(pieces):  # they are the sections of an article
        return False
    if any(plural):
        return True
    alone, date = list(filter(entries.stands_alone, pieces)), date_in(file.stem)
    if is_titled or date or named.intersection(ADVICE):  # it seems to have one subject
        alone = [one for one in alone if one.date != date or entries.is_story(one.content)]
    least = 2 if not is_titled and all(one.name for one in alone) else 5
    return len(alone) >= least and _fills(alone, whole)


def _is_told(parts: Parts) -> bool:
    return _reports_incident(parts) or (any(parts.having("cause")) and any(parts.having("fix")))


def _fills(pieces: list[RawEntry], whole: Outline) -> bool:
    return sum(len(one.content.text) for one in pieces) > 0.6 * len(whole.text)


def _teaches(piece: RawEntry) -> bool:
    return entries.is_story(piece.content) or bool(action_of(piece.name, Parts(piece.content)))


def _entry(piece: RawEntry | Skip, incidents: bool) -> Found:
    """With `incidents`, a problem with its cause or fix is a record too."""
    if isinstance(piece, Skip):
        return piece
    parts, text = Parts(piece.content), piece.content.text
    name = prose.shorten(_PREFIX.sub("", without_date(piece.name)), prose.TITLE_LENGTH)
    title = name or prose.title_from(without_date(summary_of(parts)))
    key = piece.name or title
    if prose.is_placeholder(title) or _is_blank_form(parts):
        return Skip(key, "a placeholder")
    date = date_in(piece.name, start_of(parts.text("date"), 80), start_of(text, 30)) or piece.date
    record = record_of(title, date, parts) if incidents and _reports_incident(parts) else None
    claim = parts.outermost(*_CLAIM) or list(parts.having(*_CLAIM))[:1]
    body = joined(claim) if record else piece.content.nested(1)
    lesson = lesson_of(title, date, parts, body, _prohibition(piece, parts))
    is_filed = incidents and (piece.name or date or piece.group)
    if not (lesson.action or lesson.mechanism or is_filed) and _says_little(title, piece.content):
        return Skip(key, "only code or a few words, with no advice or cause")
    if parts.named("decision").text:
        lesson = decisions.unless_rejected(lesson, Document(text, ""))
    lesson = lesson._replace(
        topic=lesson.topic or _topic(piece.group),
        body=with_details(lesson.body, {"section": [piece.group]}),
    )
    return Entry(key, lesson if body or lesson.action else None, record)


def _says_little(title: str, content: Outline) -> bool:
    """Whether it has only a few words. Code counts only under a title that names a fault."""
    said = "\n".join(text for block in content.blocks for text in block.texts)
    text = content.text if headings.names_a_fault(title) else said
    return len(_CELL.sub("", text).split()) < 8 and text.isascii()


def _prohibition(piece: RawEntry, parts: Parts) -> str | None:
    """Return an item of a list of what not to do as advice, unless it has advice already."""
    is_forbidden = _FORBIDS.fullmatch(piece.group) or piece.content.text.startswith(("❌", "🚫"))
    if not is_forbidden or any(parts.having(*ADVICE)):
        return None
    text = prose.gist(Outline(piece.content.text.lstrip("❌🚫 "))).removeprefix("Forbidden: ")
    opening, *later = re.split(r"[:;.] | [—–-] ", text)
    if not is_english(text) or re.match(r"(?i)(never|do not|don['’]t|avoid|always|no)\b|$", text):
        return None
    if is_imperative(opening, sure=bool(later)):
        return f"Do not {text[0].lower()}{text[1:]}"
    return None if advises(text) else f"Avoid: {text}"


def _topic(group: str) -> str:
    """Return a short heading that names a subject, and not a state or the file's own kind."""
    vague = headings.COLLECTION.search(group) or _NAMED.search(group) or _STATE.search(group)
    return "" if vague or role_of(group) or len(group.split()) > 3 else spelled(prose.plain(group))


def _reports_incident(parts: Parts) -> bool:
    if any(parts.having("cause")):
        return any(parts.having("problem", "symptom", "context", "timeline"))
    return any(parts.having("problem", "symptom")) and any(parts.having("fix"))


def _is_blank_form(parts: Parts) -> bool:
    values = (re.split("[:：]", one)[-1] if label_of(one) else one for one in parts.outline.lines)
    unfilled = BLANK_DATE.match(parts.text("date") or parts.outline.text)
    only_comments = all(block.kind in ("html", "rule") for block in parts.outline.blocks)
    return bool(unfilled) or only_comments or all(map(prose.is_placeholder, values))
