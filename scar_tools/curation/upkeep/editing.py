"""Changing one lesson: its words, its signature, its id and whether it is retired."""

import os
from collections.abc import Mapping
from typing import Any

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.scope import Audience, is_shared
from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import claim_changed
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.formats.paths import DRAFTS, is_local
from scar_tools.brain.writing.validation import refuse_included
from scar_tools.brain.writing.writer import Writer, Written
from scar_tools.curation.distill.given_checks import merged
from scar_tools.errors import Refusal
from scar_tools.findings import WARNING, Finding
from scar_tools.text.ids import path_id, short_slug
from scar_tools.text.wording import plural

_LONGEST_ID = 100


def editable(audience: Audience, reference: str) -> Lesson:
    """The whole lesson. An attached repository may change only those of its own scope."""
    lesson = audience.brain.lesson(audience.lesson(reference).id)
    refuse_included(audience.brain, lesson.path)
    if not audience.owns(lesson.scope):
        problem = f"`{lesson.id}` is shared with other scopes"
        raise Refusal(problem, "edit it in the brain's own repository")
    return lesson


def revised_signature(brain: Brain, lesson: Lesson, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The lesson's signature with these changes.

    Examples that it lacks come from a cited fix, if all who read the lesson may see that code.
    """
    from scar_tools.brain.fix_code import hunks_of
    from scar_tools.curation.distill.fix_checks import checked, private_fixes
    from scar_tools.curation.distill.languages import grammar_of

    records = _cited(brain, lesson)
    check = merged(lesson.signature._asdict() if lesson.signature else {}, changes)
    if check["kind"] == "ast" and not check.get("language"):
        check["language"] = grammar_of(hunk for record in records for hunk in hunks_of(record))
    read = read_lesson("", render({"signature": check}).encode(), False, ())
    if not (signature := read.lesson.signature):
        return check  # for the writer to refuse
    private = private_fixes(brain, lesson, records)
    shown = [record for record in records if record not in private]
    mask = LeakCheck(brain).mask
    return checked(brain, signature, shown, mask, is_new=not lesson.signature)[0]._asdict()


def after_edit(brain: Brain, old: Lesson, lesson_id: str) -> tuple[Lesson, list[Finding]]:
    """The lesson now, and warnings of votes for another claim or a check that fails its fix."""
    new, found = brain.lesson(lesson_id), []
    if claim_changed(old, new) and (count := brain.evidence(new.id).confirmations):
        problem = f"the claim has changed, and keeps its {plural(count, 'confirmation')}"
        fix = "no promotion counts them; if it says something else, teach a new lesson"
        found.append(Finding("", 1, "review.claim-changed", WARNING, problem, fix))
    if new.signature and new.signature != old.signature:
        from scar_tools.curation.distill.fix_checks import checked, private_fixes

        records = _cited(brain, new)
        found += checked(brain, new.signature, records, LeakCheck(brain).mask, is_new=False)[1]
        has_examples = new.signature.fires_on and new.signature.passes_on
        if not has_examples and private_fixes(brain, new, records):
            problem = "no examples were taken from the fix, since others would see its private code"
            fix = "write your own with --fires-on and --passes-on"
            found.append(Finding("", 1, "lint.signature-unproven", WARNING, problem, fix))
    return new, [finding._replace(path=new.path, severity=WARNING) for finding in found]


def free_name(brain: Brain, lesson: Lesson, wanted: str) -> str:
    """The id for a rename. It may be one of the lesson's own former ids."""
    name = short_slug(wanted, _LONGEST_ID)
    if not name:
        raise Refusal("an id needs a letter or a digit")
    if Writer(brain).is_taken(name) and brain.resolve(name) != lesson.id:
        raise Refusal(f"a lesson or rule `{name}` exists already", "choose another id")
    return name


def rename(brain: Brain, lesson_id: str, name: str) -> Written:
    """Move the file, and keep the old id as an alias for votes, references, waivers and links.

    A public lesson's new alias is published, so an id that holds a listed name is not kept.
    """
    lesson = brain.lesson(lesson_id)
    keep = not (lesson.public and LeakCheck(brain).name(lesson.id))
    if not keep and _is_named(brain, lesson):
        raise Refusal(
            "the old id holds a listed name, and votes or lessons that have it need it as an alias",
            "move its folder under outcomes/ and correct `related` and `members`, then try again",
        )
    writer, target = Writer(brain), f"{lesson.path.rpartition('/')[0]}/{name}.md"
    quoting = [
        record.path
        for record in brain.records.values()
        if lesson.id in map(brain.resolve, record.quotes)
    ]
    aliases = [alias for alias in lesson.aliases if alias != name] + [lesson.id] * keep
    hidden = (
        {"private_aliases": aliases} if aliases and not is_shared(brain.settings, lesson) else {}
    )
    with writer.change():
        for path in quoting:  # first, since the move is checked for their words
            writer.edit(path, extend={"quotes": [lesson.id, name]})
        return writer.edit(lesson.path, {"aliases": aliases}, extend=hidden, to=target)


def rename_unused_draft(brain: Brain, reference: str, wanted: str) -> Written | None:
    """Rename the draft at the path `reference`, if another lesson has taken its id."""
    for path, facts in brain.lesson_files.items():
        if is_local(path) and brain.lessons.get(facts.id) is not facts:
            location = os.path.realpath(brain.project.location(path))
            if reference == path or os.path.realpath(reference) == location:
                name = free_name(brain, Lesson("", path), wanted)
                return Writer(brain).edit(path, to=f"{DRAFTS}/{name}.md")
    return None


def _is_named(brain: Brain, lesson: Lesson) -> bool:
    """Whether a vote, a record or another lesson has the lesson's id."""
    named = (name for facts in brain.lessons.values() for name in (*facts.related, *facts.members))
    supported = (name for facts in brain.records.values() for name in facts.supports)
    return lesson.id in (*named, *supported) or any(
        path_id(name) == lesson.id for name in brain.layout.outcomes
    )


def _cited(brain: Brain, lesson: Lesson) -> list[Record]:
    owns = Audience(brain).owns
    cited = (brain.records.get(name) for name in brain.cited(lesson))
    return [brain.record(facts.id) for facts in cited if facts and owns(facts.scope)]
