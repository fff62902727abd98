"""What to distil: clusters of uncited records, and categories large enough for a meta lesson."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.claims import standing
from scar_tools.brain.evidence.score import Evidence
from scar_tools.brain.fix_code import code_of
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.formats.paths import is_local
from scar_tools.brain.references import private_record
from scar_tools.brain.verification import verify
from scar_tools.brain.writing.validation import refuse_included
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.harvested import without_boilerplate
from scar_tools.curation.distill.duplicates import citable
from scar_tools.curation.distill.fix_checks import missed
from scar_tools.curation.distill.refusals import refused_subjects
from scar_tools.curation.distill.subjects import FEWEST_MEMBERS, Subject
from scar_tools.errors import Refusal
from scar_tools.findings import WARNING
from scar_tools.progress import progress
from scar_tools.text.clusters import best_matches, clusters
from scar_tools.text.ids import slug
from scar_tools.text.markdown import without_code
from scar_tools.text.similarity import groups
from scar_tools.text.vocabulary import content
from scar_tools.text.words import words

ALIKE = 0.2
LARGEST_SUBJECT = 100  # what a draft can list, and a brief can name
_OPENING = 300  # characters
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


def make_plan(visible: VisibleRecords, threshold: float = ALIKE, *, retry: bool = False) -> Plan:
    """The clusters and likely citations. Scopes are planned apart, so none affects another."""
    uncited = [visible.brain.record(facts.id) for facts in progress(visible.uncited(), "records")]
    by_scope: dict[str, list[Record]] = {}
    for record in sorted(uncited, key=lambda record: (record.date, record.id)):
        if record.complete:
            by_scope.setdefault(record.scope, []).append(record)
    subjects: list[Subject] = []
    citations: list[Citation] = []
    for scope, records in by_scope.items():
        word_sets = {record.id: _words(record) for record in records}
        covered = {
            c.record.id: c for c in _citations(visible, scope, records, word_sets, threshold)
        }
        citations += covered.values()
        loose = [record for record in records if record.id not in covered]
        subjects += [Subject(scope, found) for found in _clusters(loose, word_sets, threshold)]
    subjects.sort(key=lambda subject: -len(subject.records))
    subjects += meta_subjects(visible)
    refused = {} if retry else refused_subjects(visible.brain)
    return Plan(
        [subject for subject in subjects if subject.key not in refused],
        citations,
        [(subject, refused[subject.key]) for subject in subjects if subject.key in refused],
        [record for record in uncited if not record.complete],
    )


def meta_subjects(visible: VisibleRecords) -> list[Subject]:
    """For each category of a scope, the lessons that no meta lesson has, if there are enough."""
    brain = visible.brain
    categories = brain.map_lessons("categories", lambda lesson: lesson.category)
    summed = {
        brain.resolve(name) for facts in visible.audience.lessons.values() for name in facts.members
    }
    loose: dict[tuple[str, str], list[str]] = {}
    for name, facts in visible.audience.lessons.items():
        free = name not in summed and (facts.kind, facts.status) == ("lesson", "active")
        # A brief could not name a lesson whose id holds a term.
        if free and categories[name] and not (facts.included or visible.leaks.name(name)):
            loose.setdefault((facts.scope, categories[name]), []).append(name)
    return [
        Subject(scope, members=tuple(map(brain.lesson, names[:LARGEST_SUBJECT])))
        for (scope, _), names in sorted(loose.items())
        if len(names) >= FEWEST_MEMBERS and visible.audience.event(scope)
    ]


def _words(record: Record) -> Words:
    """The content words that open each section. Whole texts would all look alike."""
    happened = without_boilerplate(without_code(record.happened)).strip()
    parts = happened[:_OPENING], record.cause[: 2 * _OPENING], record.fix[: 2 * _OPENING]
    return _content_words("\n".join([without_boilerplate(record.title), *parts]))


def _lesson_words(lesson: Lesson) -> Words:
    return _content_words(
        "\n".join([lesson.title, lesson.mechanism, lesson.action, *lesson.triggers])
    )


def _content_words(text: str) -> Words:
    return frozenset(t for word in words(text) for _, t in content(word) if not t.isdigit())


def _citations(
    visible: VisibleRecords,
    scope: str,
    records: list[Record],
    word_sets: dict[str, Words],
    threshold: float,
) -> Iterator[Citation]:
    """The records that resemble a lesson, or a record that the lesson cites."""
    known = visible.brain.map_lessons("telling-words", _lesson_words)
    among: list[tuple[str, Words]] = []
    for name in citable(visible, scope):
        facts = visible.audience.lessons[name]
        cited = (visible.records[r] for r in visible.brain.cited(facts) if r in visible.records)
        among.append((name, known[name]))
        among += [(name, _words(visible.record(r.id))) for r in cited if r.scope == scope]
    if not among:
        return
    # The best of many lessons is close by chance more often than the best of a few.
    threshold = min(1.0, threshold + 0.075 * min(2.0, max(0.0, math.log10(len(among) / 10))))
    matches = best_matches(
        [word_sets[r.id] for r in records], [text for _, text in among], threshold
    )
    for record, best in zip(records, matches, strict=True):
        if best:
            yield Citation(among[best[0].place][0], record, best[0].score)


def _clusters(
    records: list[Record], word_sets: dict[str, Words], threshold: float
) -> Iterator[tuple[Record, ...]]:
    """Groups of records that are similar or share an incident."""
    texts = [word_sets[record.id] for record in records]
    alike = clusters(texts, threshold)
    links = [(cluster[0], place) for cluster in alike for place in cluster]
    # A record that is not like the first of any cluster may still be like a later one.
    alone = [cluster[0] for cluster in alike if len(cluster) == 1]
    later = [place for cluster in alike for place in cluster[1:]]
    if alone and later:
        near = best_matches([texts[n] for n in alone], [texts[n] for n in later], threshold)
        links += [(n, later[best[0].place]) for n, best in zip(alone, near, strict=True) if best]
    first: dict[str, int] = {}
    for place, record in enumerate(records):
        if incident := slug(record.incident):
            links.append((first.setdefault(incident, place), place))
    for group in groups(len(records), links):
        for start in range(0, len(group), LARGEST_SUBJECT):
            yield tuple(records[place] for place in group[start : start + LARGEST_SUBJECT])


class Cited(NamedTuple):
    id: str
    before: Evidence
    after: Evidence
    note: str  # why the records do not count yet, if they do not


def cite(visible: VisibleRecords, reference: str, subject: Subject) -> Cited:
    """Add the subject's records to a lesson. One with no scope may cite any: no text moves."""
    brain = visible.brain
    lesson = Audience(brain).lesson(reference)
    if brain.lessons[lesson.id].scope not in ("", subject.scope):
        raise Refusal(
            f"`{lesson.id}` is of another scope than these records", "distil them instead"
        )
    refuse_included(brain, lesson.path)
    before, writer = standing(brain, lesson.id), Writer(brain)
    known = brain.cited(brain.lessons[lesson.id])
    new = [record for record in subject.records if record.id not in known]
    for record in new:
        _refuse_unrelated(visible, lesson.id, record)
    with writer.change():
        if is_local(lesson.path):  # a committed record must not name a draft
            writer.edit(lesson.path, extend={"records": [record.id for record in new]})
        else:  # each in its own file, so that two branches' citations merge
            for record in new:
                writer.edit(record.path, extend={"supports": [lesson.id]})
    waits = not is_local(lesson.path) and any(is_local(record.path) for record in new)
    note = private_record(lesson.path, 1, WARNING).message if waits else ""
    return Cited(lesson.id, before, standing(brain, lesson.id), note)


def _refuse_unrelated(visible: VisibleRecords, name: str, record: Record) -> None:
    """A fix is evidence for a check only if the check would have caught what it put right."""
    check = visible.brain.lesson(name).signature
    if not check or check.kind == "command":
        return
    hunks = code_of(visible.brain.project, record)
    if hunks and (not (result := verify(check, hunks)).caught or result.only_in_comments):
        problem, _ = missed(check, hunks, result, visible.leaks.mask)
        raise Refusal(
            f"the fix of {visible.handle(record)} is no evidence for `{name}`: {problem}",
            f"if it is the same mistake, first widen the check with `scar edit {name}`",
        )
