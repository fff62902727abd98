"""The format of a lesson or rule."""

from collections.abc import Collection
from typing import NamedTuple

from scar_tools.brain.formats.fields import Fields, open_document
from scar_tools.brain.formats.keys import read_keys
from scar_tools.brain.formats.model import LESSON_KEYS, UNPUBLISHED_KEYS, Lesson
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text import globs
from scar_tools.text.ids import path_id


class ReadLesson(NamedTuple):
    lesson: Lesson
    proven: bool
    lines: dict[str, int]  # the line number of each key
    findings: list[Finding]
    unpublished: tuple[int, ...]  # the `spans` of the keys that are never published


def read_lesson(path: str, data: bytes, is_rule: bool, categories: Collection[str]) -> ReadLesson:
    """Parse a lesson, and run the checks that need no other file. Raises Malformed."""
    document, fields = open_document(path, data)
    fields.only(LESSON_KEYS)
    values = read_keys(fields, LESSON_KEYS, categories)
    lesson = Lesson(path_id(path), path, is_rule, body=document.body.strip("\n"), **values)
    _check_complete(lesson, fields)
    _check_globs(lesson, fields)
    proven = check_signature(lesson, fields)
    lines = {key: value.line for key, value in document.fields.items()}
    return ReadLesson(lesson, proven, lines, fields.findings, document.spans(UNPUBLISHED_KEYS))


def _check_complete(lesson: Lesson, fields: Fields) -> None:
    lenient = WARNING if lesson.origin == "imported" else ERROR
    improve = ", or run `scar distill --improve`" if lesson.origin == "imported" else ""
    fields.require("title", "state the claim in one line")
    fields.require("visibility", "add `visibility: private` or `visibility: public`")
    fields.require("action", f"say what to do instead{improve}", lenient)
    if len({trigger.casefold() for trigger in lesson.triggers}) < 2:
        problem = "needs two or more `triggers`"
        fix = f"list the tasks that should bring it to mind{improve}"
        fields.report("triggers", "few-triggers", problem, fix, severity=lenient)
    if lesson.origin == "distilled" and lesson.kind != "strength":
        fields.require("mechanism", "say why the failure happens")
    if lesson.origin == "distilled" and lesson.kind == "lesson":
        fields.require("records", "cite the records behind it, or add `origin: manual`")
    if lesson.kind == "meta":
        fields.require("members", "list the lessons that this meta lesson sums up")
    elif lesson.members:
        problem = "`members` counts only with `kind: meta`"
        fix = "add that, or remove it"
        fields.report("members", "unused-key", problem, fix, severity=WARNING)
    if lesson.override and not lesson.is_rule:
        fields.report(
            "override", "unused-key", "`override` is for rules", "remove it", severity=WARNING
        )


def _check_globs(lesson: Lesson, fields: Fields) -> None:
    signed = lesson.signature.paths if lesson.signature else ()
    for key, listed in (("paths", lesson.paths), ("signature", signed)):
        for number, glob in enumerate(listed, 1):
            if found := globs.mistake(glob):
                problem = f"glob {number} of `paths` may not match what you mean: it {found[0]}"
                fields.report(key, "suspect-glob", problem, found[1], severity=WARNING)


def check_signature(lesson: Lesson, fields: Fields) -> bool:
    """Report the faults of its check, and return whether that is proven."""
    if lesson.signature is None:
        return False
    from scar_tools.text.signatures.proof import prove

    proof = prove(lesson.signature)
    for code, message in proof.problems:
        fields.report("signature", code.removeprefix("lint."), message)
    if lesson.signature.fix is not None and not lesson.signature.fires_on:
        problem, fix = "the `fix` is unproven, so it is not used", "add a `fires_on` example"
        fields.report("signature", "signature-fix", problem, fix, severity=WARNING)
    if lesson.is_rule and not proof.proven and not proof.problems:
        problem = "a rule's check must be proven"
        fix = "give it `fires_on` and `passes_on` examples"
        fields.report("signature", "signature-unproven", problem, fix)
    return proof.proven
