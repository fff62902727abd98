"""Look for denylist terms, credentials, addresses and records' words in what will be public.

In a public repository, --staged also reads the lines and paths that the commit adds to the code.
In an attached one it reads only those, for credentials and every term but its own scope's.
"""

import argparse
import os
import sys

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.attachments import attachment_for
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import NoBrain, project_of_another_branch
from scar_tools.checks.gates.leak import check_paths
from scar_tools.cli.gate_output import configure_gate, gated_project, run_gates
from scar_tools.cli.options import read_input
from scar_tools.cli.output import Output, gate_result
from scar_tools.errors import ScarError
from scar_tools.findings import Finding
from scar_tools.git.repository import Git
from scar_tools.limits import SCANNED_BYTES, read_within
from scar_tools.progress import warn

EXAMPLE = """
scar leak --staged
scar leak blog/draft.md slides/
scar leak --base origin/main
scar leak --history
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="check these files or folders as public text")
    configure_gate(parser)
    add("--message", metavar="FILE", help="check a commit message, as the commit-msg hook does")
    add(
        "--push",
        nargs="?",
        const="",
        metavar="REMOTE",
        help="check the refs on stdin, as the pre-push hook does; without REMOTE, this branch",
    )
    add("--base", metavar="REF", help="check each commit since REF, as a push of them would")
    add("--history", action="store_true", help="look for the denylist's terms in all history")


def run(args: argparse.Namespace) -> Output:
    history = [value is not None for value in (args.message, args.push, args.base)]
    history.append(args.history)
    if sum([bool(args.paths), args.staged, *history]) > 1:
        raise ScarError("give only one of PATH, --staged, --message, --push, --base and --history")
    if not args.paths and not any(history):
        return run_gates(args, ("leak",))
    try:
        project = gated_project(args)
    except NoBrain:
        if args.push is None or attachment_for(Git(os.curdir).top):
            raise
        project = project_of_another_branch(args.root)
    if args.paths:
        check = LeakCheck(Brain(project), reveal=args.reveal)
        return gate_result(check_paths(check, args.paths))
    is_private = not project.scope and not project.settings.public_repository
    if is_private and (args.message is not None or args.push is not None):
        warn('nothing was checked: history is private unless scar.toml has repository = "public"')
        return gate_result([])
    return gate_result(_of_history(Brain(project), args))


def _of_history(brain: Brain, args: argparse.Namespace) -> list[Finding]:
    from scar_tools.checks.gates import leak_in_push as push
    from scar_tools.checks.gates.leak_in_code import CodeLeakGate
    from scar_tools.checks.gates.leak_in_history import check_history, check_published

    gate = CodeLeakGate(brain, reveal=args.reveal)
    if args.message is not None:
        return gate.message(read_within(args.message, SCANNED_BYTES))
    if args.history:
        return check_history(gate)
    if args.base is not None:
        branch = push.current_branch(gate.git, args.base)
        if brain.project.scope or brain.settings.public_repository:
            return push.check_push(gate, branch, None)
        return check_published(gate, args.base) if branch else []
    if args.push and sys.stdin and not sys.stdin.isatty():
        return push.check_push(gate, push.updates_from_git(read_input("-")), args.push)
    updates = push.updates_from_pre_commit(os.environ) or push.current_branch(gate.git)
    return push.check_push(gate, updates, args.push or os.environ.get("PRE_COMMIT_REMOTE_NAME", ""))
