"""Proposals about lessons and rules whose outcomes have turned against them."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from scar_tools.brain import logs
from scar_tools.brain.writer import Writer
from scar_tools.care.proposal import Proposal
from scar_tools.care.survey import Survey
from scar_tools.evidence.policy import hundredths
from scar_tools.evidence.score import INJECTED_FROM, Evidence, shortfalls
from scar_tools.gates.scan import LOG as HITS

_FEWEST_DISMISSALS = 3
_NOISY_SHARE = 0.3


def rules_to_demote(survey: Survey) -> Iterator[Proposal]:
    brain = survey.brain
    for lesson, evidence in survey.active:
        if not lesson.is_rule:
            continue
        reason = _verdict_of_people(evidence)
        if not (reason or evidence.eligible or evidence.provisional):
            basis = brain.standing.basis(brain.lessons[lesson.id])
            reason = f"is not eligible: {', '.join(shortfalls(basis, brain.settings.promotion))}"
        if reason:
            yield Proposal((lesson.id,), reason, f"scar demote {lesson.id}")


def lessons_to_retire(survey: Survey) -> Iterator[Proposal]:
    """Agents' votes can sink a weight, so a low weight alone is only brought to a person."""
    lowest = hundredths(survey.brain.settings.evidence.min_weight)
    for lesson, evidence in survey.active:
        if lesson.is_rule:
            continue
        if reason := _verdict_of_people(evidence):
            remedy = "set `status: retired`; the file and its outcomes stay"
            yield Proposal((lesson.id,), reason, remedy, partial(_retire, lesson.path))
        elif evidence.weight <= lowest < 100:
            votes = f"{evidence.votes['harm']} harm, {evidence.votes['noise']} noise"
            remedy = f"reword it, or retire it: scar learn {lesson.id} irrelevant"
            yield Proposal((lesson.id,), f"has sunk to the lowest weight ({votes})", remedy)


def noisy_signatures(survey: Survey) -> Iterator[Proposal]:
    """Dismissals come from everyone, and hits from this machine's log, which may have fewer."""
    suspects = [
        entry
        for entry in survey.active
        if entry.evidence.votes["dismiss"] >= _FEWEST_DISMISSALS
        and survey.sight.lessons[entry.lesson.id].has_signature
    ]
    hits = _hits(survey) if suspects else Counter()
    for lesson, evidence in suspects:
        dismissed, fired = evidence.votes["dismiss"], hits[lesson.id]
        if dismissed >= _NOISY_SHARE * fired:
            seen = f", against {fired} hits on this machine" if fired else ""
            reason = f"its signature was dismissed as a false alarm {dismissed} times{seen}"
            remedy = f"narrow the pattern in {lesson.path}, and add a false alarm to `passes_on`"
            yield Proposal((lesson.id,), reason, remedy)


def _verdict_of_people(evidence: Evidence) -> str:
    """Why it should go, on the word of people alone; empty if they have not said so."""
    confirmed, refuted = evidence.confirmations, evidence.disconfirmations
    if evidence.confidence < min(INJECTED_FROM, evidence.ceiling):
        return f"has healed or no longer applies: its confidence is {evidence.confidence / 100}"
    if refuted >= 2 and refuted > confirmed:
        return f"was refuted in {refuted} of {confirmed + refuted} checks"
    return ""


def _retire(path: str, writer: Writer) -> None:
    writer.edit(path, {"status": "retired"})


def _hits(survey: Survey) -> Counter[str | None]:
    """By lesson. A line that every scan finds again is one hit."""
    places = {
        tuple(str(event.get(key)) for key in ("lesson", "path", "text"))
        for event in logs.read(survey.brain.project, HITS)
        if survey.happened_here(str(event.get("scope") or ""))
    }
    return Counter(survey.brain.resolve(lesson) for lesson, _, _ in places)
