"""Show the few lessons that bear on a task. Prints nothing when none does."""

import argparse
import json
import os
import sys
from typing import Any

from scar_tools.brain.brain import Brain
from scar_tools.cli.options import add_json, open_audience, read_input
from scar_tools.cli.output import print_json
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.formats.model import STATUSES
from scar_tools.progress import progress, warn
from scar_tools.recall import ledger
from scar_tools.recall.answer import Answer, as_json
from scar_tools.recall.query import NO_FILTERS, Filters
from scar_tools.recall.recaller import Recaller
from scar_tools.text.ids import slug, suggestion
from scar_tools.text.terminal import printable

EXAMPLE = """
scar recall "hide the control once the last day has passed"
scar recall timezone --explain
scar recall --path src/billing/invoice.ts
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="a task, a word or two, or an id; - reads stdin")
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
    add("--batch", metavar="FILE", help='answer a {"query"} a line, as JSON; - reads stdin')
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    brain = open_audience(args).brain
    filters = _filters(args, brain)
    if args.batch and args.text:
        raise ScarError("give a task or --batch, not both")
    if not (args.batch or args.text or filters != NO_FILTERS):
        raise ScarError('say what the task is, as in: scar recall "retry the failed webhook"')
    recaller = Recaller(brain, watch=False, encoder=not args.no_encoder)

    def answer(task: str) -> Answer:
        return recaller.recall(
            task, limit=args.limit, budget=args.budget, filters=filters, explain=args.explain
        )

    if args.batch:
        for task in progress(_queries(args.batch), "Recalling"):
            print_json(as_json(answer(task), args.explain))
        return 0
    found = answer(read_input("-") if args.text == ["-"] else " ".join(args.text))
    ledger.record_answer(brain.project, found, "cli")
    if args.json:
        print_json(as_json(found, args.explain))
    else:
        _show(found, args.explain, brain)
    return 0


def _show(answer: Answer, explain: bool, brain: Brain) -> None:
    if answer.text:
        print(answer.text)
    if explain:
        from scar_tools.recall.explain import explanation

        gap = "\n" if answer.text else ""
        print(gap + printable(explanation(answer, brain.settings.recall.floor)))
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


def _queries(name: str) -> list[str]:
    """All are checked before any is answered, so that answers never fall out of step with lines."""
    queries = []
    for number, line in enumerate(read_input(name).split("\n"), start=1):
        if line.strip():
            try:
                query: Any = json.loads(line)["query"]
            except (ValueError, TypeError, KeyError, RecursionError):
                query = None
            if not isinstance(query, str):
                place = f"{'stdin' if name == '-' else name}:{number}"
                raise ScarError(f'{place}: write each line as {{"query": "a task"}}')
            queries.append(query)
    return queries


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"must be a whole number of 1 or more, not {text!r}")
    return int(text)
