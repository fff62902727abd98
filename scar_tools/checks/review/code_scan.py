"""Scanning a change's code with the checks that would be in force once it is merged."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.checks.review.compare import Pair, Sides, compare
from scar_tools.checks.review.model import FiredCheck
from scar_tools.checks.review.redaction import Redactor
from scar_tools.checks.scan.changes import added_by, scan_change
from scar_tools.checks.scan.lifted_rules import lifted_rules
from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.findings import WARNING, Finding
from scar_tools.git.changes import StagedChange, inside
from scar_tools.git.repository import Git
from scar_tools.text.signatures.waivers import waivers_on


class CodeVerdict(NamedTuple):
    """Paths start at the brain's root, as the redactor expects."""

    fired: dict[Finding, FiredCheck]  # each hit without a waiver, and its lesson
    warnings: set[Finding]  # of new waivers, and of what was not scanned
    matched: set[str]  # the ids of the lessons that fired, waived or not


def scans_in_force(sides: Sides, pairs: list[Pair]) -> list[Scan]:
    """The change's checks, then the base's rules that it lacks.

    So a change cannot lift a rule and break it. A lesson that only the base has changed since they
    parted counts as the base has it.
    """
    head, tip = sides.head, sides.tip
    ours = {pair.old.id for pair in pairs if pair.old}
    theirs = [pair for pair in compare(sides.base, tip) if not (pair.old and pair.old.id in ours)]
    outdated = {pair.old.id for pair in theirs if pair.old}
    scans = [Scan(head, head.signed.keys() - outdated)]
    if only := lifted_rules(tip, head) | {pair.new.id for pair in theirs if pair.new}:
        scans.append(Scan(tip, only))
    return scans


def scan_code(sides: Sides, scans: list[Scan], redactor: Redactor) -> CodeVerdict:
    places: dict[tuple[str, str, int], tuple[Hit, Brain]] = {}
    warnings: set[Finding] = set()
    for scan in scans:
        brain = scan.brain
        change = sides.change.under(Git(brain.project.code_root))
        for hit in scan_change(scan, change):
            hit = hit._replace(path=from_root(brain, hit.path))
            place = sides.head.resolve(hit.lesson) or hit.lesson, hit.path, hit.line
            first = places.setdefault(place, (hit, brain))[0]
            if hit.blocks and not (first.blocks or first.waived):
                places[place] = hit, brain
        for found in (*scan.gaps(), *_new_waivers(scan, change, redactor)):
            if found.code != "scan.signature-skipped":
                warnings.add(found._replace(path=from_root(brain, found.path)))
            elif brain is sides.head:  # a fault of the base's may be what this change mends
                warnings.add(found)
    fired = dict(_findings(sides, places.values(), redactor))
    return CodeVerdict(fired, warnings, {name for name, _, _ in places})


def from_root(brain: Brain, path: str) -> str:
    """A path in the brain's code, from the brain's root."""
    root = brain.project.root_in_code
    return posixpath.relpath(path, root) if root else path


def _findings(
    sides: Sides, hits: Iterable[tuple[Hit, Brain]], redactor: Redactor
) -> Iterator[tuple[Finding, FiredCheck]]:
    checks: dict[tuple[str, Brain], FiredCheck] = {}
    for hit, brain in hits:
        if hit.waived:
            continue
        if (key := (hit.lesson, brain)) not in checks:
            lesson = Audience(brain).lesson(hit.lesson)
            title, action = (redactor.prose(text, lesson) for text in (hit.title, hit.action))
            checks[key] = FiredCheck(redactor.name(lesson.id), title, action)
        check = checks[key]
        fix = hit.fix and redactor.code(hit.fix, brain.lesson(hit.lesson))
        if fix is not None and fix == hit.fix:
            check = check._replace(fix=fix, region=hit.region)
        found = hit._replace(title=check.title, action=check.action, fix=fix).finding()
        yield found if brain is sides.head else found.with_note("as the base has it"), check


def _new_waivers(scan: Scan, change: StagedChange, redactor: Redactor) -> Iterator[Finding]:
    """Each added waiver of a real lesson, whether the line that it excuses is old or new."""
    for diff in change.diffs[0]:
        path = inside(change.git, diff.path)
        if not (path and scan.covers(path) and (diff.binary or b"scar:" in diff.hunks.lower())):
            continue
        for line, text in added_by(scan, change.git, diff).items():
            for waiver in waivers_on(text, line, scan.waivable):
                name = scan.waivable.get(waiver.id)
                if name in scan.signatures and waiver.reason:
                    message = f"a new waiver of `{name}`: {redactor.comment(waiver.reason)}"
                    yield Finding(path, line, "review.new-waiver", WARNING, message)
