"""Set this repository up: a brain, a site and the git hooks. It overwrites nothing.

Run it again in a fresh clone to install the hooks there. --root DIR puts the brain in a sub-folder.
"""

import argparse
import os
import sys
from pathlib import Path

from scar_tools.cli.options import add_json
from scar_tools.cli.output import Output
from scar_tools.cli.preview_output import can_ask
from scar_tools.cli.setup_output import as_json, change_lines, proof_lines
from scar_tools.errors import ScarError
from scar_tools.install.edits.plan import PlannedChange
from scar_tools.install.init import InitOptions, Setup, choose_root, must_ask, renew_hooks, set_up
from scar_tools.install.source import parse_source
from scar_tools.text.wording import plural

EXAMPLE = """
scar init
scar init --private-repo --source https://example.com/team/scar.git@v1.0
scar init --public-repo
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    kind = parser.add_mutually_exclusive_group().add_argument
    kind(
        "--public-repo",
        action="store_true",
        help="this repository is public, so check every commit for leaks",
    )
    kind(
        "--private-repo",
        action="store_true",
        help="this repository is private, so records and the denylist may be committed",
    )
    add(
        "--source",
        metavar="URL@REV",
        help="where hooks and CI install Scar from; writes the review workflow, and moves each pin",
    )
    workflows = parser.add_mutually_exclusive_group().add_argument
    workflows("--pages", action="store_true", help="also write a workflow for GitHub Pages")
    workflows("--no-workflows", action="store_true", help="write no GitHub workflow")
    only = parser.add_mutually_exclusive_group().add_argument
    only("--dry-run", action="store_true", help="list the changes, and make none")
    only(
        "--renew",
        action="store_true",
        help="only restore Scar's lines under .git; a hook runs this when another tool drops them",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> Output:
    if args.renew:
        changes = renew_hooks(Path(args.root or ".").resolve())
        said = change_lines(changes.listed, changes.notes)
        return Output(as_json(changes.listed, changes.notes, []), said)
    source = None if args.source is None else parse_source(args.source)
    folder = choose_root(args.root)
    kind = "public" if args.public_repo else "private" if args.private_repo else _asked(folder)
    options = InitOptions(kind, source, not args.no_workflows, args.pages, args.dry_run)
    done = set_up(folder, options)
    root = done.project.root
    active = bool(done.checks) and all(check.ok for check in done.checks)
    more = {"root": root, "active": active, "importable": done.importable}
    state = "would be set up" if args.dry_run else "is set up"
    lines = [f"Scar {state if done.changes else 'was already set up'} in {root}"]
    lines += change_lines(done.changes, done.notes)
    if not args.dry_run:
        lines += proof_lines(done.checks)
        lines += ["\nNext:", *steps] if (steps := _next_steps(done)) else []
    return Output(as_json(done.changes, done.notes, done.checks) | more, lines)


def _asked(root: Path) -> str:
    """A wrong guess would publish the denylist, so there is no default."""
    if not must_ask(root):
        return ""
    while can_ask():
        print("Is this repository public or private? ", end="", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline()):
            break
        if (kind := answer.strip().lower()) in ("public", "private"):
            return kind
    raise ScarError(
        "this repository has a remote, and Scar cannot tell who may read it",
        "give --public-repo or --private-repo",
    )


def _is_to_commit(change: PlannedChange) -> bool:
    return change.action != "set" and not change.path.startswith((".git/", "/", "the denylist"))


def _next_steps(done: Setup) -> list[str]:
    settings = done.project.settings
    here = os.path.relpath(done.project.root)
    is_public, deny = (
        settings.public_repository,
        "names that must never be published: scar deny NAME",
    )
    counts = ", ".join(f"{plural(n, 'file')} of {name}" for name, n in done.importable.items())
    steps = {
        f"List the {deny}": is_public,
        "Commit the files above": any(map(_is_to_commit, done.changes)),
        f"Bring in what you have ({counts}): scar import {here} --dry-run": counts,
        "Make a lesson of your last bug fix: scar teach --commit HEAD": done.is_new,
        "Give the lessons to your coding agents: scar connect": done.is_new,
        "Gate pull requests in CI too: scar init --source URL@REV": (
            done.is_new and not settings.general.source
        ),
        f"Before you publish a lesson, list the {deny}": done.is_new and not is_public,
    }
    return [f"  {number}. {step}" for number, step in enumerate(filter(steps.get, steps), 1)]
