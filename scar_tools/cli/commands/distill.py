"""Turn records into lessons.

By itself it prints a brief for each cluster of records that no lesson cites, and changes nothing.
Answer a brief with --submit, or let a model answer them all with --with. Every draft goes through
one gate, and becomes a private lesson. --improve does the same for lessons that lack a usable
action, short triggers or a check.
"""

import argparse
from collections.abc import Iterable, Iterator
from typing import Any

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.cli.lesson_output import evidence_json, evidence_line, verdict_json, verdict_text
from scar_tools.cli.model_options import add_model, chosen_model
from scar_tools.cli.options import add_json, open_audience, read_input
from scar_tools.cli.output import Output, emit
from scar_tools.cli.preview_output import add_yes, approver
from scar_tools.curation.distill.answers import answer_briefs
from scar_tools.curation.distill.briefs import Brief, basis, lesson_form, write_brief
from scar_tools.curation.distill.gate import ACCEPTED, DraftVerdict, submit
from scar_tools.curation.distill.improvement import Improvement, improved_by
from scar_tools.curation.distill.model_command import ModelCommand
from scar_tools.curation.distill.new_lesson import NewLesson
from scar_tools.curation.distill.plan import ALIKE, Plan, cite, make_plan
from scar_tools.curation.distill.subjects import Subject, named_subject
from scar_tools.curation.distill.weak_lessons import (
    Backlog,
    backlog,
    improvement_brief,
    named,
)
from scar_tools.errors import ScarError
from scar_tools.progress import progress, warn
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar distill
scar distill --submit draft.md
scar distill --with "claude -p" --limit 5
scar distill --improve --with "claude -p"
scar distill --cite utc-day-rollover 2026-03-02-report-a-day-late
"""
_BRIEFS_PRINTED = 10
_LARGEST_DRAFT = 1024 * 1024


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "records",
        nargs="*",
        metavar="RECORD",
        help="take just these records, as one cluster; with --improve, these lessons",
    )
    add("--submit", metavar="FILE", help="pass a draft through the gate; - is stdin")
    add_model(parser, "pipe each brief to this shell command, and submit its reply")
    add("--cite", metavar="LESSON", help="add the RECORDs to a lesson that covers them")
    add(
        "--improve",
        action="store_true",
        help="ask for better actions, triggers and checks, for the weakest lessons",
    )
    add("--limit", type=int, metavar="N", help="only the first N briefs; the largest come first")
    add("--retry", action="store_true", help="include clusters whose draft was turned away")
    add(
        "--threshold",
        type=float,
        default=ALIKE,
        help=f"the similarity from which texts are alike, up to 1 (default: {ALIKE})",
    )
    add_yes(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    _check_flags(args)
    visible, model = VisibleRecords(open_audience(args)), chosen_model(args)
    if args.submit is not None:
        return _submit(visible, args)
    if args.improve:
        return _improve(visible, model, args)
    if args.cite is not None:
        return _cite(visible, args)
    if args.records:
        plan = Plan([named_subject(visible, args.records)], [], [], [])
    else:
        plan = make_plan(visible, args.threshold, retry=args.retry)
    for problem in visible.unreadable():
        warn(printable(problem))
    briefs = [write_brief(visible, s) for s in progress(plan.subjects[: args.limit], "briefs")]
    # Both are made before a model's drafts change the brain, which the briefs describe.
    report = _plan_json(visible, plan, briefs) if args.json else {}
    parts = [] if args.json or model else list(_briefs(visible, briefs))
    return _answered(
        args,
        visible,
        answer_briefs(visible, model, briefs) if model else None,
        report,
        [*parts, *_notes(visible, plan, len(briefs))],
    )


def _improve(
    visible: VisibleRecords, model: ModelCommand | None, args: argparse.Namespace
) -> Output:
    if args.records:
        weak, answered = Backlog(named(visible, args.records), 0)
    else:
        weak, answered = backlog(visible, retry=args.retry)
    chosen = weak[: args.limit or (None if model or args.records else _BRIEFS_PRINTED)]
    briefs = [improvement_brief(visible, one) for one in chosen]
    rows = [
        {"id": brief.names[0], "lacks": one.lacks, "text": brief.text}
        for one, brief in zip(chosen, briefs, strict=True)
    ]
    shown = [] if model else briefs
    left = len(weak) - len(chosen)
    parts = [f"# Brief {n} of {len(shown)}\n\n{b.text}" for n, b in enumerate(shown, 1)]
    parts += ["Then, for each: scar distill --improve --submit FILE"] if shown else []
    parts += [f"{plural(left, 'more lesson')} could be improved; see --limit."] if left else []
    if answered:
        parts.append(f"--retry asks again about {plural(answered, 'lesson')} answered before.")
    report = {"briefs": rows, "left_out": left, "answered": answered}
    answers = (
        answer_briefs(visible, model, briefs, approver(visible.brain, args)) if model else None
    )
    return _answered(args, visible, answers, report, [part.strip() for part in parts])


def _answered(
    args: argparse.Namespace,
    visible: VisibleRecords,
    answers: Iterable[DraftVerdict] | None,
    report: dict[str, Any],
    parts: list[str],
) -> Output:
    """Show each of a model's drafts as it is judged, and add them to the report."""
    brain, verdicts = visible.brain, []
    for verdict in answers or ():
        verdicts.append(verdict)
        emit(args, Output(text=verdict_text(brain, verdict, improved=args.improve)))

    def data() -> dict[str, Any]:
        drafts = [verdict_json(brain, verdict) for verdict in verdicts]
        return report if answers is None else report | {"drafts": drafts}

    nothing = "Nothing to distil: no record waits for a lesson."
    nothing = "" if verdicts else "No lesson needs improving." if args.improve else nothing
    refused = any(verdict.result != ACCEPTED for verdict in verdicts)
    return Output(data, printable("\n\n".join(parts)) or nothing, int(refused))


def _check_flags(args: argparse.Namespace) -> None:
    if sum(value is not None for value in (args.submit, args.command, args.cite)) > 1:
        raise ScarError("give only one of --submit, --with and --cite")
    if args.improve and args.cite is not None:
        raise ScarError("give only one of --improve and --cite")
    if args.improve and args.submit is not None and len(args.records) > 1:
        raise ScarError("--submit takes the reply for one lesson")
    if args.submit is not None and args.records and not args.improve:
        raise ScarError("--submit takes one file, which lists its own `records`")
    if args.cite is not None and not args.records:
        raise ScarError("--cite needs the records too: scar distill --cite LESSON RECORD...")
    if args.limit is not None and args.limit < 1:
        raise ScarError("--limit must be 1 or more")
    if not 0 < args.threshold <= 1:
        raise ScarError("--threshold must be above 0, and at most 1")


def _submit(visible: VisibleRecords, args: argparse.Namespace) -> Output:
    text = read_input(args.submit, _LARGEST_DRAFT)
    if not text.strip():
        raise ScarError("the draft is empty", "`scar distill` prints the form to fill in")
    lesson = "".join(args.records) or improved_by(text)
    if args.improve and not lesson:
        raise ScarError("the reply names no lesson", "add `improves: ID`, or give the id")
    brain = visible.brain
    target = Improvement(brain, lesson, approver(brain, args)) if lesson else NewLesson(brain)
    verdict = submit(text, target)
    return Output(
        lambda: verdict_json(visible.brain, verdict),
        verdict_text(visible.brain, verdict, improved=bool(lesson)),
        int(verdict.result != ACCEPTED),
    )


def _cite(visible: VisibleRecords, args: argparse.Namespace) -> Output:
    name, before, after, waiting = cite(visible, args.cite, named_subject(visible, args.records))
    lines = [f"{name}: {waiting or 'cited'}; {evidence_line(after)}"]
    if after.eligible and not before.eligible and not visible.audience.lessons[name].is_rule:
        lines.append(f"It is now eligible for promotion: scar promote {name}")
    return Output(evidence_json(name, after), lines)


def _briefs(visible: VisibleRecords, briefs: list[Brief]) -> Iterator[str]:
    """The form is long, so several briefs share one."""
    if len(briefs) == 1:
        yield briefs[0].text.strip()
    elif briefs:
        for number, brief in enumerate(briefs, 1):
            about = plural(len(brief.names), "record")
            about = "a proposed meta lesson" if brief.kind == "meta" else about
            yield f"# Brief {number} of {len(briefs)}: {about}\n\n{brief.material}"
            yield f"A draft for it has:\n\n{basis(brief.subject, brief.names)}"
        yield "# Task, for each brief"
        yield lesson_form(
            visible, briefs[0].kind, "# and here, the lines that the brief ends with"
        ).strip()
    if briefs:
        yield "Then: scar distill --submit FILE"


def _notes(visible: VisibleRecords, plan: Plan, shown: int) -> Iterator[str]:
    mask = visible.leaks.scanner.mask_path
    if left := len(plan.subjects) - shown:
        yield f"--limit left out {plural(left, 'brief')}."
    lists = {
        "A lesson seems to cover these already. Cite it, or name the record to get a brief:": [
            f"scar distill --cite {mask(c.lesson)} {visible.handle(c.record)}"
            for c in plan.citations
        ],
        "A draft for these was turned away, so they wait for a change, or for --retry:": [
            f"scar inbox show {key}  # {_about(visible, subject)}" for subject, key in plan.held
        ],
        "These records lack what happened, a cause or a fix:": [
            visible.handle(record) for record in plan.incomplete
        ],
    }
    yield from ("\n  ".join([heading, *lines]) for heading, lines in lists.items() if lines)


def _about(visible: VisibleRecords, subject: Subject) -> str:
    if subject.members:
        return f"a meta lesson for {subject.members[0].category}"
    return " ".join(map(visible.handle, subject.records))


def _plan_json(visible: VisibleRecords, plan: Plan, briefs: list[Brief]) -> dict[str, Any]:
    mask = visible.leaks.scanner.mask_path
    return {
        "briefs": [
            {
                "kind": brief.kind,
                "records": [] if brief.kind == "meta" else brief.names,
                "members": brief.names if brief.kind == "meta" else [],
                "text": brief.text,
            }
            for brief in briefs
        ],
        "left_out": len(plan.subjects) - len(briefs),
        "citations": [
            {"lesson": mask(name), "record": visible.handle(record), "similarity": round(score, 2)}
            for name, record, score in plan.citations
        ],
        "held": [
            {"inbox": key, "records": [visible.handle(record) for record in subject.records]}
            for subject, key in plan.held
        ],
        "incomplete": [visible.handle(record) for record in plan.incomplete],
    }
