"""What making one lesson public would publish, worked out before anything is written."""

import re
from typing import NamedTuple

from scar_tools.access.leak_check import LeakCheck
from scar_tools.access.public_view import PublicLesson, view_of
from scar_tools.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.findings import Finding, errors
from scar_tools.formats.editing import render
from scar_tools.formats.model import LESSON_KEYS, Lesson
from scar_tools.gates.run import check
from scar_tools.publish.shared_details import Shared, shared_details
from scar_tools.text.decode import decode
from scar_tools.text.ids import path_id
from scar_tools.writing.validation import Rejected
from scar_tools.writing.writer import Writer

_PUBLIC = {"visibility": "public"}
_KEYS = {name: key for name, key in LESSON_KEYS.items() if name in PublicLesson._fields}


class Preview(NamedTuple):
    """With `findings` the lesson may not be published, and nothing of it is shown."""

    lesson: Lesson
    findings: list[Finding]
    text: str = ""
    evidence: str = ""
    shared: tuple[Shared, ...] = ()
    mentions: tuple[str, ...] = ()


def preview(brain: Brain, reference: str) -> Preview:
    lesson = Audience(brain).lesson(reference)
    if findings := _obstacles(brain, lesson):
        return Preview(lesson, findings)
    view = view_of(brain, also=lesson.id)
    shown = next(each for each in view.lessons if each.id == lesson.id)
    text = _as_file(shown)
    counted = brain.history.records(brain.lessons[lesson.id])
    cited = {*lesson.records, *(facts.id for facts in counted)} & brain.records.keys()
    shared = shared_details(_plain_text(shown), map(brain.record, sorted(cited)))
    if Audience(brain).restricted:  # a record's id may be another scope's
        shared = [detail._replace(record="") for detail in shared]
    unpublished = {*brain.lessons, *brain.records}.difference(each.id for each in view.lessons)
    names = {path_id(word) for word in re.findall(r"\w+(?:-\w+)+", text)}
    mentions = tuple(sorted(names & unpublished))
    return Preview(lesson, [], text, _counts(shown), tuple(shared), mentions)


def make_public(brain: Brain, lesson: Lesson) -> None:
    Writer(brain).edit(lesson.path, _PUBLIC)


def _obstacles(brain: Brain, lesson: Lesson) -> list[Finding]:
    """The errors that the gates would find in this lesson once it is public."""
    leaks = LeakCheck(brain)
    found = errors(f for f in check(brain, ("lint", "cap")) if f.path == lesson.path)
    found += leaks.lesson(lesson.path, decode(brain.tree.read(lesson.path)))
    if not found:
        try:
            Writer(brain, dry_run=True).edit(lesson.path, _PUBLIC)
        except Rejected as rejected:
            found = rejected.findings
    return leaks.masked(found)


def _as_file(lesson: PublicLesson) -> str:
    fields = {name: getattr(lesson, name) for name in _KEYS}
    fields["signature"] = lesson.signature and lesson.signature._asdict()
    fields["always"] = lesson.always or None
    return render(fields, lesson.body)


def _plain_text(lesson: PublicLesson) -> str:
    """Return the lesson's text without YAML quoting, and with its examples in code fences."""
    signature = lesson.signature
    code = (signature.pattern, *signature.fires_on, *signature.passes_on) if signature else ()
    lists = [
        item for name, key in _KEYS.items() if key.type == "list" for item in getattr(lesson, name)
    ]
    examples = (f"````\n{example}\n````" for example in code)
    paths = signature.paths if signature else ()
    fields = [getattr(lesson, name) for name, key in _KEYS.items() if key.type in ("line", "text")]
    return "\n\n".join((*fields, *lists, *paths, *examples, lesson.body))


def _counts(lesson: PublicLesson) -> str:
    evidence = lesson.evidence
    votes = "".join(f", {outcome} {count}" for outcome, count in evidence.votes if count)
    return f"confidence {evidence.confidence / 100:g}, records {evidence.recurrence}{votes}"
