"""Decision records. One that was rejected or superseded becomes a lesson against taking it up."""

import re

from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.markdown.headings import normal
from scar_tools.capture.importers.markdown.prose import GIST_LENGTH, gist, plain, shorten

FOLDER = r"adrs?|[^/]*decisions?(?:[-_]records?|[-_]log)?"
_NAMED = re.compile(rf"(?:^|/)(?:{FOLDER})[/.]|\badr[-_ ]?\d|decision record", re.IGNORECASE)
_SECTION = re.compile(r"^(?:#+ |\*\*)[\d. ]*(?:decision|entscheidung|決定|决策)", re.I | re.M)
_REJECTED = r"rejected|declined|withdrawn|abandoned|reverted|not (?:accepted|adopted)|abgelehnt"
_REPLACED = r"super[sc]eded|replaced|deprecated|obsoleted?"
_ENDED = re.compile(rf"(?:({_REJECTED}|却下|已拒绝)|({_REPLACED}))\b", re.IGNORECASE)
_STATUS = re.compile(rf"(?:{_ENDED.pattern}|accepted|proposed|approved|draft)", re.IGNORECASE)
_NUMBER = re.compile(r"^(?:\[?(?:ADR|DR)[-_ ]?[\w.]+\]?|\d{1,4})(?:[:.]| [-—–]|) +", re.IGNORECASE)
_WHY_NOT = re.compile(rf"{_REJECTED}|rejection|super[sc]e|deprecat|why not|reasons? against")


def detect(file: Document) -> bool:
    named, decides = _NAMED.search(f"{file.path} {file.body[:200]}"), _SECTION.search(file.body)
    if not named and not (decides and re.search(r"(?im)^\W*status\b", file.text)):
        return False
    status = _status(file)
    return bool(_STATUS.match(status) or (named and status and decides))


def read(file: Document) -> list[Found]:
    outline = file.outline
    sections = (outline.split()[1][0].content if outline.title else outline).split()[1]
    named = ((plain(one.heading), Document(one.content.text, file.path)) for one in sections)
    logged = [(name, one) for name, one in named if _STATUS.match(_status(one))]
    return [_entry(*one) for one in logged] if len(logged) > 1 else [_entry(file.title, file)]


def has_ended(file: Document) -> bool:
    """Whether the status says that the decision was rejected or replaced."""
    return _ENDED.match(_status(file)) is not None


def unless_rejected(lesson: Lesson, file: Document) -> Lesson:
    """Return the lesson or, if it is a decision that was rejected, one against it."""
    match = _ENDED.match(_status(file))
    return _against(lesson, file) if match and match[1] else lesson


def _against(lesson: Lesson, file: Document) -> Lesson:
    """Return the lesson of an ended decision: what was tried, and why it is not to be again."""
    status, parts = _status(file), file.parts
    match = _ENDED.match(status)
    assert match is not None
    word, name = match[0].lower(), _NUMBER.sub("", lesson.title)
    name = re.sub(rf"(?i)^\W*{word}\W+|[\s:(\[—–-]+{word}[)\]]?$", "", name) or name
    rest = status[match.end() :].lstrip(" .:,—–-")
    successor = file.first("superseded_by") or parts.value("superseded by", "replaced by")
    if rest.lower().startswith("by "):
        successor, rest = re.split(r"\. | [—–] ", rest[3:])[0], ""
    fate = f"{word} by {successor.rstrip('.')}" if successor else word
    reasons = [gist(part.content) for part in parts.all if _WHY_NOT.search(normal(part.label))]
    reasons += [file.first("rejection_reason", "reason"), rest]
    reasons.append(gist(parts.named("status").cut(1, 1 << 30)))
    if match[1]:  # the rationale of a replaced decision argues for it
        reasons += [gist(parts.named(label)) for label in ("reason", "reasons")]
    why = next((text for text in reasons if len(text.split()) > 3 and text != successor), "")
    return lesson._replace(
        title=f"{word.capitalize()}: {name}",
        action=f'Do not {"adopt" if match[1] else "follow"} the decision "{name}": it was {fate}.',
        mechanism=shorten(why, GIST_LENGTH),
        summary="",
    )


def _entry(name: str, file: Document) -> Found:
    if not has_ended(file):
        return Skip("", "a decision that was not rejected or superseded")
    lesson = Lesson(
        id=_NUMBER.sub("", name),
        path="",
        title=name,
        tags=file.tags,
        topic="decisions",
        created=file.date(),
        origin="imported",
        body=file.with_header(file.outline.text, "title"),
    )
    return Entry(name, _against(lesson, file))


def _status(file: Document) -> str:
    """Return the status from its first word. A struck-out one, or a list of choices, is none."""
    stated = file.first("status") or file.parts.named("status", "ステータス", "状态").text
    lines = [plain(line) for line in re.sub(r"~~.*?~~", "", stated).split("\n") if line.strip()]
    if not lines:  # it may stand alone under the title
        opening = (plain(b.text) for b in file.outline.blocks[:3] if b.kind != "heading")
        lines = [text for text in opening if len(text.split()) == 1 or " by " in text[:16]]
    lines = [re.sub(r"^[\W\d_]+", "", line) for line in lines[:4]]
    # A later line records what became of an accepted decision.
    status = next((line for line in lines if _ENDED.match(line)), "".join(lines[:1]))
    choices = sum(bool(re.fullmatch(rf"{_STATUS.pattern}\W*", one, re.I)) for one in lines)
    return "" if choices > 2 or re.match(r"\w+ ?[|/] ?\w+ ?[|/]", status) else status
