"""Changes to what a lesson claims, and the votes that were cast on what it said before."""

import difflib
import re
from collections import Counter
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.votes import counted
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson
from scar_tools.errors import Malformed
from scar_tools.git.file_history import Version, versions
from scar_tools.git.repository import Git, GitError, find_top

_WORD = re.compile(r"[^\W_]+(?:'\w+)?|[!<>=]=?|&&|\|\|")
_ARTICLES = ("a", "an", "the")


class EarlierVotes(NamedTuple):
    changed: str  # the day of the change; empty if it is not committed yet
    before: Lesson
    votes: dict[str, int]
    alongside: dict[str, int]  # in the same commit as the change, so cast on either claim


def claim_changed(old: Lesson, new: Lesson) -> bool:
    """Whether the title or the action differs by more than its spelling.

    One word can reverse a claim, so no measure of similarity would do. Filling in an empty action
    changes nothing that was voted on.
    """
    pairs = ((_words(old.title), _words(new.title)), (_words(old.action), _words(new.action)))
    return any(
        before and (len(before) != len(after) or not all(map(_same_word, before, after)))
        for before, after in pairs
    )


def earlier_votes(brain: Brain, lesson_id: str) -> EarlierVotes | None:
    """The votes that were committed before the claim last changed, or with that change."""
    facts, root = brain.lessons[lesson_id], brain.project.root
    votes = counted(brain.history.outcomes(facts))
    if not (votes and find_top(root)):
        return None
    git, lesson = Git(root), brain.lesson(lesson_id)
    git.forbid_fetching()
    top, names = git.prefix + brain.layout.brain, (lesson_id, *facts.aliases)
    paths = [f"{top}/{layer}/{name}.md" for layer in ("lessons", "rules") for name in names]
    folders = [f"{top}/outcomes/{name}" for name in names]

    def held_by(commit: str) -> Counter[str]:
        files = {entry.path.rpartition("/")[2] for entry in git.committed(commit, folders)}
        return Counter(vote.outcome for vote in votes if vote.name in files)

    change: Version | None = None  # None for the working copy
    try:
        for version in versions(git, [git.prefix + facts.path, *paths]):
            old = _read(brain, git.blob(version.blob) or b"")
            if old and claim_changed(old, lesson):
                before = held_by((change.parent or change.commit) if change else "HEAD")
                after = held_by(change.commit) if change else Counter(v.outcome for v in votes)
                day = change.date if change else ""
                return EarlierVotes(day, old, dict(before), dict(after - before)) if after else None
            change = version
    except GitError:  # a partial clone lacks the earlier versions
        pass
    return None


def _read(brain: Brain, data: bytes) -> Lesson | None:
    try:
        return read_lesson("earlier.md", data, False, brain.settings.categories).lesson
    except Malformed:
        return None


def _words(text: str) -> list[str]:
    words = _WORD.findall(text.casefold().replace("’", "'"))
    return [word for word in words if word not in _ARTICLES]


def _same_word(one: str, other: str) -> bool:
    """Whether two words differ by a slip. A prefix, as in `async` or `unsafe`, is not one."""
    if one == other:
        return True
    plain = (one + other).isalpha() and min(len(one), len(other)) > 4
    alike = one[:2] == other[:2] and difflib.SequenceMatcher(None, one, other).ratio() >= 0.85
    return plain and alike
