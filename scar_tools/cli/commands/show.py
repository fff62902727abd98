"""Show a lesson or rule, the evidence behind its confidence, and what would raise it.

It also shows a record. Unless the output is a terminal, its private terms are masked.
"""

import argparse
from collections import Counter
from collections.abc import Iterator

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience, only_one
from scar_tools.brain.claims import EarlierVotes, earlier_votes, promotion_shortfalls, standing
from scar_tools.brain.evidence.score import Basis, Evidence, ceiling_steps, shortfalls, ways_up
from scar_tools.brain.evidence.votes import Outcome
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.settings.load import Settings
from scar_tools.brain.verification import verified_json
from scar_tools.cli.lesson_output import evidence_json
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, paint
from scar_tools.cli.record_output import record_result
from scar_tools.recall.stale import stale_files
from scar_tools.text.ids import path_id, with_prefix
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar show utc-day-rollover
scar show utc-day-rollover --json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a lesson, rule or record; a prefix will do")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    visible = VisibleRecords(audience)
    if _names_record(visible, args.id):
        return record_result(visible, visible.record(args.id))
    brain, lesson = audience.brain, audience.lesson(args.id)
    basis, evidence = brain.history.basis(audience.lessons[lesson.id]), standing(brain, lesson.id)
    verified, stale = verified_json(brain, lesson.id), stale_files(brain, lesson)
    earlier, missing = earlier_votes(brain, lesson.id), shortfalls(basis, brain.settings.promotion)
    if earlier and not lesson.is_rule:
        missing = promotion_shortfalls(brain, lesson.id)
    keys = ["title", "path", "visibility", "kind", "status", "mechanism", "action", "triggers"]
    fields = {key: getattr(lesson, key) for key in [*keys, "summary", "topic"]}
    more = {
        "rule": lesson.is_rule,
        **verified,
        "stale": stale,
        "votes_before_change": _tallied(earlier.votes if earlier else []),
        "votes_with_change": _tallied(earlier.alongside if earlier else []),
    }

    def text() -> Iterator[str]:
        yield paint(printable(lesson.title or lesson.id), "bold")
        yield paint(printable(f"{lesson.path} ({', '.join(_marks(lesson, evidence))})"), "dim")
        # An agent may be reading, and a record's id is made from its title.
        names = brain.cited(audience.lessons[lesson.id])
        cited = [visible.handle(visible.record(n)) for n in names if n in visible.records]
        claim = [*_claim(lesson._replace(records=tuple(cited)), evidence, **verified)]
        claim.append(("Stale", "\n".join(f"{name} is gone" for name in stale)))
        changed = _change(visible, earlier) if earlier else ""
        earned = [*_evidence_rows(lesson, basis, evidence, brain.settings, changed)]
        earned.append(_source(audience, lesson) or ("Promotion", _promotion(lesson, missing)))
        for rows in (claim, earned):
            yield ""
            for label, value in rows:
                if value:
                    yield f"{label:<12}" + printable(value).replace("\n", "\n" + " " * 12)
        if lesson.body:
            yield f"\n{printable(lesson.body)}"

    return Output(evidence_json(lesson.id, evidence) | fields | more, text())


def _names_record(visible: VisibleRecords, reference: str) -> bool:
    """A whole id comes before a prefix, and a lesson's before a record's."""
    if visible.audience.resolve(reference):
        return False
    if visible.find_record(reference):
        return True
    records = visible.starting_with(reference)
    only_one(reference, with_prefix(reference, visible.audience.lessons) + records)
    return bool(records)


def _change(visible: VisibleRecords, earlier: EarlierVotes) -> str:
    groups = (earlier.votes, "came before"), (earlier.alongside, "may have come before")
    votes = " and ".join(f"{_counts(_tallied(votes))} {verb}" for votes, verb in groups if votes)
    if not earlier.before:
        return f"{votes} the claim was changed"
    when = f"on {earlier.changed}" if earlier.changed else "in the working copy"
    said = f"{votes} the claim was changed {when}"
    if visible.audience.restricted:  # no leak check has read the earlier words
        return said
    return f"{said}. It said:\n{earlier.before.title}\n{earlier.before.action}".strip()


def _tallied(votes: list[Outcome]) -> dict[str, int]:
    return dict(Counter(vote.outcome for vote in votes))


def _counts(votes: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in votes.items() if count)


def _marks(lesson: Lesson, evidence: Evidence) -> list[str]:
    kind = {"meta": "meta lesson"}.get(lesson.kind, lesson.kind)
    if lesson.is_rule:
        kind = "provisional rule" if evidence.provisional else "rule"
    marks = [f"{lesson.visibility} {kind}", lesson.origin]
    return marks if lesson.status == "active" else [*marks, "retired"]


def _claim(
    lesson: Lesson, evidence: Evidence, verified: bool, fix_verified: bool
) -> Iterator[tuple[str, str]]:
    yield "Action", lesson.action
    yield "About", "" if lesson.action else lesson.summary
    yield "Mechanism", lesson.mechanism
    yield "Triggers", "\n".join(lesson.triggers)
    if signature := lesson.signature:
        proof = "proven" if evidence.proven else "unproven"
        proof += ", verified against a real fix" if verified else ""
        proof += ", as is its rewrite" if fix_verified else ""
        yield "Check", f"{signature.shown}  ({signature.kind}, {proof})"
        yield (
            "Rewrite",
            "(deletes the match)" if signature.template == "" else signature.template or "",
        )
    yield "Records", "\n".join(lesson.records)
    yield "Members", "\n".join(lesson.members)
    yield "Override", lesson.override


def _evidence_rows(
    lesson: Lesson, basis: Basis, evidence: Evidence, settings: Settings, changed: str
) -> Iterator[tuple[str, str]]:
    lowered = evidence.confidence < evidence.ceiling
    why = ", lowered by votes that it was not needed (`healed`, `irrelevant`)" if lowered else ""
    yield "Confidence", f"{evidence.confidence / 100} ({evidence.label}){why}"
    steps = ceiling_steps(basis, settings.evidence)
    yield "Ceiling", "\n".join(f"{value / 100} {reason}" for reason, value in steps)
    higher = ways_up(basis, settings.evidence)
    yield "To raise it", "\n".join(f"{value / 100} with {step}" for step, value in higher)
    yield "Recurrence", f"{plural(evidence.recurrence, 'independent record')} ({evidence.tier})"
    yield "Outcomes", _counts(evidence.votes)
    yield "Changed", changed
    if lesson.kind == "strength" and evidence.help_share is not None:
        yield "Helped", f"{evidence.help_share:.0%} of the times that it was rated"
    yield "Weight", str(evidence.weight / 100)


def _source(audience: Audience, lesson: Lesson) -> tuple[str, str] | None:
    """Where an included lesson is from. Only the brain's own repository is told the address."""
    if not lesson.included:
        return None
    include = audience.settings.includes[lesson.included]
    if audience.restricted:
        return "Included", f"from `{lesson.included}`"
    reasons = (include.skip.get(path_id(name)) for name in (lesson.id, *lesson.aliases))
    skipped = "".join(f"\nskipped here: {reason}" for reason in reasons if reason)
    return "Included", f"from {include.source} at {include.commit[:10]}{skipped}"


def _promotion(lesson: Lesson, missing: list[str]) -> str:
    ready = "eligible" if lesson.is_rule else f"eligible; run `scar promote {lesson.id}`"
    return f"not eligible: {', '.join(missing)}" if missing else ready
