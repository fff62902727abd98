"""Set this repository up: a brain, a site and the git hooks. It overwrites nothing.

Run it again in a fresh clone to install the hooks there. --root DIR puts the brain in a sub-folder.
"""

import argparse
import os

from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.cli.setup_output import as_json, change_lines, proof_lines
from scar_tools.install.init import InitOptions, Setup, choose_root, set_up
from scar_tools.install.source import parse_source
from scar_tools.text.wording import plural

EXAMPLE = """
scar init
scar init --source https://example.com/team/scar.git@v1.0
scar init --public-repo
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--public-repo",
        action="store_true",
        help="this repository is public, so check every commit for leaks",
    )
    add(
        "--source",
        metavar="URL@REV",
        help="where hooks and CI install Scar from; this also writes the review workflow",
    )
    add("--no-workflows", action="store_true", help="write no GitHub workflow")
    add("--dry-run", action="store_true", help="list the changes, and make none")
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    source = None if args.source is None else parse_source(args.source)
    options = InitOptions(args.public_repo, source, not args.no_workflows, args.dry_run)
    done = set_up(choose_root(args.root), options)
    root = done.project.root
    active = bool(done.checks) and all(check.ok for check in done.checks)
    more = {"root": root, "active": active, "importable": done.importable}
    state = "would be set up" if args.dry_run else "is set up"
    lines = [f"Scar {state if done.changes else 'was already set up'} in {root}"]
    lines += change_lines(done.changes, done.notes)
    if not args.dry_run:
        lines += [*proof_lines(done.checks), "\nNext:", *_next_steps(done)]
    return Output(as_json(done.changes, done.notes, done.checks) | more, lines)


def _next_steps(done: Setup) -> list[str]:
    settings = done.project.settings
    here = os.path.relpath(done.project.root)
    steps = ["List the names that must never be published: scar deny NAME"]
    if done.importable:
        counts = (f"{plural(count, 'file')} of {name}" for name, count in done.importable.items())
        steps.append(f"Bring in what you have ({', '.join(counts)}): scar import {here} --dry-run")
    if any(
        change.action != "set" and not change.path.startswith((".git/", "/"))
        for change in done.changes
    ):
        steps.append("Commit the files above")
    if not settings.general.source:
        steps.append("To gate pull requests in CI too: scar init --source URL@REV")
    steps.append("After a bug fix, make a lesson of it with `scar teach --commit HEAD`")
    return [f"  {number}. {step}" for number, step in enumerate(steps, 1)]
