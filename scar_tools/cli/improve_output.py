"""What `scar distill --improve` prints."""

import argparse

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.cli.lesson_output import print_verdict, verdict_json
from scar_tools.cli.output import print_json
from scar_tools.curation.distill.gate import ACCEPTED
from scar_tools.curation.distill.improve import answer_all
from scar_tools.curation.distill.model_command import ModelCommand
from scar_tools.curation.distill.weak_lessons import (
    Backlog,
    backlog,
    handle,
    improvement_brief,
    named,
)
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

_PRINTED = 10


def run_improve(
    visible: VisibleRecords, model: ModelCommand | None, args: argparse.Namespace
) -> int:
    if args.records:
        weak, answered = Backlog(named(visible, args.records), 0)
    else:
        weak, answered = backlog(visible, retry=args.retry)
    chosen = weak[: args.limit or (None if model or args.records else _PRINTED)]
    briefs = [
        {
            "id": handle(visible, one.lesson.id),
            "lacks": one.lacks,
            "text": improvement_brief(visible, one),
        }
        for one in (chosen if args.json or not model else ())
    ]
    verdicts = []
    for verdict in answer_all(visible, model, chosen) if model else ():
        verdicts.append(verdict)
        if not args.json:
            print_verdict(visible.brain, verdict, improved=True)
    left = len(weak) - len(chosen)
    if args.json:
        drafts = {"drafts": [verdict_json(visible.brain, one) for one in verdicts]} if model else {}
        print_json({"briefs": briefs, "left_out": left, "answered": answered} | drafts)
    else:
        parts = [f"# Brief {n} of {len(briefs)}\n\n{b['text']}" for n, b in enumerate(briefs, 1)]
        parts += ["Then, for each: scar distill --improve --submit FILE"] if briefs else []
        parts += [f"{plural(left, 'more lesson')} could be improved; see --limit."] if left else []
        if answered:
            parts.append(f"--retry asks again about {plural(answered, 'lesson')} answered before.")
        if parts or not verdicts:
            print(printable("\n\n".join(map(str.strip, parts))) or "No lesson needs improving.")
    return int(any(verdict.result != ACCEPTED for verdict in verdicts))
