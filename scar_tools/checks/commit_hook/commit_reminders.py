"""The commit hook's reminders: recorded fixes that are undone, then at most two lessons.

A lesson is given once on a branch.
"""

import contextlib
import os
import sys
import time
from collections.abc import Collection

from scar_tools.brain.access.scope import Audience, stand_in
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.brain.private_state import make_state_folder
from scar_tools.checks.gates.runner import leak_check
from scar_tools.errors import ScarError
from scar_tools.git.changes import INDEX, StagedChange
from scar_tools.git.commits import branch_ref
from scar_tools.recall import ledger
from scar_tools.recall.answer import Result
from scar_tools.recall.changes import from_git
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.render import BRIEF_TOKENS
from scar_tools.recall.undoing.notices import Undoing, texts_in, undoings
from scar_tools.recall.work import ChangedFile, Work
from scar_tools.text.ids import path_id
from scar_tools.text.tokens import clip
from scar_tools.text.wording import squeezed

_KEPT_SECONDS = 90 * 24 * 3600  # a branch with no reminder for this long is forgotten


def reminder_lines(brain: Brain, change: StagedChange, fired: Collection[str]) -> list[str]:
    """The lines for a staged change, masked for a log. Lessons that `fired` have had their say.

    A merge brings in other people's work, and a range of commits is checked in CI: they get none.
    """
    wanted = brain.settings.recall.remind_at_commit
    if not (wanted and change.head == INDEX and len(change.parents) < 2):
        return []
    files = from_git(change.git, change.diffs[0])
    top = f"{brain.project.root_in_code}{brain.layout.brain}/"
    if all(file.path.startswith(top) for file in files):
        return []
    on_disk = Brain(brain.project, cache=brain.cache)  # a public project commits no records
    undone = undoings(on_disk, files, texts_in(change.git, change.diffs[0]), whole=True)
    lines = [line for each in undone for line in _undoing_lines(on_disk, change, each)]
    written = {path_id(file.path) for file in files if file.path.startswith(top)}
    told = {*fired, *written, *(each.lesson for each in undone)}
    return lines + (_lesson_lines(brain, change, files, told) if brain.layout.lessons else [])


def _lesson_lines(
    brain: Brain, change: StagedChange, files: list[ChangedFile], told: set[str]
) -> list[str]:
    branch = _Branch(brain, change)
    answer = Recaller(brain, watch=False, encoder=False, max_to_embed=0).recall(
        Work(files=files), unasked=True, budget=sys.maxsize, told={*told, *branch.told()}
    )
    if not answer.results:
        return []
    branch.remember([result.card.id for result in answer.results])
    shown = [ledger.Served(r.card.id, 0, r.features) for r in answer.results]
    ledger.record(brain.project, "reminder", "cli", 0, shown)  # so that a vote on it can train
    return [line for result in answer.results for line in _lines(brain, change, result)]


def _lines(brain: Brain, change: StagedChange, result: Result) -> list[str]:
    leaks, card = leak_check(brain), result.card
    name = leaks.scanner.mask_path(card.id)
    place = leaks.scanner.mask_path(change.git.prefix + result.file) if result.file else ""
    place += f":{result.line}: " if result.line else ": " if place else ""
    parts = {"Do: ": card.action, "About: ": card.summary, "Gone: ": ", ".join(card.stale)}
    title = card.title
    if os.environ.get("CI") and not Audience(brain).may_log(card.id):
        name, title, parts = stand_in(card.id), "a private lesson", {}
    details = (label + leaks.mask(squeezed(text)) for label, text in parts.items() if text)
    return [
        f"{place}reminder: {leaks.mask(squeezed(title))}",
        *(f"  {clip(detail, 2 * BRIEF_TOKENS)}" for detail in details),
        f"  More: `scar show {name}`. Not relevant? `scar learn {name} noise`",
    ]


def _undoing_lines(brain: Brain, change: StagedChange, undone: Undoing) -> list[str]:
    leaks, in_ci = leak_check(brain), os.environ.get("CI")
    place = f"{leaks.scanner.mask_path(change.git.prefix + undone.path)}:{undone.line}"
    lines = [f"this {undone.statement('' if in_ci else brain.project.code_root)}"]
    more = f"git show {undone.commit[:10]}"
    if undone.lesson and (not in_ci or Audience(brain).may_log(undone.lesson)):
        lesson = Audience(brain).lesson(undone.lesson)
        lines += filter(None, (lesson.title, lesson.action and f"Do: {lesson.action}"))
        more = f"scar show {leaks.scanner.mask_path(lesson.id)}"
    said, *details = (clip(leaks.mask(squeezed(line)), 2 * BRIEF_TOKENS) for line in lines)
    return [f"{place}: reminder: {said}", *(f"  {line}" for line in (*details, f"More: `{more}`"))]


class _Branch:
    """The lessons that the branch which is checked out has been told of."""

    def __init__(self, brain: Brain, change: StagedChange) -> None:
        self._local = brain.project.local
        self._folder = os.path.join(self._local, "reminded")
        key = digest((brain.project.scope, branch_ref(change.git)))
        self._path = os.path.join(self._folder, f"{key:016x}")

    def told(self) -> list[str]:
        try:
            with open(self._path, encoding="utf-8", errors="replace") as file:
                return file.read().split()
        except OSError:
            return []

    def remember(self, ids: list[str]) -> None:
        with contextlib.suppress(OSError, ScarError):
            make_state_folder(self._local)
            os.makedirs(self._folder, exist_ok=True)
            with open(self._path, "a", encoding="utf-8") as file:
                file.write("".join(f"{name}\n" for name in ids))
            with os.scandir(self._folder) as listing:
                for entry in list(listing):
                    if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                        os.unlink(entry.path)
