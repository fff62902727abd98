"""Show the few lessons that bear on a task or a change. Prints nothing when none does."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.model import STATUSES
from scar_tools.cli.options import add_json, open_audience, read_input
from scar_tools.cli.output import Output
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.progress import progress, warn
from scar_tools.recall import ledger
from scar_tools.recall.answer import Answer, as_json
from scar_tools.recall.query import NO_FILTERS, Filters
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.work import ChangedFile, Work
from scar_tools.text.ids import slug, suggestion
from scar_tools.text.terminal import printable

EXAMPLE = """
scar recall "hide the control once the last day has passed"
scar recall timezone --explain
scar recall --path src/billing/invoice.ts
scar recall --staged
scar recall "add a retry" --base main --unasked
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="a task, a word or two, or an id; - reads stdin")
    change = parser.add_mutually_exclusive_group().add_argument
    change("--staged", action="store_true", help="match the staged change too")
    change("--base", metavar="REF", help="match the work since the merge base with REF too")
    change("--diff", metavar="FILE", help="match this unified diff too; - reads stdin")
    add("--unasked", action="store_true", help="only what a hook or a review would bring up")
    add("--limit", type=_positive, metavar="N", help="at most N results (default 3)")
    add("--budget", type=_positive, metavar="T", help="at most T tokens (default 1000)")
    add("--tag", action="append", default=[], help="only lessons with this tag; may be repeated")
    add("--category", default="", help="only lessons of this category")
    add("--path", default="", metavar="FILE", help="only lessons whose `paths` cover this file")
    add(
        "--status",
        type=str.lower,
        choices=(*STATUSES, "all"),
        default="active",
        help="which lessons to search (default active)",
    )
    add("--no-encoder", action="store_true", help="rank by keywords alone")
    add("--explain", action="store_true", help="show each part of the scores, or why it is silent")
    add("--batch", metavar="FILE", help='answer a {"query", "diff"} a line, as JSON; - is stdin')
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    brain = open_audience(args).brain
    filters = _filters(args, brain)
    has_change = args.staged or args.base is not None or args.diff is not None
    if args.batch and (args.text or has_change):
        raise ScarError(f"give a {'task' if args.text else 'change'} or --batch, not both")
    if not (args.batch or args.text or has_change or filters != NO_FILTERS):
        raise ScarError('say what the task is, as in: scar recall "retry the failed webhook"')
    if args.text == ["-"] and args.diff == "-":
        raise ScarError("the task and the diff cannot both come from stdin")
    recaller = Recaller(brain, watch=False, encoder=not args.no_encoder)

    def answer(work: Work, unasked: bool) -> Answer:
        options = {"limit": args.limit, "budget": args.budget, "explain": args.explain}
        return recaller.recall(work, filters=filters, unasked=unasked or args.unasked, **options)

    if args.batch:
        for line in progress(_batch(args.batch), "Recalling"):
            print(json.dumps(as_json(answer(*line), args.explain)))
        return Output()
    task = read_input("-") if args.text == ["-"] else " ".join(args.text)
    found = answer(Work(task, _changed_files(args, brain) if has_change else ()), False)
    ledger.record_answer(brain.project, found, "cli")
    return Output(lambda: as_json(found, args.explain), _text(found, args.explain, brain))


def _text(answer: Answer, explain: bool, brain: Brain) -> Iterator[str]:
    if answer.text:
        yield answer.text
    if explain:
        from scar_tools.recall.explain import explanation

        gap = "\n" if answer.text else ""
        yield gap + printable(explanation(answer, brain.settings.recall.floor))
    if answer.cut:
        names = ", ".join(result.card.id for result in answer.cut)
        warn(f"cut to fit the token budget: {names}; raise --budget, or use `scar show ID`")
    elif not (answer.text or explain) and sys.stderr.isatty():
        why = "the noise filter muted every result" if answer.muted else "no lesson bears on this"
        print(f"scar: {why}; --explain says why", file=sys.stderr)


def _filters(args: argparse.Namespace, brain: Brain) -> Filters:
    known = brain.settings.categories
    if args.category and slug(args.category) not in known:
        hint = suggestion(slug(args.category), known)
        fix = "" if hint else f"use one of {', '.join(known)}"
        raise ScarError(f"no category `{args.category}`", fix, hint)
    path = args.path and _from_code_root(args.path, brain.project.code_root)
    return Filters(tuple(args.tag), args.category, path, args.status)


def _from_code_root(path: str, root: str) -> str:
    """The file need not exist yet. From outside the root, a relative path starts at the root."""
    path = path.replace("\\", "/")
    for start in (os.getcwd(), root):
        folder, name = os.path.split(os.path.normpath(os.path.join(start, path)))
        whole = os.path.join(os.path.realpath(folder), name)
        if inside := below(whole, root):
            return inside
    raise ScarError(f"--path must name a file inside {root}")


def _changed_files(args: argparse.Namespace, brain: Brain) -> list[ChangedFile]:
    from scar_tools.git.changes import INDEX, WORK, changed_files
    from scar_tools.git.commits import merge_bases
    from scar_tools.git.repository import Git
    from scar_tools.recall import changes

    if args.diff is not None:
        return changes.from_text(read_input(args.diff), "stdin" if args.diff == "-" else args.diff)
    git = Git(brain.project.code_root)
    sides = ("", INDEX) if args.staged else (merge_bases(git, args.base)[0], WORK)
    return changes.from_git(git, changed_files(git, *sides))


def _batch(name: str) -> list[tuple[Work, bool]]:
    """All are checked before any is answered, so that answers never fall out of step with lines."""
    lines = enumerate(read_input(name).split("\n"), start=1)
    source = "stdin" if name == "-" else name
    return [_batch_line(line, f"{source}:{number}") for number, line in lines if line.strip()]


def _batch_line(line: str, place: str) -> tuple[Work, bool]:
    try:
        fields: Any = json.loads(line)
        diff, unasked = fields.get("diff"), fields.get("unasked")
        query = fields["query"] if diff is None else fields.get("query", "")
    except (ValueError, AttributeError, KeyError, RecursionError):
        query = None
    if not isinstance(query, str):
        raise ScarError(f'{place}: write each line as {{"query": "a task"}}')
    if not (isinstance(diff, str | None) and isinstance(unasked, bool | None)):
        raise ScarError(f"{place}: `diff` must be text, and `unasked` true or false")
    if not diff:
        return Work(query), bool(unasked)
    from scar_tools.recall.changes import from_text

    return Work(query, from_text(diff, f"{place}: `diff`")), bool(unasked)


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"must be a whole number of 1 or more, not {text!r}")
    return int(text)
