"""What the gate commands share, and the command of a gate that has no flags of its own."""

import argparse
import os
from collections.abc import Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

from scar_tools import __version__
from scar_tools.brain.project import Project, find_project
from scar_tools.brain.settings.load import FILE
from scar_tools.checks.commit_hook.request import run_by_hand
from scar_tools.checks.gates.runner import check_project
from scar_tools.checks.gates.table import Gate
from scar_tools.cli.options import add_json
from scar_tools.cli.output import (
    Output,
    finding_lines,
    folded,
    gate_result,
    paint,
)
from scar_tools.errors import Refusal, ScarError
from scar_tools.findings import PROBE
from scar_tools.text.terminal import printable

if TYPE_CHECKING:
    from scar_tools.checks.commit_hook.verdict import Verdict

_PLACES_LISTED = 20


def configure_gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--staged", action="store_true", help="check the git index, not the working copy"
    )
    parser.add_argument(
        "--reveal", action="store_true", help="show private terms and paths; not for a public log"
    )
    add_json(parser)
    add_hook(parser)


def add_hook(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hook",
        nargs=argparse.REMAINDER,
        help="run as a git hook, on the files that follow; with none, on the staged change",
    )


def is_hook(args: argparse.Namespace) -> bool:
    """Whether to judge what a hook manager means. Earlier releases' entries say `--staged`."""
    return args.hook is not None or (args.staged and run_by_hand())


def run_hook(args: argparse.Namespace, gates: Collection[str], *, fix: bool = False) -> Output:
    from scar_tools.checks.commit_hook.verdict import judge

    names = None if args.hook is None else _without_flags(args)
    args.staged, args.reveal = True, getattr(args, "reveal", False)
    project = gated_project(args)
    if project.scope and os.path.exists(os.path.join(project.code_root, ".gitmodules")):
        from scar_tools.install.repository import Repository
        from scar_tools.install.submodules import gate_new

        gate_new(Repository(project.code_root))
    verdict = judge(project, gates, names, reveal=args.reveal, fix=fix, remind=not args.json)
    if verdict.passed and project.scope and os.path.exists(os.path.join(project.code_root, FILE)):
        own = judge(find_project(project.code_root), gates, names, fix=fix, remind=False)
        findings = [*verdict.findings, *own.findings]
        verdict = verdict._replace(passed=own.passed, findings=findings, blocked=own.blocked)
    if "leak" in gates and any(path.endswith(".toml") for path in verdict.added):
        from scar_tools.install.packaging import in_new_manifests

        if found := in_new_manifests(project, verdict.added):
            verdict = verdict._replace(passed=False, findings=[*verdict.findings, *found])
    data = gate_result(list(verdict.findings)).data
    return Output(data, _hook_text(verdict), int(not verdict.passed))


def _hook_text(verdict: "Verdict") -> Iterator[str]:
    explained = {finding for rule in verdict.blocked for finding in rule.findings}
    yield from folded([finding for finding in verdict.findings if finding not in explained])
    for rule in verdict.blocked:
        listed = rule.findings[:_PLACES_LISTED]
        yield from finding_lines(finding._replace(problem=rule.title) for finding in listed)
        if rest := len(rule.findings) - len(listed):
            yield f"  and {rest:,} more, which `scar scan` lists"
        waive = f"comment `scar: allow {rule.id} REASON` on the line, or alone above it"
        for label, text in (("Why:", rule.why), ("Do:", rule.action), ("Or waive it:", waive)):
            if text:
                yield f"  {paint(label, 'bold')} {printable(text, lines=False)}"
    for line in verdict.reminders:
        yield printable(line, lines=False)


def _without_flags(args: argparse.Namespace) -> list[str]:
    """The names after `--hook`. The entry's `args` come first, and a name may start with `-`."""
    words, cut = args.hook, 0
    while cut < len(words) and words[cut].startswith("-") and not os.path.lexists(words[cut]):
        cut += 2 if words[cut] == "--root" else 1
    if cut:
        layout = partial(argparse.HelpFormatter, width=92)  # to find the width, it imports shutil
        parser = argparse.ArgumentParser("scar --hook", formatter_class=layout, allow_abbrev=False)
        parser.add_argument("--root")
        configure_gate(parser)
        if unknown := parser.parse_known_args(words[:cut], args)[1]:
            raise ScarError(f"`{unknown[0]}` is neither a flag of this hook nor a file")
    return list(words[cut:])


def gated_project(args: argparse.Namespace) -> Project:
    """The project that a gate runs for. Doctor's probe is refused, so it cannot skip a gate."""
    if token := os.environ.get(PROBE):
        raise Refusal(f"reached by {PROBE}={token} in Scar {__version__}")
    project = find_project(args.root, staged=args.staged)
    if args.reveal and project.scope:
        raise ScarError("--reveal would show other scopes here", "use it in the brain's repository")
    return project


def run_gates(args: argparse.Namespace, gates: Collection[str], *, fix: bool = False) -> Output:
    if is_hook(args):
        return run_hook(args, gates, fix=fix)
    project = gated_project(args)
    findings = check_project(project, gates, staged=args.staged, reveal=args.reveal, fix=fix)
    return gate_result(findings)


class GateCommand:
    """Stands in for a module of cli/commands. Unlike `scar check`, it lets its gate fix files."""

    def __init__(self, gate: Gate) -> None:
        self.name = gate.name
        self.__doc__ = gate.help
        self.EXAMPLE = f"scar {gate.name}\nscar {gate.name} --staged"

    def configure(self, parser: argparse.ArgumentParser) -> None:
        configure_gate(parser)

    def run(self, args: argparse.Namespace) -> Output:
        return run_gates(args, [self.name], fix=True)
