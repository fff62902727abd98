"""Running the gates that read a brain."""

from collections.abc import Collection, Iterable

from scar_tools.brain.access.denylists import readable_terms
from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.mentions import mention_warnings
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import is_local
from scar_tools.brain.project import Project
from scar_tools.checks.gates import cap, lint, moves
from scar_tools.checks.gates.baseline import Baseline
from scar_tools.checks.gates.context import GateContext
from scar_tools.checks.gates.table import BRAIN_GATES
from scar_tools.errors import ScarError
from scar_tools.findings import WARNING, Finding
from scar_tools.git.diffs import FileDiff
from scar_tools.git.repository import GitError, find_top
from scar_tools.privacy.denylist import Term


def check_project(
    project: Project,
    gates: Collection[str] = BRAIN_GATES,
    *,
    staged: bool = False,
    reveal: bool = False,
    fix: bool = False,
) -> list[Finding]:
    """The findings for the working copy or the index of the repository that Scar is run from."""
    if project.scope:
        from scar_tools.brain.access.scope import Audience, held_back_warnings

        brain = Brain(project)
        # A commit in an attached repository holds no brain, so the brain's faults never stop it.
        found = [] if staged else Audience(brain).findings(check(brain, gates, fix=fix))
        found += held_back_warnings(brain)
    else:
        brain = Brain.in_git(project) if staged else Brain(project)
        found = check(brain, gates, reveal=reveal, fix=fix)
    is_public = brain.settings.public_repository and not project.scope and find_top(project.root)
    if "leak" in gates and (is_public or (staged and project.scope)):
        from scar_tools.checks.gates.leak_in_code import CodeLeakGate

        gate = CodeLeakGate(brain, reveal=reveal and not project.scope)
        found += gate.staged() if staged else gate.tracked()
    return found


def check(
    brain: Brain,
    gates: Collection[str] = BRAIN_GATES,
    *,
    parents: list[str] | None = None,
    diffs: list[list[FileDiff]] | None = None,
    extra_terms: Iterable[Term] = (),
    reveal: bool = False,
    fix: bool = False,
    strict: bool = False,
) -> list[Finding]:
    """The findings for one snapshot of a brain, sorted and masked for a public log.

    For the index, or a commit whose `parents` are given, a fault that was there before is only a
    warning, unless it is a leak. With `fix`, a gate may rewrite the working copy. A fault in a
    local draft or record, which every branch sees, is only a warning too, unless `strict`.
    """
    leaks = leak_check(brain, "leak" in gates, extra_terms, reveal)
    is_change = parents is not None or brain.tree.kind == "index"
    context = GateContext(brain, Baseline(brain, parents, diffs), leaks, is_change, fix)
    findings: set[Finding] = set()
    with leaks.masking_errors():
        for name in gates:
            findings.update(_GATES[name](context))
    return leaks.masked(sorted(findings if strict else map(_excused_if_local, findings)))


def _excused_if_local(finding: Finding) -> Finding:
    excused = is_local(finding.path) and not finding.code.startswith("leak.")
    return finding._replace(severity=WARNING) if excused else finding


def _lint(context: GateContext) -> list[Finding]:
    brain, baseline = context.brain, context.baseline
    found = [finding for check in lint.OF_EACH_FILE for finding in check(brain)]
    if context.is_change:
        found = baseline.without_old_warnings(found)
    found += mention_warnings(brain, baseline.is_touched if context.is_change else None)
    found += baseline.excuse_rules([f for check in lint.ACROSS_FILES for f in check(brain)])
    return (
        [*baseline.excuse(found), *moves.findings(brain, baseline)] if context.is_change else found
    )


def _cap(context: GateContext) -> list[Finding]:
    found = list(cap.over_ceiling(context.brain))
    if context.is_change:
        found = context.baseline.excuse(found)
    return cap.lower(context.brain, found) if context.fix and found else found


def _leak(context: GateContext) -> list[Finding]:
    from scar_tools.checks.gates import leak

    return list(leak.findings(context))


_GATES = {"lint": _lint, "cap": _cap, "leak": _leak}


def leak_check(
    brain: Brain, needed: bool = False, extra_terms: Iterable[Term] = (), reveal: bool = False
) -> LeakCheck:
    """Unless the leak gate runs, a broken denylist is no error: it only masks the output."""
    try:
        return LeakCheck(brain, extra_terms=extra_terms, reveal=reveal)
    except ScarError as error:
        if needed or isinstance(error, GitError):
            raise
        return LeakCheck(brain, terms=readable_terms(brain), extra_terms=extra_terms, reveal=reveal)
