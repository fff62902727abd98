"""Add a term to the denylist, then say where it already stands: the brain, the tree, the site.

It is stopped everywhere, unless --scope says whose it is. In a public repository it goes in the
list that stays on this machine.
"""

import argparse
from collections.abc import Iterator
from itertools import groupby

from scar_tools.brain.writing.denylist import Listed, add_term
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.curation.reports.occurrences import Occurrence, occurrences
from scar_tools.progress import warn
from scar_tools.text.english import is_ordinary
from scar_tools.text.ids import scope_name
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar deny "Quillmarsh Freight" --scope harbour
scar deny Target --exact-case
"""
_SHOWN = 10
_PLACES = {"brain": "the brain", "tree": "the tree", "site": "the built site"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "term", metavar="TERM", help="a name as it is usually written, or re:PATTERN"
    )
    parser.add_argument(
        "--scope", help="the client that it belongs to, whose repositories may use it"
    )
    parser.add_argument(
        "--exact-case",
        action="store_true",
        help="match only the whole word in this letter case; for an ordinary word",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    scope = scope_name(args.scope) if args.scope else ""
    listed = add_term(audience.brain, args.term, scope, exact_case=args.exact_case)
    found, unread = occurrences(audience, listed.terms)
    notes = _notes(listed, scope) + [f"could not read {path}" for path in unread]
    data = {
        "term": args.term.strip(),
        "scope": scope,
        "exact_case": args.exact_case,
        "path": listed.path,
        "line": listed.line,
        "changed": listed.changed,
        "found": [place._asdict() for place in found],
        "notes": notes,
    }

    def text() -> Iterator[str]:
        yield f"{'Listed' if listed.changed else 'Already listed'} at {listed.path}:{listed.line}."
        yield from map(printable, _report(found))
        for note in notes:
            warn(note)

    return Output(data, text())


def _notes(listed: Listed, scope: str) -> list[str]:
    notes = []
    if any(not (t.exact_case or t.regex) and is_ordinary(t.text) for t in listed.terms):
        notes.append(
            "that is an ordinary word, and is now stopped in any letter case; "
            "run this again with --exact-case to stop only the name"
        )
    if listed.terms[0].unclear:
        notes.append("it is not clear which parts of that are names; list one at a time")
    if listed.owners:
        notes.append(f"it stays allowed in the scope whose name it is: {', '.join(listed.owners)}")
    if listed.allows:
        notes.append(f"it is listed outside [{scope}] too; that scope's repositories may use it")
    return notes


def _report(found: list[Occurrence]) -> list[str]:
    lines = []
    for where, group in groupby(found, lambda place: place.where):
        places = sorted(group, key=lambda place: not place.public)
        lines.append(f"In {_PLACES[where]}, on {plural(len(places), 'line')}:")
        lines += [f"  {p.path}:{p.line}{'  (public)' * p.public}" for p in places[:_SHOWN]]
        if len(places) > _SHOWN:
            lines.append(f"  and {len(places) - _SHOWN:,} more, which --json lists")
    if any(place.where == "site" for place in found):
        lines.append("Reword what is public, then run `scar build` and deploy the site again.")
    return [*(lines or ["No file holds it."]), "`scar leak --history` looks in past commits."]
