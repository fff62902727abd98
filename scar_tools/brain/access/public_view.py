"""The public view: all that the site and the exports may know of a brain.

It is made here and nowhere else, field by field, so a field added to the model stays private
until someone adds it here. Of records and outcomes it holds counts only, and it holds no path.
"""

from collections.abc import Set
from typing import Any, NamedTuple

from scar_tools.brain.access.public_form import public_form
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import standing
from scar_tools.brain.formats.details import Details, split_details
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.formats.paths import is_local
from scar_tools.brain.verification import verified_json
from scar_tools.text.ids import as_file_name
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
    fix_verified: bool = False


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

    @property
    def included(self) -> str:
        """The name of the included brain that it is from, never its address; or empty."""
        return self.id.rpartition("/")[0]

    @property
    def page(self) -> str:
        return as_file_name(self.id)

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


def view_of(brain: Brain, private: bool = False, without: Set[str] = frozenset()) -> PublicView:
    """The public lessons and rules, each in its public form.

    With `private`, the private ones that may be served here are in the view too. Records never are.
    """
    ids = {name for name, facts in Audience(brain).lessons.items() if facts.public or private}
    ids -= without
    forms = (public_form(brain, brain.lesson(name), ids) for name in sorted(ids))
    lessons = (_listed(form, _counts(brain, form.id)) for form in forms)
    promotion = brain.settings.promotion
    bar = PromotionThreshold(promotion.min_recurrence, promotion.min_confirmations)
    records = sum(not is_local(facts.path) for facts in brain.records.values())
    return PublicView(tuple(lessons), records, bar, private)


def included_private(brain: Brain) -> set[str]:
    """The lessons that no site of this brain shows: only their source may publish them."""
    return {name for name, facts in brain.lessons.items() if facts.included and not facts.public}


def _listed(form: Lesson, evidence: PublicEvidence) -> PublicLesson:
    text, details = split_details(form.body)
    named = {key: value for key, value in form._asdict().items() if key in PublicLesson._fields}
    return PublicLesson(
        private=not form.public, text=text, details=details, evidence=evidence, **named
    )


def _counts(brain: Brain, lesson_id: str) -> PublicEvidence:
    evidence = standing(brain, lesson_id)
    values: dict[str, Any] = evidence._asdict() | {"votes": tuple(evidence.votes.items())}
    values |= verified_json(brain, lesson_id)
    return PublicEvidence(**{key: values[key] for key in PublicEvidence._fields})
