"""Changing one lesson: its words, its signature, its id and whether it is retired."""

from collections.abc import Mapping
from typing import Any

from scar_tools.access.leak_check import LeakCheck
from scar_tools.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.distill.fix_checks import checked
from scar_tools.errors import Refusal
from scar_tools.findings import WARNING, Finding
from scar_tools.formats.model import Lesson
from scar_tools.review.claims import claim_changed
from scar_tools.signatures.model import Signature
from scar_tools.text.ids import short_slug
from scar_tools.text.wording import plural
from scar_tools.writing.writer import Writer, Written

_LONGEST_ID = 100


def editable(audience: Audience, reference: str) -> Lesson:
    """The whole lesson. An attached repository may change only those of its own scope."""
    lesson = audience.brain.lesson(audience.lesson(reference).id)
    if not audience.owns(lesson.scope):
        problem = f"`{lesson.id}` is shared with other scopes"
        raise Refusal(problem, "edit it in the brain's own repository")
    return lesson


def revised_signature(brain: Brain, lesson: Lesson, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The lesson's signature with these changes. Examples that it lacks come from a cited fix."""
    signature = (lesson.signature or Signature("regex", ""))._replace(**changes)
    return _tried(brain, lesson, signature)[0]._asdict()


def after_edit(brain: Brain, old: Lesson, lesson_id: str) -> tuple[Lesson, list[Finding]]:
    """The lesson now, and warnings of votes for another claim or a check that fails its fix."""
    new, found = brain.lesson(lesson_id), []
    if claim_changed(old, new) and (count := brain.evidence(new.id).confirmations):
        problem = f"the claim has changed, and keeps its {plural(count, 'confirmation')}"
        fix = "if it now says something else, retire it and teach a new lesson"
        found.append(Finding("", 1, "review.claim-changed", WARNING, problem, fix))
    if new.signature and new.signature != old.signature:
        found += _tried(brain, new, new.signature)[1]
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
    """Move the file, and keep the old id as an alias for votes, references, waivers and links."""
    lesson = brain.lesson(lesson_id)
    writer, target = Writer(brain), f"{lesson.path.rpartition('/')[0]}/{name}.md"
    quoting = [
        record.path
        for record in brain.records.values()
        if lesson.id in map(brain.resolve, record.quotes)
    ]
    saved = {path: brain.tree.read(path) for path in (lesson.path, *quoting)}
    aliases = [alias for alias in lesson.aliases if alias != name]
    moved = False
    try:
        for path in quoting:  # first, since the move is checked for their words
            writer.edit(path, extend={"quotes": [lesson.id, name]})
        if name in lesson.aliases:
            writer.edit(lesson.path, {"aliases": aliases})
            brain.reload()
        writer.edit(lesson.path, to=target)
        moved = True
        return writer.edit(target, extend={"aliases": [lesson.id]})  # a live id cannot be an alias
    except BaseException:
        writer.restore(saved)
        if moved:
            writer.remove(target)
        raise


def _tried(brain: Brain, lesson: Lesson, signature: Signature) -> tuple[Signature, list[Finding]]:
    owns = Audience(brain).owns
    cited = (brain.records.get(name) for name in lesson.records)
    records = [brain.record(facts.id) for facts in cited if facts and owns(facts.scope)]
    return checked(signature, records, LeakCheck(brain).mask)
