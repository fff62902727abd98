"""Proposals about lessons that overlap, and merging one lesson into another."""

import re
from collections.abc import Iterator
from functools import partial

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.fields import text_of
from scar_tools.brain.formats.model import LESSON_KEYS, Lesson
from scar_tools.brain.writing.writer import Writer
from scar_tools.cores import spread
from scar_tools.curation.distill.duplicates import NEAR_COPY, claims, likeness
from scar_tools.curation.distill.plan import meta_subjects
from scar_tools.curation.reports.report_data import ReportData
from scar_tools.curation.upkeep.proposal import Proposal
from scar_tools.errors import Refusal
from scar_tools.findings import Finding, errors
from scar_tools.text.clusters import clusters

_MERGED = {name: key for name, key in LESSON_KEYS.items() if key.merged}
_NEGATION = r"(?i)\b(?:no|not|never|without|avoid|cannot|\w+n['’]t)\b"
_WORTH_COMPARING = 0.55
_BY_HAND = "if they say the same, move its text and records to {}, add its id to `aliases` there, \
and delete {}"


def obstacle(brain: Brain, keeper_id: str, copy_id: str) -> str:
    """Why a person must make this merge; empty if it is safe to make."""
    keeper, copy = brain.lesson(keeper_id), brain.lesson(copy_id)
    findings = [Finding(*p) for name in (keeper_id, copy_id) for p in brain.lessons[name].problems]
    obstacles = {
        "both are rules": copy.is_rule,
        "one is private and one public": keeper.visibility != copy.visibility,
        "only one of them is shared": keeper.shared != copy.shared,
        "a rule is changed only by a person": keeper.is_rule,
        "one of them is retired": "retired" in (keeper.status, copy.status),
        "their checks differ": copy.signature not in (None, keeper.signature),
        "they may disagree": _negations(keeper) != _negations(copy),
        "it was imported, and another import would bring it back": bool(
            copy.source or copy.imported
        ),
        "one of them does not pass `scar lint`": bool(errors(findings)),
    }
    if why := next((why for why, holds in obstacles.items() if holds), ""):
        return why
    document = frontmatter.parse(text_of(brain.tree.read(copy.path)))
    unquoted = re.sub(r"'[^'\n]*'|\"[^\"\n]*\"", "", "\n".join(document.head))
    has_own = document.fields.keys() - LESSON_KEYS.keys() or re.search(r"(?:^|\s)#", unquoted)
    return "its frontmatter has comments or keys of its own" if has_own else ""


def merge(keeper_id: str, copy_id: str, writer: Writer) -> None:
    """Add all of the copy's content to the keeper, then delete the copy's file."""
    brain = writer.brain
    if why := obstacle(brain, keeper_id, copy_id):
        raise Refusal(f"not merged: {why}")
    keeper, copy = brain.lesson(keeper_id), brain.lesson(copy_id)
    lists = {
        name: _missing_items(keeper, copy, name) for name, key in _MERGED.items() if key.is_list
    }
    gaps = {name: getattr(copy, name) for name, key in _MERGED.items() if not key.is_list}
    gaps = {key: value for key, value in gaps.items() if value and not getattr(keeper, key)}
    extra = _remainder(keeper._replace(**gaps), copy)
    body = f"{keeper.body}\n\n{extra}" if extra else None
    lists["aliases"] = [copy.id, *copy.aliases]
    extend = {key: items for key, items in lists.items() if items}
    writer.edit(keeper.path, gaps, extend=extend, body=body, absorbs=copy.path)


def _negations(lesson: Lesson) -> list[int]:
    return [len(re.findall(_NEGATION, text)) for text in (lesson.title, lesson.action)]


def _missing_items(keeper: Lesson, copy: Lesson, key: str) -> list[str]:
    known = {*getattr(keeper, key), *((keeper.id,) if key in ("related", "members") else ())}
    return [item for item in getattr(copy, key) if item not in known]


def _remainder(keeper: Lesson, copy: Lesson) -> str:
    """What the copy says in other words than the keeper, as a section for the keeper's body."""
    parts = [
        f"{key.capitalize()}: {getattr(copy, key)}"
        for key in ("title", "mechanism", "action", "category")
        if getattr(copy, key) not in ("", getattr(keeper, key))
    ]
    if copy.body not in keeper.body:
        parts.append(copy.body)
    return "\n\n".join([f"## Merged from {copy.id}", *parts]) if parts else ""


def near_duplicates(report: ReportData) -> Iterator[Proposal]:
    """A proposal to merge each near copy into the best supported lesson like it in its scope."""
    known = claims(report.brain)
    groups: dict[tuple[str, str], list[str]] = {}
    for name in sorted((e.lesson.id for e in report.own), key=partial(_keeper_order, report)):
        facts = report.audience.lessons[name]
        groups.setdefault((facts.scope, facts.kind), []).append(name)
    pairs = []
    for names in groups.values():
        for cluster in clusters([known[name].words for name in names], _WORTH_COMPARING):
            keepers: list[str] = []
            for name in (names[place] for place in cluster):
                scores = ((likeness(known[name], known[k]), k) for k in keepers)
                score, keeper = max(scores, default=(0.0, ""))
                if score >= NEAR_COPY:
                    pairs.append((keeper, name, score))
                else:
                    keepers.append(name)
    reasons = spread(lambda pair: obstacle(report.brain, *pair[:2]), pairs)
    return (_merger(report, *pair, why) for pair, why in zip(pairs, reasons, strict=True))


def meta_lessons(report: ReportData) -> Iterator[Proposal]:
    for subject in meta_subjects(report.visible):
        count, category = len(subject.members), subject.members[0].category
        reason = f"{count} lessons in the category {category} have no meta lesson"
        yield Proposal(tuple(m.id for m in subject.members), reason, "scar distill")


def _keeper_order(report: ReportData, name: str) -> tuple[object, ...]:
    """A sort key that puts first the lesson to keep."""
    facts, (lesson, evidence) = report.audience.lessons[name], report.entries[name]
    strengths = facts.is_rule, facts.public, facts.has_signature, evidence.confidence
    age = lesson.created or "9999"
    return *(-value for value in (*strengths, sum(evidence.votes.values()))), age, len(name), name


def _merger(report: ReportData, keeper: str, copy: str, score: float, why: str) -> Proposal:
    reason = f"`{copy}` is a near duplicate of `{keeper}` (similarity {score:.2f})"
    if why:
        paths = (report.audience.lessons[name].path for name in (keeper, copy))
        return Proposal((keeper, copy), f"{reason}, but {why}", _BY_HAND.format(*paths))
    remedy = f"merge it into `{keeper}`, which takes its text, records, outcomes and id"
    return Proposal((keeper, copy), reason, remedy, partial(merge, keeper, copy))
