"""Pin another brain, and put a copy of its lessons and rules beside this repository's own.

Commit the copy: its rules then block in every clone, with no network. With no SOURCE, list them.
"""

import argparse
from collections.abc import Iterator
from typing import Any

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, read_settings
from scar_tools.cli.options import add_json, open_audience
from scar_tools.cli.output import Output
from scar_tools.errors import Refusal, ScarError
from scar_tools.install.included import pins
from scar_tools.install.included.copy import LEFT_BEHIND
from scar_tools.text.terminal import printable
from scar_tools.text.wording import plural

EXAMPLE = """
scar include git@example.com:team/brain.git@v3 --as team
scar include --update
scar include --remove team
"""


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("source", nargs="?", metavar="SOURCE[@REV]", help="a git URL or a path")
    what.add_argument(
        "--update", nargs="?", const="", metavar="NAME", help="fetch REV again, for one or for all"
    )
    what.add_argument("--remove", metavar="NAME", help="take out its pin and its copy")
    parser.add_argument(
        "--as", dest="name", metavar="NAME", help="its name here (default: the repository's)"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    audience = open_audience(args)
    project = audience.project
    if args.name is not None and args.source is None:
        raise ScarError("--as names a new source", "give that too")
    if audience.restricted:
        raise Refusal("brains are included in the brain's own repository", "run this there")
    if args.remove is not None:
        name = pins.stored_pin(project, args.remove).name
        pins.remove(project, name)
        return Output({"removed": name}, f"`{name}` is no longer included. Commit that.")
    if args.source is not None:
        return _fetch(project, [pins.new_pin(project, args.source, args.name)])
    names = [args.update] if args.update else list(project.settings.includes)
    if names and args.update is not None:
        return _fetch(project, [pins.stored_pin(project, name) for name in names])
    rows = [_row(audience, name) for name in names]
    return Output({"included": rows}, list(map(_line, rows)) or "No brain is included.")


def _fetch(project: Project, wanted: list[pins.Pin]) -> Output:
    before = Audience(Brain(project)).lessons
    left_behind = pins.include(project, wanted)
    now = Audience(Brain(project.with_settings(read_settings(project.root))))
    rows = [
        _row(now, name) | {"left_behind": {key: counts[key] for key in LEFT_BEHIND}}
        for name, counts in left_behind.items()
    ]
    changed = now.lessons != before or now.settings.data != project.settings.data

    def text() -> Iterator[str]:
        for row in rows:
            yield _line(row)
            counts = row["left_behind"].items()
            yield from (f"  left behind: {n} {LEFT_BEHIND[key]}" for key, n in counts if n)
        files = f"{FILE} and {now.brain.layout.copy_of('')}"
        next_step = f"Commit {files} on a branch; `scar review` tries the rules on this code."
        yield printable(next_step) if changed else "Nothing has changed."

    return Output({"included": rows, "changed": changed}, text())


def _row(audience: Audience, name: str) -> dict[str, Any]:
    include = audience.settings.includes[name]
    copies = (facts for facts in audience.lessons.values() if facts.included == name)
    rules = [facts.is_rule for facts in copies if facts.status != "retired"]
    pin = {"name": name, "source": include.source, "rev": include.rev, "commit": include.commit}
    return pin | {"lessons": rules.count(False), "rules": rules.count(True), "skip": include.skip}


def _line(row: dict[str, Any]) -> str:
    place = "@".join(filter(None, (row["source"], row["rev"])))
    counts = f"{plural(row['lessons'], 'lesson')} and {plural(row['rules'], 'rule')}"
    skipped = f", and {len(row['skip'])} skipped" if row["skip"] else ""
    return printable(f"{row['name']}: {counts}{skipped}, from {place} at {row['commit'][:10]}")
