"""Telling whether two lessons make the same claim, and finding the one that a draft repeats."""

from collections.abc import Sequence
from typing import NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import Hunk
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.verification import verify
from scar_tools.brain.writing.validation import Rejected
from scar_tools.checks.scan.scanner import Scan
from scar_tools.errors import Malformed
from scar_tools.findings import ERROR, Finding
from scar_tools.text.clusters import best_matches
from scar_tools.text.decode import encodable
from scar_tools.text.ids import slug
from scar_tools.text.similarity import similarity, vocabulary

NEAR_COPY = 0.8
_SAME_CLAIM = 0.35


class ClaimWords(NamedTuple):
    """The vocabulary of each part of a lesson that says what it claims."""

    title: frozenset[str]
    mechanism: frozenset[str]
    action: frozenset[str]
    triggers: frozenset[str]

    @property
    def words(self) -> frozenset[str]:
        return self.title | self.mechanism | self.action


def claim_of(lesson: Lesson) -> ClaimWords:
    parts = lesson.title, lesson.mechanism, lesson.action, "\n".join(lesson.triggers)
    return ClaimWords._make(map(vocabulary, parts))


def claims(brain: Brain) -> dict[str, ClaimWords]:
    """The words of every lesson's and rule's claim, by id."""
    rows = brain.map_lessons("claims", lambda lesson: tuple(claim_of(lesson)))
    return {name: ClaimWords._make(row) for name, row in rows.items()}


def likeness(one: ClaimWords, other: ClaimWords) -> float:
    """Similarity from 0 to 1, which stays high if a copy is retitled or has no mechanism."""
    if one.mechanism and other.mechanism:
        untitled = similarity(one.mechanism | one.action, other.mechanism | other.action)
        return max(untitled, similarity(one.words, other.words))
    return similarity(one.title | one.action, other.title | other.action)


def near_copy(visible: VisibleRecords, draft: Lesson, scope: str) -> str:
    """The id of a lesson that the scope is served, with the draft's title or nearly its claim."""
    brain = visible.brain
    claim, known = claim_of(draft), claims(brain)

    def closeness(name: str) -> float:
        if known[name].title == claim.title and slug(brain.lesson(name).title) == slug(draft.title):
            return 1.0
        return likeness(claim, known[name])

    score, name = max(((closeness(n), n) for n in visible.served_in(scope)), default=(0.0, ""))
    return name if claim.title and score >= NEAR_COPY else ""


def refuse_exact_copy(visible: VisibleRecords, text: str) -> None:
    """Refuse a person's new lesson if one has its very claim. They may well mean a similar one."""
    brain = visible.brain
    try:
        new = read_lesson("", encodable(text).encode(), False, brain.settings.categories).lesson
    except Malformed:  # as the writer reports
        return
    claim, known = claim_of(new), claims(brain)
    for name in sorted(visible.served_in(new.scope or brain.project.scope)):
        if known[name].words == claim.words and _wording(brain.lesson(name)) == _wording(new):
            problem, fix = f"is a copy of `{name}`", "change that one with `scar edit`"
            finding = Finding("", 1, "distill.near-copy", ERROR, problem, fix)
            raise Rejected(visible.leaks.masked([finding]))


def _wording(lesson: Lesson) -> list[list[str]]:
    return [text.casefold().split() for text in (lesson.title, lesson.mechanism, lesson.action)]


def citable(visible: VisibleRecords, scope: str) -> list[str]:
    """The ids of the active lessons that may cite a record of this scope."""
    lessons = visible.audience.lessons
    return [
        name
        for name in sorted(visible.served_in(scope))
        if (lessons[name].kind, lessons[name].status) == ("lesson", "active")
        and lessons[name].scope in ("", scope)
    ]


def covering(visible: VisibleRecords, draft: Lesson, hunks: Sequence[Hunk], scope: str) -> str:
    """The id of a lesson whose signature the fix verifies, or else of one with a like claim."""
    brain, names = visible.brain, citable(visible, scope)
    for name, signature in Scan(brain, names).signatures.items() if hunks else ():
        if verify(signature, hunks).verified:
            return name
    known, claim = claims(brain), claim_of(draft)
    among = [known[name].words | known[name].triggers for name in names]
    (best,) = best_matches([claim.words | claim.triggers], among, _SAME_CLAIM)
    return names[best[0].place] if best else ""
