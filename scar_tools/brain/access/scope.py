"""What may be shown in the repository that Scar is run from.

The brain's own repository sees everything. Any other sees its own scope's files, and the shared
lessons that pass the leak check. Hooks import this module, so the leak scanner loads only when
the cached list of withheld lessons is out of date.
"""

import os
import time

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.formats.model import Lesson, LessonFacts
from scar_tools.brain.trees import stat_key
from scar_tools.errors import Refusal
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.ids import path_id, suggestion, with_prefix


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
        return self.brain.once(_withheld) if self.restricted else frozenset()

    @property
    def lessons(self) -> dict[str, LessonFacts]:
        """The visible lessons and rules, by id."""
        return self.brain.once(_visible) if self.restricted else self.brain.lessons

    def resolve(self, reference: str) -> str | None:
        """The id of the visible lesson with this id, alias, file name or path."""
        name = self.brain.resolve(reference)
        return None if name in self.withheld else name

    def lesson(self, reference: str) -> Lesson:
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

    def redacted(self, lesson: Lesson) -> Lesson:
        """If restricted, the lesson with its unpublished keys blanked and withheld ids removed.

        The leak check does not read unpublished keys, so they could name any client.
        """
        if not self.restricted:
            return lesson
        hidden, resolve = self.withheld, self.brain.resolve
        return lesson.without_unpublished()._replace(
            override=lesson.override and "(not shown)",
            scope=lesson.scope if self.owns(lesson.scope) else "",
            related=tuple(name for name in lesson.related if resolve(name) not in hidden),
            members=tuple(name for name in lesson.members if resolve(name) not in hidden),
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
    hidden = brain.once(_withheld)
    return {name: facts for name, facts in brain.lessons.items() if name not in hidden}


def _withheld(brain: Brain) -> frozenset[str]:
    from scar_tools.brain.access.denylists import denylist_files

    lists = denylist_files(brain.project).values()
    context = [os.path.exists(path) and stat_key(os.stat(path), time.time_ns()) for path in lists]
    name = f"withheld-{digest(brain.project.scope):x}"
    return brain.derived(name, lambda: _check_lessons(brain, name), context)


def _check_lessons(brain: Brain, cache_name: str) -> frozenset[str]:
    """The ids of other scopes' private lessons, and of those that fail the leak check."""
    from scar_tools.brain.access.leak_check import LeakCheck
    from scar_tools.brain.formats.fields import text_of

    scope = brain.project.scope
    all_terms, foreign_terms = LeakCheck(brain), LeakCheck(brain, outside=scope)

    def hidden(path: str) -> bool:
        facts, text = brain.lesson_files[path], text_of(brain.tree.read(path))
        if scope and facts.scope == scope:  # it may name its own client, but no other
            found = foreign_terms.lesson(path, text)
            return any(f.code in ("leak.term", "leak.path", "leak.record-text") for f in found)
        return bool(facts.scope and not facts.public) or bool(all_terms.lesson(path, text))

    keys = {facts.path: brain.layout.lessons[facts.path] for facts in brain.lessons.values()}
    context = all_terms.context, digest(brain.layout.records)
    verdicts = brain.each(f"{cache_name}-files", context, keys, hidden)
    return frozenset(brain.lesson_files[path].id for path, verdict in verdicts.items() if verdict)
