"""The template for a lesson from a fix: the change, and candidate checks with their hit counts."""

import re
from collections.abc import Iterator

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.writing.fix_records import Fix
from scar_tools.checks.scan.hits import ALL_OVER, Place
from scar_tools.curation.distill.briefs import changed_lines, quoted
from scar_tools.curation.distill.candidates import candidates
from scar_tools.curation.distill.shapes import check_advice
from scar_tools.text.terminal import one_line
from scar_tools.text.wording import plural

SCISSORS = "# ------------------------ >8 ------------------------"
_BELOW = "All that is below the line above is left out of the lesson."
_DIFF_LINES = 200


def with_fix(visible: VisibleRecords, text: str, fix: Fix, *, offer: bool = True) -> str:
    """A draft with the candidates as comments in its frontmatter, and the fix below it, masked."""
    head, _, body = text.partition("\n---\n")
    change = fix.change
    facts = {
        "Fix": fix.title,
        "Message": fix.description,
        "Files": ", ".join(change.files),
        "Introduced by": change.introduced_by,
        "Left out": change.left_out,
    }
    return "\n".join(
        [
            head,
            *(_offers(visible, fix) if offer and change.hunks else ()),
            "---",
            body.strip("\n"),
            SCISSORS,
            f"{_BELOW}\n",
            quoted(visible, facts) + "\n",
            *changed_lines(visible, change.hunks, _DIFF_LINES),
            f"\n{check_advice(change.hunks, visible.leaks.mask)}\n" if change.hunks else "",
        ]
    )


def without_fix(text: str) -> str:
    """An edited template, without what `with_fix` added."""
    own = text.partition(f"\n{SCISSORS}")[0].partition(f"\n{_BELOW}")[0]
    head, fence, body = own.partition("\n---")
    return re.sub(r"\n# .*", "", head) + fence + body + "\n"


def _offers(visible: VisibleRecords, fix: Fix) -> Iterator[str]:
    found = candidates(visible.brain, fix.change.hunks)
    # A pattern's escapes could hide a name from the scanner.
    plain = (re.sub(r"\\[bw]|\\", "", " ".join([c.pattern, *c.rewrite])) for c in found)
    offered = [c for c, text in zip(found, plain, strict=True) if visible.leaks.mask(text) == text]
    if not offered:
        yield "# For a check, add a `signature` in one of the shapes below."
        return
    yield "# For a check, uncomment one `signature` that describes the mistake, or write your own"
    yield "# in one of the shapes below. One with a `fix` lets `scar scan --fix` mend the others."
    for pattern, hits, rewrite in offered:
        yield f"# {plural(len(hits), 'hit')} today{_sample(visible, hits)}"
        yield f"# signature: {_quoted(pattern)}"
        if rewrite:
            yield "# signature: {{pattern: {}, fix: {}}}".format(*map(_quoted, rewrite))


def _quoted(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def _sample(visible: VisibleRecords, hits: list[Place]) -> str:
    if len(hits) > ALL_OVER:
        return ", so probably too broad"
    places = ", ".join(one_line(visible.leaks.mask(str(place))) for place in hits[:3])
    return f": {places}{', …' if hits[3:] else ''}" if hits else ""
