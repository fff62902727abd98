"""Train the small models. One is used only if it beats the built-in heuristic on held-out data.

With too little data it says how much it needs, and changes nothing. The encoder takes minutes,
and needs the `train` extra. `scar status` shows which are in use.
"""

import argparse

from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output, emit, paint
from scar_tools.curation.training.trainer import LEARNERS, SEED, TrainingResult, revert, train
from scar_tools.errors import ScarError

EXAMPLE = """
scar train
scar train noise
scar train --revert noise
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        choices=LEARNERS,
        metavar="NAME",
        help=f"only this model: {', '.join(LEARNERS)}",
    )
    parser.add_argument(
        "--revert",
        choices=LEARNERS,
        metavar="NAME",
        help="drop this model, and go back to the built-in heuristic",
    )
    parser.add_argument(
        "--seed", type=_seed, default=SEED, metavar="N", help=f"seeds the run (default: {SEED})"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    if args.name and args.revert:
        raise ScarError("either train a model or revert one, not both at once")
    brain = open_audience(args).brain
    chosen = args.revert or args.name
    verdicts, rows = [], []
    for name in [chosen] if chosen else LEARNERS:
        verdict = revert(brain, name) if args.revert else train(brain, name, args.seed)
        in_force = LEARNERS[name].in_force(brain.project)
        verdicts.append(verdict)
        rows.append(verdict.as_json() | {"decides": "model" if in_force else "rule"})
        emit(args, Output(text=_in_words(verdict, in_force)))
    return Output(
        {"models": rows}, code=ScarError.exit_code if chosen and verdicts[0].blocked else 0
    )


def _in_words(verdict: TrainingResult, in_force: bool) -> str:
    if verdict.promoted:
        state = paint("promoted", "green")
    elif in_force:
        state = "not trained; the earlier model is still used"
    else:
        state = f"the built-in heuristic is used ({LEARNERS[verdict.name].rule})"
    reason = f"{verdict.reason[0].upper()}{verdict.reason[1:]}."
    return f"{paint(verdict.name, 'bold')}: {state}\n  {reason}"


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number of 0 or more, not {text!r}")
    return int(text)
