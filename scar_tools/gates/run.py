"""Running the gates on a brain."""

from collections.abc import Collection, Iterable

from scar_tools.access.denylists import readable_terms
from scar_tools.access.leak_check import LeakCheck
from scar_tools.brain.brain import Brain
from scar_tools.errors import ScarError
from scar_tools.findings import Finding
from scar_tools.gates import cap, lint
from scar_tools.gates.baseline import Parents
from scar_tools.gates.leak import LeakGate
from scar_tools.git.repository import GitError
from scar_tools.privacy.denylist import Term

GATES = ("lint", "cap", "leak")


def check(
    brain: Brain,
    gates: Collection[str] = GATES,
    *,
    parents: list[str] | None = None,
    extra_terms: Iterable[Term] = (),
    reveal: bool = False,
    fix: bool = False,
) -> list[Finding]:
    """Every finding, in order and fit for a public log. With `fix`, confidence is rewritten.

    The index, or a commit that is given `parents`, answers only for what it brings in and for
    leaks. Anything else is judged strictly.
    """
    leaks = _leak_check(brain, "leak" in gates, extra_terms, reveal)
    with leaks.masking_errors():
        findings = _judge(brain, gates, Parents(brain, parents), parents is not None)
        if fix and findings:
            findings = cap.lower(brain, findings)
        if "leak" in gates:
            findings += LeakGate(leaks).findings()
    return leaks.masked(sorted(set(findings)))


def _judge(brain: Brain, gates: Collection[str], parents: Parents, lenient: bool) -> list[Finding]:
    lenient = lenient or brain.tree.kind == "index"
    findings: list[Finding] = []
    if "lint" in gates:
        findings = [finding for each in lint.OF_EACH_FILE for finding in each(brain)]
        findings = parents.news(findings) if lenient else findings
        findings += parents.excuse_rules([f for each in lint.ACROSS_FILES for f in each(brain)])
    if "cap" in gates:
        findings += cap.over_ceiling(brain)
    return parents.excuse(findings) if lenient else findings


def _leak_check(brain: Brain, needed: bool, extra_terms: Iterable[Term], reveal: bool) -> LeakCheck:
    """Lint and cap use the denylist only to mask what they print, so a broken one will do."""
    try:
        return LeakCheck(brain, extra_terms=extra_terms, reveal=reveal)
    except ScarError as error:
        if needed or isinstance(error, GitError):
            raise
        return LeakCheck(brain, terms=readable_terms(brain), extra_terms=extra_terms, reveal=reveal)
