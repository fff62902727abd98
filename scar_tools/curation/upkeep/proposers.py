"""The table of upkeep's proposers, and applying what they propose.

A change never loses text, records or outcomes, demotes a rule or publishes private text. What
would do so is left to a person.
"""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from scar_tools.brain.writing.writer import Writer
from scar_tools.curation.reports.report_data import ReportData
from scar_tools.curation.upkeep import evidence, merges, metadata
from scar_tools.curation.upkeep.proposal import Proposal
from scar_tools.errors import Refusal

# Changes are made in this order. Merges come last, since they take a lesson's file away.
PROPOSERS: dict[str, Callable[[ReportData], Iterable[Proposal]]] = {
    "demote": evidence.rules_to_demote,
    "retire": evidence.lessons_to_retire,
    "noisy-signature": evidence.noisy_signatures,
    "retrain": evidence.models_to_retrain,
    "tighten": evidence.signatures_to_tighten,
    "stale-path": metadata.stale_paths,
    "stale": metadata.stale_lessons,
    "tag": metadata.tags_used_once,
    "meta": merges.meta_lessons,
    "duplicate": merges.near_duplicates,
}


class UpkeepStep(NamedTuple):
    kind: str
    proposal: Proposal
    applied: bool = False
    error: str = ""  # why it could not be applied


def propose(report: ReportData, kinds: Collection[str] = ()) -> list[UpkeepStep]:
    return [
        UpkeepStep(kind, proposal)
        for kind, proposer in PROPOSERS.items()
        if kind in kinds or not kinds
        for proposal in proposer(report)
    ]


def apply(report: ReportData, steps: Iterable[UpkeepStep]) -> list[UpkeepStep]:
    """Make each automatic change, and return the steps. A refusal does not stop the others."""
    writer, done = Writer(report.brain), []
    for step in steps:
        try:
            if step.proposal.change:
                step.proposal.change(writer)
                step = step._replace(applied=True)
        except Refusal as error:
            step = step._replace(error=report.visible.leaks.mask(str(error)))
        done.append(step)
    return done
