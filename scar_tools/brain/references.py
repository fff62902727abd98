"""Whether the ids that a lesson names exist."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scar_tools.brain.formats.facts import LessonFacts
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.ids import path_id

if TYPE_CHECKING:
    from scar_tools.brain.brain import Brain

PRIVATE_RECORD = "lint.private-record"


def private_record(path: str, line: int, severity: str) -> Finding:
    problem = "a record of this public lesson is still private, so no other clone can count it"
    fix = f"a person can publish it with `scar publish {path_id(path)}`"
    return Finding(path, line, PRIVATE_RECORD, severity, problem, fix)


def where_to_change(settings: Settings, included: str) -> str:
    """What to do in place of editing an included brain's copy."""
    return (
        f"make the change in {settings.includes[included].source}, then run `scar include --update "
        f"{included}`; to opt out of a rule, list it in `skip` under [include.{included}] in {FILE}"
    )


def reference_problems(
    brain: "Brain", lesson: LessonFacts, replaces: str = ""
) -> Iterator[Finding]:
    """`replaces` is a lesson that is about to go, whose id and aliases this one may have."""

    def finding(key: str, code: str, problem: str, fix: str, severity: str = ERROR) -> Finding:
        return Finding(lesson.path, lesson.line(key), f"lint.{code}", severity, problem, fix)

    for place, name in enumerate(lesson.records, 1):
        if name not in brain.records:
            # A record's id is made from its private title, so the message counts instead.
            problem = f"item {place} of `records` is no readable record"
            fix = "`git add` the record if it is new; else restore it, or remove the item"
            yield finding("records", "unknown-record", problem, fix)
    for name in lesson.members:
        if brain.resolve(name) in (None, lesson.id):
            problem = f"the member `{name}` is not another lesson"
            yield finding("members", "unknown-member", problem, "correct it, or remove it")
    for name in lesson.related:
        if name != lesson.id and not brain.resolve(name):
            problem = f"the related lesson `{name}` does not exist"
            yield finding(
                "related", "unknown-related", problem, "correct it, or remove it", WARNING
            )
    for name in lesson.aliases:
        other = brain.lessons.get(name) or brain.lessons.get(brain.aliases.get(name, ""))
        if other and other.id not in (lesson.id, replaces):
            problem = f"the alias `{name}` belongs to another lesson"
            yield finding("aliases", "alias-taken", problem, "remove it")
