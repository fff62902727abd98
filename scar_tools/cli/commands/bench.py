"""Score recall against the brain's own queries, and fail below the floors in scar.toml.

It also fails when a recall does not fit its token budget, or the opening briefing that an
agent gets (`kernel_tokens`) does not fit its own. With --history it needs no queries: it counts
the reminders that the last commits would have had, and lists those that silently rolled back
recent work.
"""

import argparse
from collections.abc import Iterator

from scar_tools.agents.bench import default_file, measure_brain
from scar_tools.brain.brain import Brain
from scar_tools.cli.options import add_json, open_audience, read_input
from scar_tools.cli.output import Output, finding_lines, paint
from scar_tools.errors import ScarError
from scar_tools.recall import bench
from scar_tools.recall.history import replay
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.undoing.rollbacks import Rollback
from scar_tools.text.terminal import one_line
from scar_tools.text.wording import plural

EXAMPLE = """
scar bench
scar bench queries.jsonl --no-encoder
scar bench --history 200
"""
_LESSONS_LISTED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        help='a {"query", "expect": [ids]} a line (default bench.jsonl at the root); - reads stdin',
    )
    parser.add_argument("--no-encoder", action="store_true", help="rank by keywords alone")
    parser.add_argument(
        "--history", type=int, metavar="N", help="count reminders on the last N commits instead"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    if args.history is not None:
        return _history(args, audience.brain)
    name = args.file or audience.settings.recall.bench_file
    cases = bench.read_cases(read_input(args.file or default_file(audience.project)), name)
    cases = bench.visible_cases(audience, cases)
    report = measure_brain(audience, cases, name, encoder=not args.no_encoder)
    measures = [{**measure._asdict(), "passed": measure.passed} for measure in report.measures]
    findings = [finding.as_json() for finding in report.findings]
    data = {
        "passed": report.passed,
        "queries": len(cases),
        "measures": measures,
        "findings": findings,
    }
    lines = [*finding_lines(report.findings), plural(len(cases), "query", "queries")]
    return Output(data, [*lines, *map(_line, report.measures)], int(not report.passed))


def _history(args: argparse.Namespace, brain: Brain) -> Output:
    if args.file:
        raise ScarError("give a file of queries or --history, not both")
    if args.history < 1:
        raise ScarError("--history must be 1 or more")
    found = replay(Recaller(brain, watch=False, encoder=False, max_to_embed=0), args.history)
    share = found.spoke / found.commits
    commits = plural(found.commits, "commit")
    lines = [f"Scar would have spoken on {found.spoke} of the last {commits} ({share:.0%})."]
    if found.spoke:
        lines += [
            f"{found.at_commit} in the commit hook, {found.in_review} in a review. Most often:"
        ]
    for lesson in found.lessons[:_LESSONS_LISTED]:
        lines.append(f"{lesson.commits:>5}  {lesson.id}: {one_line(lesson.title)}")
    lines += _rollback_lines(found.rollbacks)
    data = {
        "share": round(share, 3),
        "lessons": [lesson._asdict() for lesson in found.lessons],
        "rollbacks": [rollback.as_json() for rollback in found.rollbacks],
    }
    return Output(found._asdict() | data, lines)


def _rollback_lines(rollbacks: list[Rollback]) -> Iterator[str]:
    if not rollbacks:
        yield "None of them silently rolled back recent work."
        return
    yield f"{plural(len(rollbacks), 'commit')} rolled back recent work without saying so:"
    for rollback in rollbacks:
        yield f"  {one_line(rollback.named(rollback.commit))}"
        yield from (f"    undoes {one_line(rollback.named(id))}" for id in rollback.rolls_back)
        yield f"    in {one_line(', '.join(rollback.paths))}"


def _line(measure: bench.Measure) -> str:
    if measure.value is None:
        return f"{measure.name:14}not measured: there is no such query"
    bound = f"{'at most' if measure.is_ceiling else 'at least'} {measure.bound:g}"
    verdict = paint("ok", "green") if measure.passed else paint("FAILED", "red")
    return f"{measure.name:14}{round(measure.value, 3):<7g}{bound:15}{verdict}"
