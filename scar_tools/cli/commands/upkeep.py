"""Propose repairs to the brain. Nothing changes without --apply.

--apply merges near duplicates and spellings of a tag, and retires lessons that people voted out.
It also retrains the cheap models. It loses no text, record or outcome. All else is left to you,
with the step to take.
"""

import argparse
from typing import Any

from scar_tools.cli.lesson_output import open_report_data
from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output, paint
from scar_tools.curation.upkeep.proposers import PROPOSERS, UpkeepStep, apply, propose
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar upkeep
scar upkeep --only duplicate --apply
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="make the changes that are safe")
    parser.add_argument(
        "--only",
        action="append",
        choices=PROPOSERS,
        metavar="KIND",
        help=f"only this kind of proposal; repeatable: {', '.join(PROPOSERS)}",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    report = open_report_data(args)
    steps = propose(report, args.only or ())
    if args.apply:
        steps = apply(report, steps)
    return Output(
        {"proposals": list(map(_as_json, steps))},
        [*map(_in_words, steps), _closing(steps, args.apply)],
        int(any(step.error for step in steps)),
    )


def _as_json(step: UpkeepStep) -> dict[str, Any]:
    lessons, reason, remedy, change = step.proposal
    fields = {"kind": step.kind, "lessons": lessons, "reason": reason, "remedy": remedy}
    return fields | {"automatic": bool(change), "applied": step.applied, "error": step.error}


def _in_words(step: UpkeepStep) -> str:
    lessons, reason, remedy, change = step.proposal
    subject = f"{lessons[0]}: " if len(lessons) == 1 else ""
    who = "done" if step.applied else "--apply will" if change else "for you"
    then = f"not done: {step.error}" if step.error else f"{who}: {remedy}"
    return f"{paint(step.kind, 'bold')}  {printable(subject + reason)}\n  {printable(then)}"


def _closing(steps: list[UpkeepStep], applied: bool) -> str:
    if not steps:
        return "Nothing to propose."
    if applied:
        return (
            f"\nApplied {sum(step.applied for step in steps)} of {plural(len(steps), 'proposal')}."
        )
    automatic = sum(bool(step.proposal.change) for step in steps)
    return f"\n{plural(len(steps), 'proposal')}; --apply would make {automatic}. Nothing changed."
