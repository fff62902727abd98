"""Printing the commit hook's verdict."""

from scar_tools.checks.commit_hook.verdict import Blocked, Verdict
from scar_tools.cli.output import paint, print_findings, report
from scar_tools.text.terminal import printable

_PLACES_LISTED = 20


def print_verdict(verdict: Verdict, as_json: bool) -> int:
    """Print what there is to say, and return the exit code."""
    if as_json:
        report(list(verdict.findings), as_json)
    else:
        explained = {finding for rule in verdict.blocked for finding in rule.findings}
        report([finding for finding in verdict.findings if finding not in explained], as_json)
        for rule in verdict.blocked:
            _print_blocked(rule)
        for line in verdict.reminders:
            print(printable(line, lines=False))
    return int(not verdict.passed)


def _print_blocked(rule: Blocked) -> None:
    print_findings(f._replace(problem=rule.title) for f in rule.findings[:_PLACES_LISTED])
    if rest := len(rule.findings[_PLACES_LISTED:]):
        print(f"  and {rest:,} more, which `scar scan` lists")
    waive = f"comment `scar: allow {rule.id} REASON` on the line, or alone above it"
    for label, text in (("Why:", rule.why), ("Do:", rule.action), ("Or waive it:", waive)):
        if text:
            print(f"  {paint(label, 'bold')} {printable(text, lines=False)}")
