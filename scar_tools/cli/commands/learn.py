"""Record how a lesson turned out. Each person has one vote a day on each question.

help        it changed the work for the better
noise       it did not bear on the task
harm        it misled
healed      it fired, and the task went well without needing it
dismiss     a hit of its check was a false alarm
confirm     you checked it and found it true
refute      you checked it and found it false
irrelevant  it no longer applies
"""

import argparse

from scar_tools.brain.evidence.levels import LOWEST
from scar_tools.brain.evidence.votes import OUTCOMES
from scar_tools.brain.writing.outcomes import learn
from scar_tools.cli.lesson_output import evidence_json, evidence_line
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.errors import ScarError
from scar_tools.text.ids import suggestion

EXAMPLE = """
scar learn utc-day-rollover help --task "hide the button after the last day"
scar learn utc-day-rollover confirm --note "Reproduced with TZ=America/Denver"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a lesson's or rule's id")
    parser.add_argument("outcome", metavar="OUTCOME", type=str.lower, help="one of the above")
    parser.add_argument("--note", default="", help="a line for reviewers; it is committed")
    parser.add_argument("--task", default="", help="what you were doing; it stays on this machine")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    if args.outcome not in OUTCOMES:
        hint = suggestion(args.outcome, OUTCOMES)
        raise ScarError(f"OUTCOME is one of {', '.join(OUTCOMES)}", hint=hint)
    brain = open_audience(args).brain
    name, path, before, after = learn(brain, args.id, args.outcome, "cli", args.note, args.task)
    lines = [f"{name}: {args.outcome} recorded; {evidence_line(after)}"]
    if sum(after.votes.values()) == sum(before.votes.values()):
        lines.append("It replaces your earlier vote of today.")
    elif (
        args.outcome in ("healed", "irrelevant") and after.confidence == before.confidence > LOWEST
    ):
        lines.append(
            "Confidence falls only from the day after the newest record, `help` or `confirm`."
        )
    if after.eligible and not before.eligible:
        step = "it is no longer provisional" if before.provisional else f"scar promote {name}"
        lines.append(f"It is now eligible for promotion: {step}")
    return Output(evidence_json(name, after) | {"outcome": args.outcome, "path": path}, lines)
