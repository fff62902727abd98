"""Finding the lesson that already covers a new failure."""

from collections.abc import Sequence

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.formats.change import Hunk
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.verification import verify
from scar_tools.checks.scan.scanner import Scan
from scar_tools.curation.distill.duplicates import claim_of, claims
from scar_tools.text.clusters import best_matches

_SAME_CLAIM = 0.35


def covering(visible: VisibleRecords, draft: Lesson, hunks: Sequence[Hunk], scope: str) -> str:
    """The id of a lesson whose signature the fix verifies, or else of one with a like claim."""
    brain, lessons = visible.brain, visible.audience.lessons
    names = [
        name
        for name in sorted(visible.served_in(scope))
        if (lessons[name].kind, lessons[name].status) == ("lesson", "active")
        and lessons[name].scope in ("", scope)
    ]
    for name, signature in Scan(brain, names).signatures.items() if hunks else ():
        if verify(signature, hunks).verified:
            return name
    known, claim = claims(brain), claim_of(draft)
    among = [known[name].words | known[name].triggers for name in names]
    (best,) = best_matches([claim.words | claim.triggers], among, _SAME_CLAIM)
    return names[best[0].place] if best else ""
