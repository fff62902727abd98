"""The gate's work on a draft whose records hold a fix: verify its signature, and give examples."""

import difflib
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import Hunk, read_changes
from scar_tools.brain.formats.model import Lesson, Record
from scar_tools.brain.verification import Match, Verification, hunks_of, verify
from scar_tools.curation.distill.injection import spelled_out
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.text.signatures.matcher import Matcher
from scar_tools.text.signatures.model import BadPattern, Signature
from scar_tools.text.signatures.proof import tester
from scar_tools.text.wording import squeezed

MISSES, FIRES_AFTER = "distill.misses-before", "distill.fires-after"
_MOST_LINES = 4
_MOST_EXAMPLES = 2
_SHORTEST_LINE = 12
Mask = Callable[[str], str]


def checked(
    signature: Signature, records: Sequence[Record], mask: Mask
) -> tuple[Signature, list[Finding]]:
    """The signature with the examples that it lacked, and what it got wrong on the real code."""
    fixes = [hunks for record in records if (hunks := hunks_of(record))]
    try:
        fires = tester(signature)
        fires("")
    except BadPattern:  # lint reports that
        return signature, []
    if not fixes and any(read_changes(record.body) for record in records):
        problem = "the check was not verified: the record has none of the fix's lines"
        return signature, [Finding("", 1, MISSES, WARNING, problem)]
    results = [verify(signature, hunks) for hunks in fixes]
    wrong = [match for result in results for match in result.wrong]
    caught = [match for result in results for match in result.caught]
    # A fix need not hold the command that it was about, nor the mistake of another record.
    required = signature.kind != "command" and len(fixes) == len(records)
    if wrong:
        problem = f"the check still fires after the fix, on {_listed(_quoted(wrong), mask)}"
        return signature, [Finding("", 1, FIRES_AFTER, ERROR, problem, "narrow the pattern")]
    if not caught:
        severity = ERROR if required else WARNING
        missed = [_missed(signature, *pair, mask) for pair in zip(fixes, results, strict=True)]
        return signature, [Finding("", 1, MISSES, severity, *words) for words in missed[:1]]
    bad = _examples(map(_before, caught), fires, mask)
    good = _examples(map(_after, caught), lambda text: not fires(text), mask)
    examples = signature.fires_on or bad, signature.passes_on or good
    return signature._replace(fires_on=examples[0], passes_on=examples[1]), []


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


def _missed(
    signature: Signature, hunks: list[Hunk], result: Verification, mask: Mask
) -> tuple[str, str]:
    """The problem and the fix for a signature that does not tell before from after."""
    matcher = Matcher({"": signature})
    read = [hunk for hunk in hunks if matcher.reads(hunk.path)]
    if not read and signature.kind != "command":
        problem = f"the check does not read {mask(hunks[0].path)}, which the fix changed"
        return problem, "widen its `paths`, or correct its `language`"
    if result.unchanged:
        lines = _listed(_quoted(result.unchanged), mask)
        problem = f"the check fires both before and after the fix, on {lines}"
        return problem, "make it match something that the fix changed"
    removed = [
        Match(hunk, "-", (index,))
        for hunk in read or hunks
        for index, row in enumerate(hunk.rows)
        if row[0] == "-" and row[1:].strip()
    ]
    if not removed:
        problem = "the check does not fire before the fix, which only added lines"
        return problem, r"match the lines around them, joined by `\n\s*`, or leave it out"
    problem = f"the check does not fire before the fix, on {_listed(_quoted(removed), mask)}"
    return problem, "make it match the mistake"


def _quoted(matches: list[Match]) -> list[str]:
    return [f"{match.place}: {' '.join(' '.join(match.lines).split())}" for match in matches]


def _listed(lines: list[str], mask: Mask) -> str:
    shown = [f"[{spelled_out(mask(line))[:240]}]" for line in lines[:_MOST_LINES]]
    more = len(lines) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")


def _examples(
    choices: Iterable[Iterator[list[str]]], suits: Callable[[str], bool], mask: Mask
) -> tuple[str, ...]:
    """For each match, the first of its excerpts that, masked, is still a true example."""
    found = []
    for excerpts in choices:
        texts = ("\n".join(lines) for lines in excerpts)
        forms = (mask(form) for text in texts for form in (textwrap.dedent(text).strip(), text))
        found.append(next((form for form in forms if form.strip() and suits(form)), ""))
    return tuple(dict.fromkeys(filter(None, found)))[:_MOST_EXAMPLES]


def _before(match: Match) -> Iterator[list[str]]:
    yield match.lines
    yield from _widening(match, "-")


def _after(match: Match) -> Iterator[list[str]]:
    """What took the match's place: the most similar added line, then more and more around it."""
    if len(match.rows) == 1:
        added = {line.strip(): line for line in match.hunk.changed("+")}
        for close in difflib.get_close_matches(match.lines[0].strip(), added, n=1, cutoff=0.4):
            yield [added[close]]
    yield from _widening(match, "+")


def _widening(match: Match, sign: str) -> Iterator[list[str]]:
    rows, first, last = match.hunk.rows, match.rows[0], match.rows[-1]
    while last + 1 < len(rows) and rows[last + 1][0] != " " and last < match.rows[-1] + 8:
        last += 1
    for margin in (0, 1, 3, len(rows)):
        near = rows[max(first - margin, 0) : last + margin + 1]
        yield [row[1:] for row in near if row[0] in (sign, " ")]
