"""Go through what was noticed: failures, corrections, hypotheses, feedback and refused drafts.

Without an action, it lists what waits. A KEY may be cut to its first four characters or more.
"""

import argparse
import sys
from collections.abc import Callable
from typing import Any

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox import acceptance, decisions, similar
from scar_tools.capture.inbox.filing import file_sighting
from scar_tools.capture.inbox.harvested import with_change
from scar_tools.capture.inbox.store import Inbox, read_inbox
from scar_tools.cli import inbox_output
from scar_tools.cli.options import at_terminal, open_audience, read_input
from scar_tools.cli.output import Output, print_findings
from scar_tools.errors import Refusal, ScarError
from scar_tools.text.wording import plural

EXAMPLE = """
scar inbox
scar inbox list timeout
scar inbox show 3f9a
scar inbox converge --dry-run
scar inbox accept 3f9a --cause "The date came from a UTC timestamp." --fix "Use the local date."
"""
_QUESTIONS = {
    "reproduced": "How did you reproduce it?",
    "cause": "What caused it?",
    "fix": "What fixed it?",
}
Action = Callable[[argparse.Namespace, Brain, Inbox], Output]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(action=_list, query=[], all=False)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")

    def action(run: Action, summary: str) -> Callable[..., object]:
        sub = actions.add_parser(run.__name__[1:], help=summary, description=summary)
        sub.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print JSON"
        )
        sub.set_defaults(action=run)
        return sub.add_argument

    add = action(_list, "list what waits, repeats and corrections first")
    add("query", nargs="*", metavar="QUERY", help="only the items with most of these words")
    add("--all", action="store_true", help="accepted, rejected and aged items too")
    add = action(_show, "show an item with its sightings")
    add("key", metavar="KEY", help="the item")
    add = action(_add, "file a hypothesis, or feedback about a lesson")
    add("text", metavar="TEXT", help="what you suspect or saw; - reads stdin")
    add("--lesson", default="", metavar="ID", help="the lesson that this is feedback about")
    add = action(_converge, "merge the items that say the same thing")
    add(
        "--threshold",
        type=_share_of_one,
        default=similar.THRESHOLD,
        help=f"default: {similar.THRESHOLD}",
    )
    add("--dry-run", action="store_true", help="show the groups, and merge nothing")
    add = action(_merge, "merge items into the first one named")
    add("key", metavar="KEY", help="the item that remains")
    add("others", nargs="+", metavar="OTHER", help="the items that join it")
    add = action(_split, "undo an item's merges, or take sightings out of it")
    add("key", metavar="KEY", help="the item")
    add("parts", nargs="*", metavar="PART", help="merged keys, or the numbers of sightings")
    add = action(_share, "move local items into the brain, to be committed")
    add("keys", nargs="+", metavar="KEY", help="the items")
    _accept_flags(action(_accept, "turn an item into a record; asks for what is missing"))
    add = action(_reject, "take items off the list, now and when they are seen again")
    add("keys", nargs="+", metavar="KEY", help="the items")
    add("--reason", default="", metavar="TEXT", help="why, for whoever looks later")


def _accept_flags(add: Callable[..., object]) -> None:
    add("key", metavar="KEY", help="the item")
    add("--cause", default="", metavar="TEXT", help="why it happened")
    add("--fix", default="", metavar="TEXT", help="what put it right")
    add("--reproduced", default="", metavar="TEXT", help="how; feedback needs this")
    add("--title", default="", help="in place of the item's title")
    add("--happened", default="", metavar="TEXT", help="in place of the item's text")
    add("--incident", default="", help="an incident's name; records that share one count once")
    add("--private-term", action="append", metavar="TERM", help="a name for the denylist")


def _share_of_one(text: str) -> float:
    try:
        if 0 < (value := float(text.replace(",", "."))) <= 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("must be a similarity above 0 and at most 1, such as 0.8")


def run(args: argparse.Namespace) -> Output:
    brain = open_audience(args).brain
    inbox = read_inbox(brain)
    print_findings(inbox.unreadable, sys.stderr)
    if brain.project.unattached:
        message = "this repository is not attached, so no item is shown; `scar attach` does that"
        print(f"scar: {message}", file=sys.stderr)
    action: Action = args.action
    return action(args, brain, inbox)


def _list(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    items = similar.search(inbox.items if args.all else inbox.waiting, " ".join(args.query))
    unreadable = [finding.as_json() for finding in inbox.unreadable]
    nothing = "No item has those words." if args.query else "Nothing waits in the inbox."
    return Output(
        lambda: {"items": list(map(inbox_output.item_json, items)), "unreadable": unreadable},
        map(inbox_output.row, items) if items else nothing,
    )


def _show(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    item = with_change(brain, inbox.find(args.key))
    return Output(inbox_output.whole_json(item), inbox_output.page(item))


def _add(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    text = (read_input("-") if args.text == "-" else args.text).strip()
    if not text:
        raise ScarError("there is no text to file")
    lesson = args.lesson and Audience(brain).lesson(args.lesson).id
    kind = "feedback" if lesson else "hypothesis"
    filed = file_sighting(Writer(brain), kind, text, lesson=lesson)
    print_findings(filed.warnings, sys.stderr)
    seen = plural(filed.seen, "time")
    return Output({"key": filed.key, "count": filed.seen}, f"Noted {filed.key} (seen {seen})")


def _converge(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    groups = similar.alike(inbox.waiting, args.threshold)
    writer = Writer(brain, durable=False)
    for first, *others in [] if args.dry_run else groups:
        decisions.merge(writer, first, others)
    counts = f"{plural(sum(map(len, groups)), 'item')} into {len(groups):,}."
    summary = f"{'Would merge' if args.dry_run else 'Merged'} {counts}"
    blocks = ["\n".join(map(inbox_output.row, group)) for group in groups]
    told = [{"key": first.key, "merged": [i.key for i in others]} for first, *others in groups]
    return Output(
        {"groups": told}, "\n\n".join([*blocks, summary]) if groups else "No items are alike."
    )


def _merge(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    target, others = inbox.find(args.key), [inbox.find(key) for key in args.others]
    decisions.merge(Writer(brain), target, others)
    item = read_inbox(brain).find(f"{target.key}:{target.scope}")
    return Output(inbox_output.item_json(item), inbox_output.row(item))


def _split(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    item = inbox.find(args.key)
    keys = decisions.split(Writer(brain), item, args.parts)
    return Output({"key": item.key, "split": keys}, f"Split off {', '.join(keys)}.")


def _share(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    items = {(item.key, item.scope): item for item in map(inbox.find, args.keys)}.values()
    paths = [path for item in items for path in decisions.share(Writer(brain), item)]
    moved = f"Moved {plural(len(paths), 'file')} to {brain.layout.brain}/inbox/, to be committed."
    return Output({"paths": paths}, moved if paths else "All of that is shared already.")


def _accept(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    item = inbox.find(args.key)
    texts = args.cause, args.fix, args.reproduced, args.title, args.happened, args.incident
    details = acceptance.Acceptance(*texts, private_terms=tuple(args.private_term or ()))
    lacking = acceptance.missing(item, details)
    if lacking and at_terminal():
        print(inbox_output.row(item), file=sys.stderr)
        answers: dict[str, Any] = {name: _ask(name) for name in lacking}
        details = details._replace(**answers)
    written = acceptance.accept(Writer(brain), item, details)
    print_findings(written.warnings, sys.stderr)
    return Output({"key": item.key, "id": written.id, "path": written.path}, written.path)


def _ask(name: str) -> str:
    print(_QUESTIONS[name], end=" ", file=sys.stderr, flush=True)
    if answer := sys.stdin.readline().strip():
        return answer
    raise Refusal("no answer, so nothing was written", "the item still waits")


def _reject(args: argparse.Namespace, brain: Brain, inbox: Inbox) -> Output:
    items = list({(item.key, item.scope): item for item in map(inbox.find, args.keys)}.values())
    decisions.reject(Writer(brain), items, args.reason)
    keys = [item.key for item in items]
    return Output({"rejected": keys}, f"Rejected {', '.join(keys)}.")
