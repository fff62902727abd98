"""Which lessons may be shown in the repository that Scar is being used from."""

import os
import time

from scar_tools.access.denylists import denylist_files
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.trees import stat_key
from scar_tools.errors import Refusal
from scar_tools.formats.model import Lesson


def withheld(brain: Brain) -> frozenset[str]:
    """The ids of which no word may be shown here. Empty in the brain's own repository."""
    project = brain.project
    if not project.away:
        return frozenset()
    lists = denylist_files(project).values()
    context = [os.path.exists(path) and stat_key(os.stat(path), time.time_ns()) for path in lists]
    name = f"withheld-{digest(project.scope):x}"
    return brain.derived(name, lambda: _withheld(brain, name), context)


def served(brain: Brain, reference: str) -> Lesson:
    """`brain.lesson`, but a withheld lesson is as unknown as one that does not exist."""
    if brain.resolve(reference) in withheld(brain):
        raise Refusal(f"no lesson or rule `{reference}`")
    return for_here(brain, brain.lesson(reference))


def for_here(brain: Brain, lesson: Lesson) -> Lesson:
    """Away from home, a lesson less the keys that the leak check does not read."""
    if not brain.project.away:
        return lesson
    hidden = withheld(brain)
    return lesson._replace(
        records=(),
        source="",
        imported="",
        override=lesson.override and "(not shown)",
        scope=lesson.scope if lesson.scope == brain.project.scope else "",
        related=tuple(name for name in lesson.related if brain.resolve(name) not in hidden),
        members=tuple(name for name in lesson.members if brain.resolve(name) not in hidden),
    )


def _withheld(brain: Brain, name: str) -> frozenset[str]:
    from scar_tools.access.leak_check import LeakCheck
    from scar_tools.formats.fields import text_of

    scope = brain.project.scope
    anywhere, at_home = LeakCheck(brain), LeakCheck(brain, outside=scope)

    def hidden(path: str) -> bool:
        facts, text = brain.lesson_files[path], text_of(brain.tree.read(path))
        if scope and facts.scope == scope:  # it may name its own client, but no other
            found = at_home.lesson(path, text)
            return any(f.code in ("leak.term", "leak.path", "leak.record-text") for f in found)
        return bool(facts.scope and not facts.public) or bool(anywhere.lesson(path, text))

    keys = {facts.path: brain.layout.lessons[facts.path] for facts in brain.lessons.values()}
    context = anywhere.context, digest(brain.layout.records)
    verdicts = brain.each(f"{name}-files", context, keys, hidden)
    return frozenset(brain.lesson_files[path].id for path, verdict in verdicts.items() if verdict)
