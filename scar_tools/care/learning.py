"""The learned parts, as `status` and `upkeep` see them."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from scar_tools.brain import learned
from scar_tools.brain.writer import Writer
from scar_tools.care.proposal import Proposal
from scar_tools.care.survey import Survey
from scar_tools.gates import false_alarms
from scar_tools.progress import note
from scar_tools.training import run
from scar_tools.training.false_alarms import logged_hits

_FEWEST_FLAGGED = 3
_FLAGGED_SHARE = 0.3


def models_to_retrain(survey: Survey) -> Iterator[Proposal]:
    for name in run.due(survey.brain):
        label = run.LEARNERS[name].label.lower()
        remedy = f"run `scar train {name}`; the model decides only if it beats the rule"
        yield Proposal((), f"the {label} has new data to learn from", remedy, partial(_train, name))


def signatures_to_tighten(survey: Survey) -> Iterator[Proposal]:
    """By the false-alarm flag, so it needs no dismissal of that signature."""
    model = learned.linear(survey.brain.project, false_alarms.NAME)
    if model is None:
        return
    places = [place for place in logged_hits(survey.brain) if survey.happened_here(place.scope)]
    fired = Counter(place.lesson for place in places)
    flagged = Counter(p.lesson for p in places if false_alarms.is_likely(model, p.path, p.code))
    for lesson, _ in survey.active:
        count, total = flagged[lesson.id], fired[lesson.id]
        signed = survey.sight.lessons[lesson.id].has_signature
        if signed and count >= max(_FEWEST_FLAGGED, _FLAGGED_SHARE * total):
            reason = f"{count} of its signature's {total} hits here look like false alarms"
            remedy = f"narrow the pattern or its `paths` in {lesson.path}; `scar scan` marks them"
            yield Proposal((lesson.id,), reason, remedy)


def _train(name: str, writer: Writer) -> None:
    verdict = run.train(writer.brain, name)
    note(f"{name}: {'promoted' if verdict.promoted else 'not promoted'}: {verdict.reason}")
