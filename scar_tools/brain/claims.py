"""Changes to what a lesson claims, and the votes that were cast on what it said before."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.score import Basis, Evidence, shortfalls
from scar_tools.brain.evidence.votes import Outcome, counted, tally
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson
from scar_tools.errors import Malformed
from scar_tools.git.file_history import Version, ever_changed, versions
from scar_tools.git.repository import Git, GitError, find_top
from scar_tools.text.ids import path_id
from scar_tools.text.wording import plural

_WORD = re.compile(r"[^\W_]+(?:'\w+)?|[!<>=]=?|&&|\|\|")
_ARTICLES = ("a", "an", "the")


class EarlierVotes(NamedTuple):
    votes: list[Outcome]
    alongside: list[Outcome]  # in the same commit as the change, so cast on either claim
    changed: str  # the day of the change; empty if it is not committed yet
    before: Lesson | None  # None if no commit has the earlier claim


class _Past(NamedTuple):
    """What git knows of a lesson's claim."""

    spellings: frozenset[str] = frozenset()  # the hashes of committed versions of the present one
    before: Lesson | None = None
    changed: str = ""
    older: frozenset[str] = frozenset()  # the names of the votes from before the change
    newer: frozenset[str] | None = None  # and of those right after it; None if it is uncommitted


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


def claim_hash(lesson: Lesson) -> str:
    """Confirmations store this, so it must never change."""
    import hashlib

    said = "\n".join(" ".join(_words(text)) for text in (lesson.title, lesson.action))
    return hashlib.sha256(said.encode()).hexdigest()[:16]


def earlier_votes(brain: Brain, lesson_id: str) -> EarlierVotes | None:
    """The votes on another claim. For a vote that does not name its claim, history decides."""
    votes = counted(brain.history.outcomes(brain.lessons[lesson_id]))
    present = claim_hash(brain.lesson(lesson_id))
    if not (votes := [vote for vote in votes if vote.claim != present]):
        return None
    try:
        past = _past(brain, lesson_id) if find_top(brain.project.root) else _Past()
    except GitError:  # a partial clone lacks the earlier versions
        past = _Past()
    earlier, alongside = [], []
    for vote in votes:
        if vote.claim not in past.spellings if vote.claim else vote.name in past.older:
            earlier.append(vote)
        elif past.before and not vote.claim and (past.newer is None or vote.name in past.newer):
            alongside.append(vote)
    found = EarlierVotes(earlier, alongside, past.changed, past.before)
    return found if earlier or alongside else None


def standing(brain: Brain, lesson_id: str, earned: Evidence | None = None) -> Evidence:
    """The evidence to show. A lesson is `eligible` only if `scar promote` would take it now."""
    evidence, facts = earned or brain.evidence(lesson_id), brain.lessons[lesson_id]
    if facts.is_rule or facts.included or not evidence.eligible:
        return evidence
    return evidence._replace(eligible=not promotion_shortfalls(brain, lesson_id))


def promotion_basis(brain: Brain, lesson_id: str) -> Basis:
    """The evidence that counts for a promotion: without confirmations of another claim."""
    facts = brain.lessons[lesson_id]
    basis = brain.history.basis(facts)
    is_confirmed = basis.tally.of("confirm") and not facts.included
    if not (is_confirmed and (earlier := earlier_votes(brain, lesson_id))):
        return basis
    outdated = {vote for vote in earlier.votes + earlier.alongside if vote.outcome == "confirm"}
    votes = set(counted(brain.history.outcomes(facts))) - outdated
    return basis._replace(tally=tally(votes, brain.settings.evidence))


def promotion_shortfalls(brain: Brain, lesson_id: str) -> list[str]:
    """What the lesson lacks to become a rule now."""
    basis = promotion_basis(brain, lesson_id)
    missing = shortfalls(basis, brain.settings.promotion)
    outdated = brain.evidence(lesson_id).confirmations - basis.tally.of("confirm")
    if missing and outdated:
        missing.append(f"not counting {plural(outdated, 'confirmation')} of an earlier claim")
    return missing


def _changed_ids(brain: Brain) -> set[str]:
    """One question for git, which spares a report the history of each lesson."""
    git = Git(brain.project.root)
    git.forbid_fetching()
    folders = [f"{git.prefix}{brain.layout.brain}/{layer}" for layer in ("lessons", "rules")]
    return set(map(path_id, ever_changed(git, folders)))


def _past(brain: Brain, lesson_id: str) -> _Past:
    facts, lesson = brain.lessons[lesson_id], brain.lesson(lesson_id)
    if brain.tree.kind == "work" and brain.once(_changed_ids).isdisjoint(
        (facts.id, *facts.aliases)
    ):
        return _Past()
    git = Git(brain.project.root)
    git.forbid_fetching()
    top, names = git.prefix + brain.layout.brain, (lesson_id, *facts.aliases)
    paths = [f"{top}/{layer}/{name}.md" for layer in ("lessons", "rules") for name in names]
    paths.append(git.prefix + facts.path)
    read = cache(lambda blob: _read(brain, git.blob(blob) or b"") if blob else None)

    def other_claim(blob: str) -> Lesson | None:
        old = read(blob)
        return old if old and claim_changed(old, lesson) else None

    def votes_in(commit: str) -> frozenset[str]:
        held = git.committed(commit, [f"{top}/outcomes/{name}" for name in names])
        return frozenset(entry.path.rpartition("/")[2] for entry in held)

    history = versions(git, paths)
    same = (read(version.blob) for version in history if not other_claim(version.blob))
    spellings = frozenset(map(claim_hash, filter(None, same)))
    for entry in git.committed("HEAD", paths) if history else ():
        if before := other_claim(entry.oid):
            return _Past(spellings, before, "", votes_in("HEAD"))
    if not (change := _last_change(history, other_claim)):
        return _Past(spellings)
    older, newer = votes_in(change.parent or change.commit), votes_in(change.commit)
    before = other_claim(change.replaced) or other_claim(change.blob)
    return _Past(spellings, before, change.date, older, newer)


def _last_change(history: list[Version], other_claim: Callable[[str], object]) -> Version | None:
    """The version that brought the present claim or, if a merge made it, the last with another."""
    brought = (v for v in history if other_claim(v.replaced) and not other_claim(v.blob))
    return next(brought, None) or next((v for v in history if other_claim(v.blob)), None)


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
    if not ((one + other).isalpha() and min(len(one), len(other)) > 4 and one[:2] == other[:2]):
        return False
    import difflib

    return difflib.SequenceMatcher(None, one, other).ratio() >= 0.85
