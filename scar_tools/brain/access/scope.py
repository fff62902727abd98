"""What may be shown in the repository that Scar is run from.

The brain's own repository sees everything. Any other sees its own scope's files, and the public
form of the shared lessons that pass the leak check. Hooks import this module, so the leak scanner
loads only when the cached list of withheld lessons is out of date.
"""

import os
import time
from typing import TYPE_CHECKING, Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.formats.facts import LessonFacts
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.brain.trees import stat_key
from scar_tools.errors import Refusal
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.ids import path_id, suggestion, with_prefix
from scar_tools.text.wording import plural

if TYPE_CHECKING:
    from scar_tools.brain.formats.model import Lesson

_ON_CARDS = ("title", "mechanism", "action", "summary")
_Limits = tuple[frozenset[str], dict[str, dict[str, Any]]]


def is_shared(settings: Settings, lesson: "Lesson | LessonFacts") -> bool:
    """Whether repositories other than the brain's own, and its scope's, may have the lesson.

    Only its source can share an included lesson that is private.
    """
    is_offered = lesson.shared or settings.general.shared
    return lesson.public or (is_offered and not (lesson.scope or lesson.included))


def stand_in(name: str, kind: str = "lesson") -> str:
    """A name to show in place of an id, which is made from a title. Commands accept it too."""
    import hashlib

    return f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:10]}"


def held_back(brain: Brain) -> list[LessonFacts]:
    """The lessons and rules in force that have no scope and are not shared."""
    active = (facts for facts in brain.own_lessons.values() if facts.status != "retired")
    return [facts for facts in active if not (facts.scope or is_shared(brain.settings, facts))]


def held_back_warnings(brain: Brain) -> list[Finding]:
    """One warning that counts what other repositories do not get, if there is any."""

    def count() -> tuple[int, int]:
        rules = [facts.is_rule for facts in held_back(brain)]
        return rules.count(False), rules.count(True)

    lessons, rules = brain.derived("held-back", count)
    counts = f"{plural(lessons, 'lesson')} and {plural(rules, 'rule')}"
    problem = f"{counts} are held back, being private with no scope"
    fix = "in the brain's repository, run `scar publish --share --all`, or give each a `scope`"
    return [Finding(FILE, 1, "scope.none", WARNING, problem, fix)] if lessons or rules else []


class Audience:
    """A brain, less what this repository may not see. `brain` is the whole, unfiltered.

    Results are kept with the brain's snapshot, so all the Audiences of one brain share them.
    """

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.project = brain.project
        self.settings = brain.settings
        self.restricted = brain.project.away

    @property
    def withheld(self) -> frozenset[str]:
        """The ids of the lessons of which nothing may be shown, not even the id."""
        return self.brain.once(_limits)[0] if self.restricted else frozenset()

    def reworded(self, name: str) -> dict[str, Any]:
        """The short texts, by key, that this repository gets in place of a lesson's cached ones."""
        return self.brain.once(_limits)[1].get(name, {}) if self.restricted else {}

    @property
    def lessons(self) -> dict[str, LessonFacts]:
        """The visible lessons and rules, by id."""
        return self.brain.once(_visible) if self.restricted else self.brain.lessons

    def resolve(self, reference: str) -> str | None:
        """The id of the visible lesson with this id, alias, file name, path or stand-in."""
        name = self.brain.resolve(reference)
        if not name and reference.startswith("lesson-"):
            name = next((each for each in self.lessons if stand_in(each) == reference), None)
        return None if name in self.withheld else name

    def lesson(self, reference: str) -> "Lesson":
        """A visible lesson, redacted, by its id or a prefix of it.

        A withheld one is refused as if it did not exist, and makes no prefix ambiguous.
        """
        if name := self.resolve(reference):
            return self.redacted(self.brain.lesson(name))
        for finding in () if self.restricted else self.brain.unreadable():
            if path_id(finding.path) == path_id(reference):
                raise Refusal(f"{finding.path}:{finding.line}: {finding.message}")
        if name := only_one(reference, with_prefix(reference, self.lessons)):
            return self.redacted(self.brain.lesson(name))
        raise Refusal(f"no lesson or rule `{reference}`", hint=self.hint(path_id(reference)))

    def redacted(self, lesson: "Lesson") -> "Lesson":
        """If restricted, the lesson's public form. Its own scope's keeps its words as they are.

        The leak check does not read unpublished keys, so they could name any client.
        """
        if not self.restricted:
            return lesson
        from scar_tools.brain.access.public_form import TEXTS, public_form

        form = public_form(self.brain, lesson, self.lessons)
        own = (*TEXTS, "triggers", "aliases", "scope") if self.owns(lesson.scope) else ()
        return form._replace(
            override=lesson.override and "(not shown)", **{key: getattr(lesson, key) for key in own}
        )

    def may_log(self, name: str) -> bool:
        """Whether a lesson's text may go in a CI log. A private one's may only in the log of the
        private repository that holds it.
        """
        facts = self.brain.lessons.get(name)
        return not (self.restricted or self.settings.public_repository) or not facts or facts.public

    def owns(self, scope: str) -> bool:
        """Whether a record or sighting of this scope is visible. With none, it may be anyone's."""
        return not self.restricted or bool(scope and scope == self.project.scope)

    def event(self, scope: object) -> bool:
        """Whether an event that a local log has under this scope may be counted."""
        return not self.restricted or scope == self.project.scope

    def hint(self, word: str) -> str:
        """A hint that names the nearest lesson id; empty if restricted."""
        return "" if self.restricted else suggestion(word, self.lessons)

    def findings(self, found: list[Finding]) -> list[Finding]:
        """If restricted, the findings on this scope's files, and one that counts the others."""
        if not self.restricted:
            return found
        files = self.brain.lesson_files | self.brain.record_files
        own = {path for path, facts in files.items() if self.owns(facts.scope)}
        shown = [finding._replace(hint="") for finding in found if finding.path in own]
        if hidden := [finding for finding in found if finding.path not in own]:
            severity = ERROR if any(finding.severity == ERROR for finding in hidden) else WARNING
            problem = f"findings on files outside this scope: {len(hidden)}"
            fix = "run this in the brain's own repository to see them"
            shown.append(Finding("scar.toml", 1, "check.elsewhere", severity, problem, fix))
        return shown

    def in_scope(self, scope: str) -> "Audience":
        """The audience of a repository that is attached under `scope`."""
        there = self.project._replace(scope=scope, away=True)
        return Audience(Brain(there, cache=self.brain.cache))


def only_one(prefix: str, ids: list[str]) -> str:
    """The one id that a prefix fits, or an empty string. Refuses a prefix that fits several."""
    if len(ids) > 1:
        more = f" and {len(ids) - 5} more" if len(ids) > 5 else ""
        listed = ", ".join(ids[:5]) + more
        raise Refusal(f"`{prefix}` is ambiguous: it fits {listed}", "give more of the id")
    return "".join(ids)


def _visible(brain: Brain) -> dict[str, LessonFacts]:
    hidden = brain.once(_limits)[0]
    return {name: facts for name, facts in brain.lessons.items() if name not in hidden}


def _limits(brain: Brain) -> _Limits:
    """The withheld ids, and what `Audience.reworded` gives."""
    from scar_tools.brain.access.denylists import denylist_files

    lists = denylist_files(brain.project).values()
    context = [os.path.exists(path) and stat_key(os.stat(path), time.time_ns()) for path in lists]
    name = f"withheld-{digest(brain.project.scope):x}"

    def compute() -> _Limits:
        hidden = _check_lessons(brain, name)
        return hidden, _rewordings(brain, brain.lessons.keys() - hidden)

    return brain.derived(name, compute, context)


def _rewordings(brain: Brain, visible: set[str]) -> dict[str, dict[str, Any]]:
    def has_markup(lesson: "Lesson") -> bool:
        texts = (getattr(lesson, key) for key in _ON_CARDS)
        return any(mark in text for text in texts for mark in ("<", "[", "%%", "//", "www."))

    others = [name for name in visible if not Audience(brain).owns(brain.lessons[name].scope)]
    marked = [name for name, has in brain.map_lessons("markup", has_markup, others).items() if has]
    if not marked:
        return {}
    from scar_tools.brain.access.public_form import public_form

    forms = (public_form(brain, brain.lesson(name), visible) for name in marked)
    return {form.id: {key: getattr(form, key) for key in _ON_CARDS} for form in forms}


def _check_lessons(brain: Brain, cache_name: str) -> frozenset[str]:
    """The ids of the lessons that are neither this scope's nor shared, or fail the leak check."""
    from scar_tools.brain.access.leak_check import LeakCheck
    from scar_tools.brain.formats.fields import text_of

    scope = brain.project.scope
    all_terms, foreign_terms = LeakCheck(brain), LeakCheck(brain, outside=scope)

    def hidden(path: str) -> bool:
        facts, text = brain.lesson_files[path], text_of(brain.tree.read(path))
        if scope and facts.scope == scope:  # it may name its own client, but no other
            found = foreign_terms.lesson(path, text)
            return any(f.code in ("leak.term", "leak.path", "leak.record-text") for f in found)
        return not is_shared(brain.settings, facts) or bool(all_terms.lesson(path, text))

    keys = {facts.path: brain.layout.lessons[facts.path] for facts in brain.lessons.values()}
    context = all_terms.context, digest(brain.layout.records), brain.settings.general.shared
    verdicts = brain.each(f"{cache_name}-files", context, keys, hidden)
    return frozenset(brain.lesson_files[path].id for path, verdict in verdicts.items() if verdict)
