"""The lessons that bear on a reviewed change, redacted for a public log."""

import sys
from collections.abc import Collection

from scar_tools.brain.access.scope import Audience
from scar_tools.checks.review.compare import Sides
from scar_tools.checks.review.model import Reminder
from scar_tools.checks.review.redaction import Redactor
from scar_tools.git.changes import StagedChange
from scar_tools.git.log import messages
from scar_tools.recall.answer import Result
from scar_tools.recall.changes import from_git
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.work import Work

PRIVATE = "[withheld: a private lesson]"
_MOST = 5
_MOST_MESSAGES = 10


def reminders(sides: Sides, redactor: Redactor, known: Collection[str]) -> tuple[Reminder, ...]:
    """Lessons in `known` are in the report already."""
    brain, code = sides.head, sides.code
    if not (brain.settings.recall.remind_in_review and brain.layout.lessons):
        return ()
    if not (files := from_git(code, StagedChange(code, sides.bases[:1], sides.commit).diffs[0])):
        return ()
    texts = messages(code, sides.commit, sides.bases, _MOST_MESSAGES)
    task = texts[0] if len(texts) == 1 else "\n".join(text.partition("\n")[0] for text in texts)
    answer = Recaller(brain, watch=False, encoder=False).recall(
        Work(task, files),
        limit=_MOST,
        budget=sys.maxsize,
        unasked=True,
        told={*known, *redactor.hidden},
    )
    return tuple(_redacted(sides, redactor, result) for result in answer.results)


def _redacted(sides: Sides, redactor: Redactor, result: Result) -> Reminder:
    card = result.card
    lesson = sides.head.lesson(card.id)
    title, action = PRIVATE, ""
    if all(Audience(brain).may_log(card.id) for brain in (sides.head, sides.base)):
        title, action = (redactor.prose(text, lesson) for text in (card.title, card.action))
    path = redactor.name(result.file) if result.file else None
    stale = tuple(map(redactor.name, card.stale)) if title != PRIVATE else ()
    return Reminder(redactor.name(card.id), title, path, result.line or None, action, stale)
