"""Proposals that follow from outcomes: demoting, retiring and retraining."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from scar_tools.brain import learned, logs
from scar_tools.brain.evidence.levels import INJECTED_FROM
from scar_tools.brain.evidence.score import Evidence, shortfalls
from scar_tools.brain.settings.tables import hundredths
from scar_tools.brain.writing.writer import Writer
from scar_tools.checks.scan import false_alarms
from scar_tools.checks.scan.scanner import LOG as HITS
from scar_tools.curation.reports.report_data import ReportData
from scar_tools.curation.training import trainer
from scar_tools.curation.training.false_alarms import logged_hits
from scar_tools.curation.upkeep.proposal import Proposal
from scar_tools.progress import note

_FEWEST_DISMISSALS = 3
_NOISY_SHARE = 0.3
_FEWEST_FLAGGED = 3
_FLAGGED_SHARE = 0.3


def rules_to_demote(report: ReportData) -> Iterator[Proposal]:
    brain = report.brain
    for lesson, evidence in report.own:
        if not lesson.is_rule:
            continue
        reason = _reason_to_drop(evidence)
        if not (reason or evidence.eligible or evidence.provisional):
            basis = brain.history.basis(brain.lessons[lesson.id])
            reason = f"is not eligible: {', '.join(shortfalls(basis, brain.settings.promotion))}"
        if reason:
            yield Proposal((lesson.id,), reason, f"scar demote {lesson.id}")


def lessons_to_retire(report: ReportData) -> Iterator[Proposal]:
    """Only people's votes retire a lesson. A low weight, which agents can cause, is reported."""
    lowest = hundredths(report.brain.settings.evidence.min_weight)
    for lesson, evidence in report.own:
        if lesson.is_rule:
            continue
        if reason := _reason_to_drop(evidence):
            remedy = "set `status: retired`; the file and its outcomes stay"
            yield Proposal((lesson.id,), reason, remedy, partial(_retire, lesson.path))
        elif evidence.weight <= lowest < 100:
            votes = f"{evidence.votes['harm']} harm, {evidence.votes['noise']} noise"
            remedy = f"reword it, or retire it: scar learn {lesson.id} irrelevant"
            yield Proposal((lesson.id,), f"has fallen to the lowest weight ({votes})", remedy)


def noisy_signatures(report: ReportData) -> Iterator[Proposal]:
    """Signatures that are often dismissed. Dismissals are the team's, hits only this machine's."""
    suspects = [
        entry
        for entry in report.own
        if entry.evidence.votes["dismiss"] >= _FEWEST_DISMISSALS
        and report.audience.lessons[entry.lesson.id].has_signature
    ]
    hits = _hits(report) if suspects else Counter()
    for lesson, evidence in suspects:
        dismissed, fired = evidence.votes["dismiss"], hits[lesson.id]
        if dismissed >= _NOISY_SHARE * fired:
            seen = f", against {fired} hits on this machine" if fired else ""
            reason = f"its check was dismissed as a false alarm {dismissed} times{seen}"
            remedy = f"narrow the pattern in {lesson.path}, and add a false alarm to `passes_on`"
            yield Proposal((lesson.id,), reason, remedy)


def _reason_to_drop(evidence: Evidence) -> str:
    """Why people's votes call for retiring or demoting it; empty if they do not."""
    confirmed, refuted = evidence.confirmations, evidence.disconfirmations
    if evidence.confidence < min(INJECTED_FROM, evidence.ceiling):
        return f"was voted unneeded or irrelevant: its confidence is {evidence.confidence / 100}"
    if refuted >= 2 and refuted > confirmed:
        return f"was refuted in {refuted} of {confirmed + refuted} votes on its truth"
    return ""


def _retire(path: str, writer: Writer) -> None:
    writer.edit(path, {"status": "retired"})


def _hits(report: ReportData) -> Counter[str | None]:
    """The count of logged hits, by lesson. A line that several scans found counts once."""
    places = {
        tuple(str(event.get(key)) for key in ("lesson", "path", "text"))
        for event in logs.read(report.brain.project, HITS)
        if report.audience.event(str(event.get("scope") or ""))
    }
    return Counter(report.brain.resolve(lesson) for lesson, _, _ in places)


def models_to_retrain(report: ReportData) -> Iterator[Proposal]:
    for name in trainer.due(report.brain):
        label = trainer.LEARNERS[name].label.lower()
        remedy = f"run `scar train {name}`; the model is used only if it beats the heuristic"
        yield Proposal((), f"the {label} has new data to learn from", remedy, partial(_train, name))


def signatures_to_tighten(report: ReportData) -> Iterator[Proposal]:
    """Signatures with many hits that the trained model marks as likely false alarms."""
    model = learned.linear(report.brain.project, false_alarms.NAME)
    if model is None:
        return
    places = [place for place in logged_hits(report.brain) if report.audience.event(place.scope)]
    fired = Counter(place.lesson for place in places)
    flagged = Counter(p.lesson for p in places if false_alarms.is_likely(model, p.path, p.code))
    for lesson, _ in report.own:
        count, total = flagged[lesson.id], fired[lesson.id]
        signed = report.audience.lessons[lesson.id].has_signature
        if signed and count >= max(_FEWEST_FLAGGED, _FLAGGED_SHARE * total):
            reason = f"{count} of its check's {total} hits here look like false alarms"
            remedy = f"narrow the pattern or its `paths` in {lesson.path}; `scar scan` marks them"
            yield Proposal((lesson.id,), reason, remedy)


def _train(name: str, writer: Writer) -> None:
    verdict = trainer.train(writer.brain, name)
    note(f"{name}: {'promoted' if verdict.promoted else 'not promoted'}: {verdict.reason}")
