"""The gate's work on a draft whose records hold a fix: verify its signature, and give examples."""

from collections.abc import Iterable, Sequence

from scar_tools.brain.brain import Brain
from scar_tools.brain.fix_code import code_of, hunks_of
from scar_tools.brain.formats.change import Hunk, joined, read_changes
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.verification import Match, Verification, verify
from scar_tools.brain.writing.extracts import CONTEXT
from scar_tools.curation.distill.excerpts import (
    Mask,
    changed_code,
    examples_from,
    excerpt,
    syntax_tree,
)
from scar_tools.curation.distill.injection import spelled_out
from scar_tools.curation.distill.languages import language_globs
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.file_roles import role
from scar_tools.text.signatures.files import FileScanner
from scar_tools.text.signatures.model import BadPattern, Signature
from scar_tools.text.signatures.proof import FIX, tester
from scar_tools.text.signatures.rewrite_names import unbound
from scar_tools.text.wording import squeezed

MISSES, FIRES_AFTER = "distill.misses-before", "distill.fires-after"
FIX_DIFFERS = "distill.fix-differs"
_MOST_LINES = 4
_SHORTEST_LINE = 12


def checked(
    brain: Brain, signature: Signature, records: Sequence[Record], mask: Mask, *, is_new: bool
) -> tuple[Signature, list[Finding]]:
    """The signature with the examples that it lacked, and what it got wrong on the real code.

    A new regex without `paths` is given those of the languages in which it finds the mistake.
    """
    fixes = [hunks for record in records if (hunks := code_of(brain.project, record))]
    try:
        fires = tester(signature)
        fires("")
    except BadPattern:  # lint reports that
        return signature, []
    if not fixes and any(read_changes(record.body) for record in records):
        problem = "the check was not verified: the fix changed no lines that Scar can read"
        return signature, [Finding("", 1, MISSES, WARNING, problem)]
    results = [verify(signature, hunks) for hunks in fixes]
    wrong = [match for result in results for match in result.wrong]
    caught = [match for result in results for match in result.caught]
    if wrong:
        problem = f"the check still fires after the fix, on {_listed(wrong, mask)}"
        advice = "narrow the pattern" + syntax_tree(signature, wrong[0], mask)
        return signature, [Finding("", 1, FIRES_AFTER, ERROR, problem, advice)]
    # A fix need not hold the command that it was about, nor the mistake of another record.
    required = signature.kind != "command" and len(fixes) == len(records) and not caught
    findings = [
        Finding("", 1, MISSES, ERROR if required else WARNING, *missed(signature, *pair, mask))
        for pair in zip(fixes, results, strict=True)
        if not pair[1].verified
    ]
    findings += _rewrite_findings(signature, results, mask)
    if is_new and signature.kind == "regex" and not signature.paths:
        signature = signature._replace(paths=language_globs(m.hunk.path for m in caught))
    bad, good = examples_from(caught, fires, mask)
    bad, good = signature.fires_on or bad, signature.passes_on or good
    return signature._replace(fires_on=bad, passes_on=good), findings


def _rewrite_findings(
    signature: Signature, results: list[Verification], mask: Mask
) -> list[Finding]:
    caught = [match for result in results if result.verified for match in result.caught]
    if signature.fix is None or not caught:
        return []
    if names := unbound(
        signature, {match.hunk.text(sign) for match in caught[:1] for sign in "-+"}
    ):
        problem = f"the `fix` names `{mask(names[0])}`, a local that the rule does not bind"
        advice = "capture it with a metavariable, or leave the `fix` out"
        return [Finding("", 1, FIX, ERROR, problem, advice)]
    if any(result.fix_verified for result in results):
        return []
    problem = f"the rewrite does not give what the fix wrote at {_listed(caught, mask)}"
    return [
        Finding("", 1, FIX_DIFFERS, WARNING, problem, "read `scar scan --diff` before using it")
    ]


def private_fixes(brain: Brain, lesson: Lesson, records: Iterable[Record]) -> list[Record]:
    """The records whose code a public lesson, or one of another scope or none, may not show."""
    if brain.settings.public_repository:
        return []
    fixes = filter(hunks_of, records)
    return [fix for fix in fixes if lesson.public or fix.scope not in ("", lesson.scope)]


def copies_a_fix(examples: Iterable[str], records: Iterable[Record]) -> bool:
    """Whether an example holds a whole line of a record's extract."""
    rows = {squeezed(row[1:]) for r in records for hunk in hunks_of(r) for row in hunk.rows}
    text = squeezed("\n".join(examples))
    return any(len(row) >= _SHORTEST_LINE and row in text for row in rows)


def missed(
    signature: Signature, hunks: list[Hunk], result: Verification, mask: Mask
) -> tuple[str, str]:
    """The problem and the remedy for a signature that does not tell before from after."""
    scanner = FileScanner({"": signature})
    hunks = sorted(joined(hunks), key=lambda hunk: role(hunk.path))
    read = [hunk for hunk in hunks if scanner.reads(hunk.path)]
    if not read and signature.kind != "command":
        problem = f"the check does not read {mask(hunks[0].path)}, which the fix changed"
        return problem, "widen its `paths`, or correct its `language`"
    if result.only_in_comments:
        problem = f"the check fires only on a comment, {_listed(result.caught, mask)}"
        return problem, "to have it verified, make it match the faulty code"
    if result.caught:
        problem = "the check was not verified: git lacks the fix, and its record cuts a long line"
        return problem, "fetch the fix's commit"
    if result.unchanged:
        nearest = sorted(result.unchanged, key=lambda match: -_changes_near(match))
        problem = f"the check fires both before and after the fix, on {_listed(nearest, mask)}"
        tree = syntax_tree(signature, nearest[0], mask)
        return problem, f"make it match something that the fix changed{tree}"
    removed, added = (changed_code(read or hunks, sign) for sign in "-+")
    tree = syntax_tree(signature, (removed or added)[0], mask) if removed or added else ""
    if not removed:
        problem = "the check does not fire before the fix, which only added lines"
        around = "that lacks them" if signature.kind == "ast" else r"around them, joined by `\n\s*`"
        return problem, f"match the code {around}, or leave it out{tree}"
    problem = f"the check does not fire before the fix, on {_listed(removed, mask)}"
    return problem, f"make it match the mistake{tree}"


def _changes_near(match: Match) -> int:
    rows = match.hunk.rows[max(match.rows[0] - CONTEXT, 0) : match.rows[-1] + CONTEXT]
    return sum(row[0] != " " for row in rows)


def _listed(matches: list[Match], mask: Mask) -> str:
    lines = (f"{m.place}: {squeezed(excerpt(m.hunk, m.rows))}" for m in matches[:_MOST_LINES])
    shown = [f"[{spelled_out(mask(line))[:240]}]" for line in lines]
    more = len(matches) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")
