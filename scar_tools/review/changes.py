"""What became of each lesson and rule between two brains."""

from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.model import Lesson
from scar_tools.gates.cap import former_self


class Pair(NamedTuple):
    """One lesson before and after. `lesson` is the later of the two that exists."""

    old: Lesson | None
    new: Lesson | None
    lesson: Lesson
    changes: tuple[str, ...]


def compare(base: Brain, head: Brain) -> list[Pair]:
    pairs = []
    # A file that no longer parses is a lint error, not a deletion.
    kept = {facts.id for facts in head.lesson_files.values()}
    for name, facts in head.lessons.items():
        was = former_self(facts, head, base)
        kept.add(was.id if was else name)
        if was and base.layout.lessons[was.path] == head.layout.lessons.get(was.path):
            continue
        old, new = base.lesson(was.id) if was else None, head.lesson(name)
        pairs.append(Pair(old, new, new, tuple(_changes(old, new)) or ("changed",)))
    for name in base.lessons.keys() - kept:
        old = base.lesson(name)
        pairs.append(Pair(old, None, old, ("merged" if name in head.aliases else "deleted",)))
    return sorted(pairs, key=lambda pair: (not pair.lesson.is_rule, pair.lesson.id))


def _changes(old: Lesson | None, new: Lesson) -> Iterator[str]:
    if old is None:
        yield "added"
    elif old.id != new.id:
        yield "renamed"
    if new.is_rule != bool(old and old.is_rule):
        yield "promoted" if new.is_rule else "demoted"
    if new.public != bool(old and old.public):
        yield "made-public" if new.public else "made-private"
    if old is None:
        return
    if new.status == "retired" != old.status:
        yield "retired"
        old = old._replace(status=new.status)
    told = old._replace(id=new.id, path=new.path, is_rule=new.is_rule, visibility=new.visibility)
    if old.is_rule != new.is_rule:
        told = told._replace(override=new.override)
    if told != new:
        yield "changed"
