"""Which lessons most need a better action, triggers or check, and the briefs that ask for them."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from scar_tools.brain import logs
from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import stand_in
from scar_tools.brain.brain import Brain
from scar_tools.brain.fix_code import code_of, hunks_of
from scar_tools.brain.formats.details import split_details
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.verification import verify
from scar_tools.brain.writing.identifiers import identifiers, mentions
from scar_tools.capture.importers.stamps import stamp_in, written_digest
from scar_tools.curation.distill.briefs import (
    IMPROVEMENT,
    Brief,
    changed_lines,
    form,
    quoted,
)
from scar_tools.curation.distill.fix_checks import private_fixes
from scar_tools.curation.distill.injection import spelled_out
from scar_tools.curation.distill.shapes import check_advice
from scar_tools.curation.distill.subjects import Subject
from scar_tools.errors import Refusal
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.advice import advises, is_english
from scar_tools.text.decode import decode_lossy
from scar_tools.text.file_roles import role

ACTION, TRIGGERS, CHECK = "action", "triggers", "check"
LONGEST_TRIGGER = 8  # words
_WEIGHTS = {ACTION: 4, CHECK: 3, TRIGGERS: 2}
_LOG = "improved"
_BODY_CHARACTERS = 3000
_DIFF_LINES = 120
_ASK = "Improve the lesson above, which lacks {lacks}. Leave out a key that you cannot better."
_KEYS = """\
improves: {name}
action:      # what to do next time, as an instruction
triggers: [] # two or more tasks that should bring it to mind, each of at most {longest} words
signature:   # only if a check can find the mistake in code
  pattern:   # a regex; or give `language` and an ast-grep `rule`
  paths: []  # globs of the files to search"""
_EXAMPLES = "\n  fires_on: []  # examples of your own, which may be published\n  passes_on: []"
_LACKS = {ACTION: "a usable action", TRIGGERS: "short triggers", CHECK: "a verified check"}


class WeakLesson(NamedTuple):
    lesson: Lesson
    lacks: list[str]


class Backlog(NamedTuple):
    weak: list[WeakLesson]  # the weakest first
    answered: int  # how many more were asked about, and have not changed since


def backlog(visible: VisibleRecords, *, retry: bool) -> Backlog:
    """Return the lessons that lack something. Without `retry`, each version is asked about once."""
    brain = visible.brain
    asked = set() if retry else {event.get("version") for event in logs.read(brain.project, _LOG)}
    names = [name for name in visible.audience.lessons if not _why_not(visible, name)]
    rated = (WeakLesson(lesson, lacks(visible, lesson)) for lesson in map(brain.lesson, names))
    weak = [one for one in rated if one.lacks]
    waiting = [one for one in weak if _version(brain, one.lesson) not in asked]
    waiting.sort(key=lambda one: (-sum(_WEIGHTS[lack] for lack in one.lacks), one.lesson.id))
    return Backlog(waiting, len(weak) - len(waiting))


def named(visible: VisibleRecords, references: Iterable[str]) -> list[WeakLesson]:
    lessons = {one.id: one for one in (improvable(visible, name) for name in references)}
    return [WeakLesson(lesson, lacks(visible, lesson)) for lesson in lessons.values()]


def improvable(visible: VisibleRecords, reference: str) -> Lesson:
    """Return the lesson with this id or handle, or refuse it with the reason."""
    name = visible.audience.lesson(reference).id
    if reason := _why_not(visible, name):
        raise Refusal(f"`{handle(visible, name)}` {reason}")
    return visible.brain.lesson(name)


def note_answered(visible: VisibleRecords, name: str) -> None:
    brain = visible.brain
    logs.append(brain.project, _LOG, {"version": _version(brain, brain.lesson(name))})


def lacks(visible: VisibleRecords, lesson: Lesson) -> list[str]:
    """Return what it lacks. A check is missed only where there is a fix to verify one on."""
    missing = {
        ACTION: takes_action(visible.brain, lesson),
        TRIGGERS: sum(map(is_short, lesson.triggers)) < 2,
        CHECK: bool(fix_records(visible, lesson)) and takes_check(visible, lesson),
    }
    return [lack for lack, is_missing in missing.items() if is_missing]


def takes_action(brain: Brain, lesson: Lesson) -> bool:
    """Whether a model may set the action: it has none, or a poor one that an import picked."""
    if not lesson.action:
        return True
    if is_usable(lesson.action) or not lesson.imported:
        return False
    text = decode_lossy(brain.tree.read(lesson.path))
    return bool((stamp := stamp_in(text)) and stamp.written == written_digest(text))


def takes_check(visible: VisibleRecords, lesson: Lesson) -> bool:
    """Whether a model may set the check: it has none, or one that no cited fix verifies."""
    if not (signature := lesson.signature):
        return True
    code = [code_of(visible.brain.project, record) for record in fix_records(visible, lesson)]
    return bool(code) and not any(verify(signature, hunks).verified for hunks in code)


def is_usable(action: str) -> bool:
    return bool(action) and (advises(action) or not is_english(action))


def is_short(trigger: str) -> bool:
    return len(trigger.split()) <= LONGEST_TRIGGER and len(trigger) <= 100


def fix_records(visible: VisibleRecords, lesson: Lesson) -> list[Record]:
    brain = visible.brain
    cited = (brain.record(name) for name in brain.cited(lesson) if name in visible.records)
    return [record for record in cited if hunks_of(record)]


def handle(visible: VisibleRecords, name: str) -> str:
    """Return the lesson's id, or a hash of it if it holds anything private."""
    return stand_in(name) if visible.leaks.scanner.scan(name) else name


def improvement_brief(visible: VisibleRecords, weak: WeakLesson) -> Brief:
    """Return the lesson, the lines of its fix and the form to fill in."""
    lesson, name = weak.lesson, handle(visible, weak.lesson.id)
    parts = {
        "Title": lesson.title,
        "Action": lesson.action,
        "Summary": lesson.summary,
        "Mechanism": lesson.mechanism,
        "Triggers": "; ".join(lesson.triggers),
        "Check": lesson.signature.shown if lesson.signature else "",
    }
    body = spelled_out(scrubbed(visible.leaks.mask(split_details(lesson.body)[0])))
    body = body if len(body) <= _BODY_CHARACTERS else f"{body[:_BODY_CHARACTERS]} …"
    lines = re.sub(r"\n{2,}", "\n", f"Text:\n{body}").split("\n") if body else []
    fixes = fix_records(visible, lesson)[:2]
    names = identifiers(lesson.body)
    for record in fixes:
        hunks = sorted(hunks_of(record), key=lambda hunk: (role(hunk.path), -mentions(names, hunk)))
        diff = changed_lines(visible, hunks, _DIFF_LINES // len(fixes))
        lines += ["", "The fix's diff:", *diff]
    material = "\n".join([quoted(visible, parts), *(f"> {line}".rstrip() for line in lines)])
    # Examples that are cut from a fix must not show private code to the lesson's readers.
    own_examples = not fixes or private_fixes(visible.brain, lesson, fix_records(visible, lesson))
    lacking = " and ".join(_LACKS[lack] for lack in weak.lacks) or "nothing in particular"
    keys = _KEYS.format(name=name, longest=LONGEST_TRIGGER) + (_EXAMPLES if own_examples else "")
    mask = visible.leaks.mask
    advice = [check_advice(hunks_of(fix), mask, has_examples=not own_examples) for fix in fixes[:1]]
    material = "\n\n".join([f"## Lesson {name}", material, *advice])
    subject, task = Subject(lesson.scope, members=(lesson,)), form(_ASK.format(lacks=lacking), keys)
    return Brief(subject, IMPROVEMENT, [name], material, task)


def _why_not(visible: VisibleRecords, name: str) -> str:
    facts = visible.audience.lessons[name]
    if facts.is_rule:
        return "is a rule, which only a person changes"
    if facts.status == "retired":
        return "is retired"
    is_own = visible.audience.owns(facts.scope) and not facts.included
    return "" if is_own else "is not this repository's own"


def _version(brain: Brain, lesson: Lesson) -> str:
    state = (lesson.id, lesson.action, lesson.triggers, lesson.signature, brain.cited(lesson))
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:16]
