"""Adding another brain's evidence to this one's lessons, so that each claim has one lesson."""

from scar_tools.brain.access.denylists import readable_terms
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.claims import claim_changed, claim_hash
from scar_tools.brain.evidence.votes import Outcome
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.formats.paths import is_local
from scar_tools.brain.writing.denylist import add_term
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.importers.plan import EarlierImport, ImportItem
from scar_tools.capture.importers.report import AddedEvidence, ImportReport, Remark
from scar_tools.capture.importers.scar_brain import OtherBrain
from scar_tools.capture.importers.store import edit_import
from scar_tools.errors import Refusal
from scar_tools.text.ids import scope_name, slug
from scar_tools.text.similarity import similarity, vocabulary
from scar_tools.text.wording import plural

_SAME_CLAIM = 0.5  # the similarity that two lessons need, if they share only their id


def add_terms(brain: Brain, other: OtherBrain, report: ImportReport, *, dry_run: bool) -> None:
    """A name that was private there must not become public here."""
    known = {term.text.casefold() for term in readable_terms(brain)}
    new = [term for term in other.terms() if term.text.casefold() not in known]
    for term in () if dry_run else new:
        text = f"re:{term.text}" if term.regex else term.text
        add_term(brain, text, scope_name(term.scope), exact_case=term.exact_case)
    if new:
        said = f"the denylist {'would gain' if dry_run else 'gains'} {plural(len(new), 'term')}"
        report.warnings.append(Remark("", "denylist.txt", f"{said} that the import holds"))


def match_lessons(
    brain: Brain, items: list[ImportItem], other: OtherBrain, report: ImportReport
) -> None:
    """Tie each lesson to its records, and to a lesson here that has its claim or its check."""
    by_path = {item.source: item for item in items}
    ours: dict[str, list[Lesson]] = {}
    for name, facts in Audience(brain).lessons.items():
        for mark in () if facts.included else _marks(brain.lesson(name)):
            ours.setdefault(mark, []).append(brain.lesson(name))
    for item in items:
        item.records = [by_path[path] for path in other.records_of(item.source)]
        if item.earlier or not isinstance(lesson := item.model, Lesson):
            continue
        alike = (one for mark in _marks(lesson) for one in ours.get(mark, ()))
        fit = (one for one in alike if one.scope in ("", item.scope) and _is_same(one, lesson))
        if same := next(fit, None):
            item.id, item.earlier = same.id, EarlierImport(same.path, item.stamp, True, item.scope)
            if lesson.signature and _check(lesson) != _check(same):
                said = "a lesson here has its claim, and keeps its own check, if any"
                report.warnings.append(Remark(item.id, item.source, said))


def _marks(lesson: Lesson) -> list[str]:
    return [mark for mark in (_check(lesson), slug(lesson.title), lesson.id) if mark]


def _check(lesson: Lesson) -> str:
    """What the check looks for, wherever it looks."""
    check = lesson.signature
    return f"{check.kind} {check.language} {check.shown}" if check else ""


def _is_same(one: Lesson, other: Lesson) -> bool:
    if one.signature and other.signature:
        if _check(one) == _check(other):
            return True
        if len({one.signature.language, other.signature.language} - {""}) > 1:
            return False
    words = (vocabulary(f"{each.title} {each.action}") for each in (one, other))
    return slug(one.title) == slug(other.title) or similarity(*words) >= _SAME_CLAIM


def add_evidence(
    writer: Writer, items: list[ImportItem], other: OtherBrain, report: ImportReport
) -> None:
    """Give each lesson the records and votes that it lacks. A dry run only counts them."""
    brain, failed = writer.brain, {row.source for row in report.skipped}
    # All is read first, since each new vote makes the brain read its files again.
    present = {item.id for item in items if item.layer == "lesson"} & brain.lessons.keys()
    cast = {n: set(map(_identity, brain.history.outcomes(brain.lessons[n]))) for n in present}
    ours = {name: brain.lesson(name) for name in present}
    for item in items:
        here = ours.get(item.id)
        if not isinstance(item.model, Lesson) or (item.source in failed and not item.earlier):
            continue
        cited = [one.id for one in item.records if one.earlier or one.source not in failed]
        records = [name for name in cited if here and name not in here.records]
        known = cast.setdefault(item.id, set())
        votes = [vote for vote in other.votes_on(item.source) if _identity(vote) not in known]
        known.update(map(_identity, votes))
        try:
            if here and not writer.dry_run:
                _write(writer, here, item.model, records, votes)
                ours[item.id] = here._replace(records=(*here.records, *records))
        except Refusal as refusal:
            report.warnings.append(Remark(item.id, item.source, f"its evidence: {refusal}"))
        else:
            added = AddedEvidence(item.id, item.source, len(records), len(votes))
            report.evidence += [added] if records or votes else []


def _identity(vote: Outcome) -> tuple[str, ...]:
    return vote.at, vote.outcome, vote.author, vote.via


def _write(
    writer: Writer, here: Lesson, theirs: Lesson, records: list[str], votes: list[Outcome]
) -> None:
    if records:
        edit_import(writer, here.path, {"records": [*here.records, *records]})
    if votes and is_local(here.path):
        raise Refusal("a vote would commit the id of a draft", "publish it, and import again")
    is_public = writer.brain.settings.public_repository
    for vote in votes:
        if vote.outcome == "confirm" and not vote.claim and claim_changed(theirs, here):
            vote = vote._replace(claim=claim_hash(theirs))
        writer.add_outcome(here.id, vote._replace(note="") if is_public else vote)
