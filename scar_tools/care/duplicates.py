"""Proposals about lessons that overlap: near duplicates, and categories that want a meta lesson."""

from collections.abc import Iterator
from functools import partial

from scar_tools.care.merging import merge, obstacle
from scar_tools.care.proposal import Proposal
from scar_tools.care.survey import Survey
from scar_tools.distill.copies import NEAR_COPY, claims, likeness
from scar_tools.distill.plan import meta_subjects
from scar_tools.text.clusters import clusters

_WORTH_COMPARING = 0.55
_BY_HAND = "if they say the same, move its text and records to {}, add its id to `aliases` there, \
and delete {}"


def near_duplicates(survey: Survey) -> Iterator[Proposal]:
    """Each copy is proposed for the best-founded lesson that it repeats, within its own scope."""
    known = claims(survey.brain)
    shelves: dict[tuple[str, str], list[str]] = {}
    for name in sorted((e.lesson.id for e in survey.active), key=partial(_standing, survey)):
        facts = survey.sight.lessons[name]
        shelves.setdefault((facts.scope, facts.kind), []).append(name)
    for names in shelves.values():
        for cluster in clusters([known[name].words for name in names], _WORTH_COMPARING):
            keepers: list[str] = []
            for name in (names[place] for place in cluster):
                scores = ((likeness(known[name], known[k]), k) for k in keepers)
                score, keeper = max(scores, default=(0.0, ""))
                if score >= NEAR_COPY:
                    yield _merger(survey, keeper, name, score)
                else:
                    keepers.append(name)


def meta_lessons(survey: Survey) -> Iterator[Proposal]:
    for subject in meta_subjects(survey.sight):
        count, category = len(subject.members), subject.members[0].category
        reason = f"{count} lessons in the category {category} have no meta lesson"
        yield Proposal(tuple(m.id for m in subject.members), reason, "scar distill")


def _standing(survey: Survey, name: str) -> tuple[object, ...]:
    """Sorts the lesson that should be kept first."""
    facts, (lesson, evidence) = survey.sight.lessons[name], survey.entries[name]
    strengths = facts.is_rule, facts.public, facts.has_signature, evidence.confidence
    age = lesson.created or "9999"
    return *(-value for value in (*strengths, sum(evidence.votes.values()))), age, len(name), name


def _merger(survey: Survey, keeper: str, copy: str, score: float) -> Proposal:
    reason = f"`{copy}` is a near duplicate of `{keeper}` (similarity {score:.2f})"
    if why := obstacle(survey.brain, keeper, copy):
        paths = (survey.sight.lessons[name].path for name in (keeper, copy))
        return Proposal((keeper, copy), f"{reason}, but {why}", _BY_HAND.format(*paths))
    remedy = f"merge it into `{keeper}`, which takes its text, records, outcomes and id"
    return Proposal((keeper, copy), reason, remedy, partial(merge, keeper, copy))
