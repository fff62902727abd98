"""The public view: all that the site and the exports may know of a brain.

It is made here and nowhere else, field by field, so a field added to the model stays private
until someone adds it here. Of records and outcomes it holds counts only, and it holds no path.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from scar_tools.brain.access.links import drop_links
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.details import Details, split_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.verification import is_verified
from scar_tools.text.comments import without_comments
from scar_tools.text.ids import path_id
from scar_tools.text.signatures.model import Signature


class PublicEvidence(NamedTuple):
    """`ceiling`, `confidence` and `weight` are in hundredths."""

    recurrence: int
    tier: str
    ceiling: int
    confidence: int
    label: str
    weight: int
    rank_weight: float
    confirmations: int
    disconfirmations: int
    eligible: bool
    proven: bool
    provisional: bool
    votes: tuple[tuple[str, int], ...]
    verified: bool = False  # against a real fix


class PublicLesson(NamedTuple):
    """A lesson or rule. `related` and `members` hold only ids that are in the same view.

    `body` is whole. `text` is the body less its `details`, the other fields of an import's source.
    """

    id: str
    is_rule: bool
    private: bool
    title: str
    mechanism: str
    action: str
    summary: str
    triggers: tuple[str, ...]
    category: str
    topic: str
    signature: Signature | None
    tags: tuple[str, ...]
    tools: tuple[str, ...]
    task_types: tuple[str, ...]
    paths: tuple[str, ...]
    related: tuple[str, ...]
    aliases: tuple[str, ...]
    created: str
    always: bool
    status: str
    kind: str
    members: tuple[str, ...]
    origin: str
    body: str
    text: str
    details: Details
    evidence: PublicEvidence

    @property
    def retired(self) -> bool:
        return self.status == "retired"

    def as_lesson(self) -> Lesson:
        """For code that takes a `Lesson`. It has no path, records, source, scope or override."""
        shared = {key: value for key, value in self._asdict().items() if key in Lesson._fields}
        return Lesson(path="", visibility="private" if self.private else "public", **shared)


class PromotionThreshold(NamedTuple):
    """What a lesson needs to become a rule."""

    recurrence: int
    confirmations: int


class PublicView(NamedTuple):
    lessons: tuple[PublicLesson, ...]  # and rules, by id; retired ones too
    records: int
    bar: PromotionThreshold
    private: bool


def view_of(
    brain: Brain, private: bool = False, also: str = "", comments: bool = True
) -> PublicView:
    """The public lessons and rules, and the one with the id `also` as if it were public.

    With `private`, the private ones that may be served here are in the view too. Records never are.
    Without `comments`, the texts lack those that GitHub or Obsidian would hide.
    """
    ids = {
        name
        for name, facts in Audience(brain).lessons.items()
        if facts.public or private or name == also
    }
    shown = {name: name for name in ids}
    shown |= {old: name for old, name in brain.aliases.items() if name in ids}
    every = map(path_id, (*brain.layout.lessons, *brain.layout.records))
    hidden = {*every, *brain.aliases}.difference(shown)
    read = (brain.lesson(n) if comments else _uncommented(brain.lesson(n)) for n in sorted(ids))
    lessons = (_publish(lesson, _counts(brain, lesson.id), shown, hidden) for lesson in read)
    promotion = brain.settings.promotion
    bar = PromotionThreshold(promotion.min_recurrence, promotion.min_confirmations)
    return PublicView(tuple(lessons), len(brain.records), bar, private)


def _uncommented(lesson: Lesson) -> Lesson:
    names = ("title", "mechanism", "action", "summary", "body")
    texts: dict[str, Any] = {name: without_comments(getattr(lesson, name)) for name in names}
    return lesson._replace(triggers=tuple(map(without_comments, lesson.triggers)), **texts)


def _publish(
    lesson: Lesson, evidence: PublicEvidence, shown: Mapping[str, str], hidden: Collection[str]
) -> PublicLesson:
    def references(names: Iterable[str]) -> tuple[str, ...]:
        ids = (shown.get(path_id(name)) for name in names)
        return tuple(dict.fromkeys(id for id in ids if id and id != lesson.id))

    aliases = dict.fromkeys(map(path_id, lesson.aliases))
    body = drop_links(lesson.body, hidden)
    text, details = split_details(body)
    return PublicLesson(
        id=lesson.id,
        is_rule=lesson.is_rule,
        private=not lesson.public,
        title=drop_links(lesson.title, hidden),
        mechanism=drop_links(lesson.mechanism, hidden),
        action=drop_links(lesson.action, hidden),
        summary=drop_links(lesson.summary, hidden),
        triggers=tuple(drop_links(trigger, hidden) for trigger in lesson.triggers),
        category=lesson.category,
        topic=lesson.topic,
        signature=lesson.signature,
        tags=lesson.tags,
        tools=lesson.tools,
        task_types=lesson.task_types,
        paths=lesson.paths,
        related=references(lesson.related),
        aliases=tuple(old for old in aliases if old and old != lesson.id == shown.get(old)),
        created=lesson.created,
        always=lesson.always,
        status=lesson.status,
        kind=lesson.kind,
        members=references(lesson.members),
        origin=lesson.origin,
        body=body,
        text=text,
        details=details,
        evidence=evidence,
    )


def _counts(brain: Brain, lesson_id: str) -> PublicEvidence:
    evidence = brain.evidence(lesson_id)
    values: dict[str, Any] = evidence._asdict() | {"votes": tuple(evidence.votes.items())}
    values["verified"] = is_verified(brain, lesson_id)
    return PublicEvidence(**{key: values[key] for key in PublicEvidence._fields})
