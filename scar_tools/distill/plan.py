"""What there is to distil: clusters of records that no lesson cites, and crowded categories."""

from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.brain.model import Record
from scar_tools.distill.copies import claims
from scar_tools.distill.refusals import turned_away
from scar_tools.distill.sight import Sight
from scar_tools.distill.subjects import FEWEST_MEMBERS, Subject
from scar_tools.progress import progress
from scar_tools.text.clusters import best_matches, clusters
from scar_tools.text.ids import slug
from scar_tools.text.similarity import groups, vocabulary

ALIKE = 0.25
LARGEST_SUBJECT = 100  # what a draft can list, and a brief can name

Words = frozenset[str]


class Citation(NamedTuple):
    """A record that an existing lesson seems to cover already."""

    lesson: str
    record: Record
    similarity: float


class Plan(NamedTuple):
    subjects: list[Subject]  # the largest cluster first, and meta lessons last
    citations: list[Citation]
    held: list[tuple[Subject, str]]  # each with the inbox key of its refusal
    incomplete: list[Record]


def make_plan(sight: Sight, threshold: float = ALIKE, *, retry: bool = False) -> Plan:
    """Each scope is worked on by itself, so that none affects what another is offered."""
    uncited = [sight.brain.record(facts.id) for facts in progress(sight.uncited(), "records")]
    by_scope: dict[str, list[Record]] = {}
    for record in sorted(uncited, key=lambda record: (record.date, record.id)):
        if record.complete:
            by_scope.setdefault(record.scope, []).append(record)
    subjects: list[Subject] = []
    citations: list[Citation] = []
    for scope, records in by_scope.items():
        words = {record.id: _words(record) for record in records}
        covered = {c.record.id: c for c in _citations(sight, scope, records, words, threshold)}
        citations += covered.values()
        loose = [record for record in records if record.id not in covered]
        subjects += [Subject(scope, found) for found in _clusters(loose, words, threshold)]
    subjects.sort(key=lambda subject: -len(subject.records))
    subjects += meta_subjects(sight)
    refused = {} if retry else turned_away(sight.brain)
    return Plan(
        [subject for subject in subjects if subject.key not in refused],
        citations,
        [(subject, refused[subject.key]) for subject in subjects if subject.key in refused],
        [record for record in uncited if not record.complete],
    )


def meta_subjects(sight: Sight) -> list[Subject]:
    """For each category of a scope, the lessons that no meta lesson has, if there are enough."""
    brain = sight.brain
    categories = brain.map_lessons("categories", lambda lesson: lesson.category)
    summed = {brain.resolve(name) for facts in sight.lessons.values() for name in facts.members}
    loose: dict[tuple[str, str], list[str]] = {}
    for name, facts in sight.lessons.items():
        free = name not in summed and (facts.kind, facts.status) == ("lesson", "active")
        # A brief could not name a lesson whose id holds a term.
        if free and categories[name] and not sight.leaks.name(name):
            loose.setdefault((facts.scope, categories[name]), []).append(name)
    return [
        Subject(scope, members=tuple(map(brain.lesson, names[:LARGEST_SUBJECT])))
        for (scope, _), names in sorted(loose.items())
        if len(names) >= FEWEST_MEMBERS and (not sight.away or scope == brain.project.scope)
    ]


def _words(record: Record) -> Words:
    return vocabulary(f"{record.title}\n{record.happened}\n{record.cause}\n{record.fix}")


def _citations(
    sight: Sight, scope: str, records: list[Record], words: dict[str, Words], threshold: float
) -> Iterator[Citation]:
    """A record is covered if it reads like a lesson, or like a record that the lesson cites."""
    known = claims(sight.brain)
    among: list[tuple[str, Words]] = []
    for name in sorted(sight.served_in(scope)):
        facts = sight.lessons[name]
        if (facts.kind, facts.status) == ("lesson", "active") and facts.scope in ("", scope):
            cited = (sight.records[r] for r in facts.records if r in sight.records)
            among.append((name, known[name].words | known[name].triggers))
            among += [(name, _words(sight.record(r.id))) for r in cited if r.scope == scope]
    if not among:
        return
    matches = best_matches([words[r.id] for r in records], [text for _, text in among], threshold)
    for record, best in zip(records, matches, strict=True):
        if best:
            yield Citation(among[best[0].place][0], record, best[0].score)


def _clusters(
    records: list[Record], words: dict[str, Words], threshold: float
) -> Iterator[tuple[Record, ...]]:
    """Records that read alike go together, and so do those of one incident."""
    alike = clusters([words[record.id] for record in records], threshold)
    links = [(cluster[0], place) for cluster in alike for place in cluster]
    first: dict[str, int] = {}
    for place, record in enumerate(records):
        if incident := slug(record.incident):
            links.append((first.setdefault(incident, place), place))
    for group in groups(len(records), links):
        for start in range(0, len(group), LARGEST_SUBJECT):
            yield tuple(records[place] for place in group[start : start + LARGEST_SUBJECT])
