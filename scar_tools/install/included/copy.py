"""The files of an included brain's copy: each lesson in the form that may leave its brain."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from scar_tools.brain.access.denylists import readable_terms
from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.public_form import lesson_text, public_form
from scar_tools.brain.access.scope import Audience, is_shared
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.facts import LessonFacts
from scar_tools.brain.formats.included import EVIDENCE
from scar_tools.brain.references import reference_problems
from scar_tools.brain.verification import verified_json
from scar_tools.errors import ScarError
from scar_tools.findings import Finding, errors
from scar_tools.progress import progress
from scar_tools.text.ids import path_id

LEFT_BEHIND = {
    "scoped": "with a scope",
    "not_shared": "private and not shared",
    "private": "private, as one of the two repositories is public",
    "leak": "that the leak gate stops, there or here",
}


class Copy(NamedTuple):
    files: dict[str, bytes]  # by their paths in the copy's folder
    left_behind: Counter[str]  # the active lessons and rules, by a key of LEFT_BEHIND


def make_copy(source: Brain, target: Brain, included_as: str) -> Copy:
    """What `target` gets of `source`'s own lessons. Those that it includes are not passed on."""
    lessons = source.own_lessons
    reasons = {name: _why_not(source, target, facts) for name, facts in lessons.items()}
    taken = {name for name, reason in reasons.items() if not reason}
    _refuse_broken(source, taken)
    known = _known_ids(target, included_as)
    files = _files(source, taken, known)
    leaks = LeakCheck(target)
    for name in progress([name for name in taken if lessons[name].public], "Checking"):
        path = _path(lessons[name])
        if leaks.lesson(path, files[path].decode()):
            reasons[name] = "leak"
    if stopped := set(filter(reasons.get, taken)):
        files = _files(source, taken - stopped, known)
    active = (name for name, facts in lessons.items() if facts.status != "retired")
    return Copy(files, Counter(filter(None, map(reasons.get, active))))


def _known_ids(target: Brain, included_as: str) -> set[str]:
    """The ids in the present copy, which votes, waivers and skips may name."""
    copied = (facts for facts in target.lessons.values() if facts.included == included_as)
    names = (name for facts in copied for name in (facts.id, *facts.aliases))
    return set() if target.settings.public_repository else set(map(path_id, names))


def _why_not(source: Brain, target: Brain, facts: LessonFacts) -> str:
    if facts.scope:
        return "scoped"
    if not is_shared(source.settings, facts):
        return "not_shared"
    if not facts.public and (
        source.settings.public_repository or target.settings.public_repository
    ):
        return "private"
    return "leak" if facts.id in Audience(source).withheld else ""


def _refuse_broken(source: Brain, taken: Collection[str]) -> None:
    """A file that cannot be read may be a rule, so it counts whatever it says."""
    found = [each for each in source.unreadable() if not source.layout.included(each.path)]
    for facts in map(source.lessons.__getitem__, taken):
        found += errors([*map(Finding._make, facts.problems), *reference_problems(source, facts)])
        if not facts.id:
            found.append(Finding(facts.path, 1, "lint.empty-id", "error", "its name gives no id"))
    if found:
        first, *more = LeakCheck(source, terms=readable_terms(source)).masked(sorted(found))
        others = f", and {len(more)} more" if more else ""
        problem = f"it has a broken lesson: {first.path}:{first.line}: {first.problem}{others}"
        raise ScarError(problem, "`scar lint` there shows them all")


def _path(facts: LessonFacts) -> str:
    """An id has only letters, digits and hyphens, so the path cannot leave the folder."""
    return f"{'rules' if facts.is_rule else 'lessons'}/{facts.id}.md"


def _files(source: Brain, taken: set[str], known: set[str]) -> dict[str, bytes]:
    files = {}
    for name in progress(sorted(taken), "Copying"):
        lesson = source.lesson(name)
        form = public_form(source, lesson, taken)
        # Publishing hides a lesson's former ids, but the target had these while it was shared.
        had = tuple(old for old in lesson.private_aliases if old in known)
        form = form._replace(confidence=None, aliases=(*form.aliases, *had), private_aliases=had)
        text = lesson_text(form, {EVIDENCE: _counts(source, name)})
        files[_path(source.lessons[name])] = text.encode()
    return files


def _counts(source: Brain, name: str) -> dict[str, int]:
    """A lesson's evidence, without who voted or when. A count of none is left out."""
    evidence = source.evidence(name)
    counts = {
        "recurrence": evidence.recurrence,
        **evidence.votes,
        "confirmers": evidence.confirmers,
        "weight": evidence.weight != 100 and evidence.weight,
        "limit": evidence.confidence < evidence.ceiling and evidence.confidence,
        "provisional": evidence.provisional,
        **verified_json(source, name),
    }
    return {key: int(count) for key, count in counts.items() if count}
