"""What bears on a reviewed change, and what it takes back, redacted for a public log."""

import contextlib
import sys
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

from scar_tools.brain.access.scope import Audience, stand_in
from scar_tools.checks.review.compare import Sides
from scar_tools.checks.review.model import Reminder
from scar_tools.checks.review.redaction import Redactor
from scar_tools.git.log import Commit, messages, patches_since
from scar_tools.git.repository import Git, GitError
from scar_tools.progress import warn
from scar_tools.recall.answer import Result
from scar_tools.recall.changes import from_git
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.undoing.intended import unexplained
from scar_tools.recall.undoing.notices import Undoing, texts_in, undoings
from scar_tools.recall.undoing.rollbacks import Rollback, find_rollbacks
from scar_tools.recall.work import ChangedFile, Work

PRIVATE = "[withheld: a private lesson]"
_MOST = 5
_MOST_MESSAGES = 10


class Related(NamedTuple):
    """What bears on a change. It is not redacted yet."""

    undone: list[Undoing]
    results: list[Result]
    rollbacks: list[Rollback]


def find_related(sides: Sides) -> Related:
    brain, code = sides.head, sides.code
    if not brain.settings.recall.remind_in_review:
        return Related([], [], [])
    history = sides.code
    history.forbid_fetching()
    commits = cache(lambda: list(patches_since(history, sides.commit, sides.bases)))
    if not (brain.layout.lessons or brain.layout.records):
        return Related([], [], _rollbacks(history, commits))
    diffs = sides.change.diffs[0]
    files = from_git(code, diffs)
    if undone := undoings(brain, files, texts_in(code, diffs), whole=True):
        with contextlib.suppress(GitError):  # a partial clone lacks the versions in between
            undone = unexplained(brain, history, undone, commits())
    results = _recalled(sides, files) if files and brain.layout.lessons else []
    return Related(undone, results, _rollbacks(history, commits))


def _recalled(sides: Sides, files: Sequence[ChangedFile]) -> list[Result]:
    texts = messages(sides.code, sides.commit, sides.bases, _MOST_MESSAGES)
    task = texts[0] if len(texts) == 1 else "\n".join(text.partition("\n")[0] for text in texts)
    recaller, every = Recaller(sides.head, watch=False, encoder=False), sys.maxsize
    return recaller.recall(Work(task, files), limit=every, budget=every, unasked=True).results


def _rollbacks(git: Git, commits: Callable[[], list[Commit]]) -> list[Rollback]:
    try:
        return find_rollbacks(git, commits())
    except GitError:
        warn("rollbacks were not looked for, as this clone lacks earlier versions of some files")
        return []


def reminders(
    sides: Sides, redactor: Redactor, related: Related, known: Collection[str]
) -> tuple[Reminder, ...]:
    """The fixes that are undone, then the likely lessons. Those in `known` are in the report."""
    told = {*known, *redactor.hidden, *(each.lesson for each in related.undone)}
    results = [result for result in related.results if result.card.id not in told]
    return (
        *(_of_undoing(sides, redactor, each) for each in related.undone),
        *(_of_result(sides, redactor, result) for result in results[:_MOST]),
    )


def rollbacks(redactor: Redactor, related: Related) -> tuple[Rollback, ...]:
    """The branch's commits that silently roll back recent ones."""
    return tuple(
        each._replace(
            paths=tuple(map(redactor.name, each.paths)),
            subjects={id: redactor.prose(subject) for id, subject in each.subjects.items()},
        )
        for each in related.rollbacks
    )


def _of_undoing(sides: Sides, redactor: Redactor, undone: Undoing) -> Reminder:
    """The commit's subject is left out, since it is most often the record's title."""
    said = f"This {undone.statement()}."
    reminder = Reminder("", said, None, None)
    if undone.lesson and undone.lesson not in redactor.hidden:
        reminder = _of_lesson(sides, redactor, undone.lesson)._replace(undoing=said)
    path = redactor.name(undone.path)
    return reminder._replace(path=path, line=undone.line, undoes=undone.commit)


def _of_result(sides: Sides, redactor: Redactor, result: Result) -> Reminder:
    reminder = _of_lesson(sides, redactor, result.card.id)
    path = redactor.name(result.file) if result.file else None
    stale = tuple(map(redactor.name, result.card.stale)) if reminder.title != PRIVATE else ()
    return reminder._replace(path=path, line=result.line or None, stale=stale)


def _of_lesson(sides: Sides, redactor: Redactor, name: str) -> Reminder:
    lesson = Audience(sides.head).lesson(name)
    if not all(Audience(brain).may_log(name) for brain in (sides.head, sides.base)):
        return Reminder(stand_in(name), PRIVATE, None, None, action="")
    title, action = (redactor.prose(text, lesson) for text in (lesson.title, lesson.action))
    return Reminder(redactor.name(name), title, None, None, action=action)
