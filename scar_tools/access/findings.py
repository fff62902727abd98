"""The brain's findings, as an attached repository may see them."""

from scar_tools.brain.brain import Brain
from scar_tools.findings import ERROR, WARNING, Finding


def for_scope(brain: Brain, findings: list[Finding]) -> list[Finding]:
    """Findings on this scope's own files. The rest are only counted: a path may name a client."""
    scope = brain.project.scope
    own = {path for path, lesson in brain.lesson_files.items() if lesson.scope == scope}
    own |= {path for path, record in brain.record_files.items() if record.scope == scope}
    shown = [
        finding._replace(message=finding.message.partition("; did you mean")[0])
        for finding in findings
        if finding.path in own
    ]
    if hidden := [finding for finding in findings if finding.path not in own]:
        severity = ERROR if any(finding.severity == ERROR for finding in hidden) else WARNING
        message = (
            f"findings on files outside this scope: {len(hidden)}; "
            "run this in the brain's own repository to see them"
        )
        shown.append(Finding("scar.toml", 1, "check.elsewhere", severity, message))
    return shown
