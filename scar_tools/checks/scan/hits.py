"""Where a new signature fires in today's code."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.verification import verified_json
from scar_tools.checks.scan.scanner import Scan
from scar_tools.checks.scan.whole_files import file_text, scan_paths
from scar_tools.errors import ScarError
from scar_tools.git.repository import Git
from scar_tools.git.worktree import tracked_or_new
from scar_tools.progress import warn
from scar_tools.text.signatures.files import FileScanner
from scar_tools.text.signatures.model import Signature
from scar_tools.text.wording import plural

ALL_OVER = 20  # more places than this are seldom all mistakes
_MOST_LISTED = 10
VERIFIED = "the check fires on the real code before the fix, and not after it"
TOO_BROAD = "fires all over, so it is probably too broad; narrow its pattern or its `paths`"


class Place(NamedTuple):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def lesson_hits(brain: Brain, lesson_id: str) -> list[Place] | None:
    """The places without a waiver. None if the lesson has no signature to run on this code."""
    if brain.project.unattached or not brain.lessons[lesson_id].has_signature:
        return None
    scan = Scan(brain, [lesson_id])
    if all(signature.kind == "command" for signature in scan.signatures.values()):
        return None
    try:
        return [Place(hit.path, hit.line) for hit in scan_paths(scan) if not hit.waived]
    except ScarError as error:  # the lesson has been written, so this must not fail its command
        warn(f"the check was not run: {error}")
        return None


def trial_hits(brain: Brain, signatures: Mapping[str, Signature]) -> dict[str, list[Place]]:
    """The places for signatures that no lesson has yet, by their names."""
    found: dict[str, list[Place]] = {name: [] for name in signatures}
    scan, files, git = Scan(brain, ()), FileScanner(signatures), Git(brain.project.code_root)
    for name in sorted(set(tracked_or_new(git))) if signatures else ():
        path = name.removeprefix(git.prefix)
        if scan.covers(path) and files.reads(path):
            hits = files.scan(path, file_text(scan, path, os.path.join(git.top, name)))
            for check, line in dict.fromkeys((hit.name, hit.line) for hit in hits):
                found[check].append(Place(path, line))
    return found


def check_lines(brain: Brain, lesson_id: str) -> list[str]:
    """What to tell the writer of a signature: whether it is verified, and where it fires."""
    said = verified_json(brain, lesson_id)
    lines = [f"Verified: {VERIFIED}."] if said["verified"] else []
    lines += ["Its rewrite gives what the fix wrote."] if said["fix_verified"] else []
    places = lesson_hits(brain, lesson_id)
    if not places:
        return lines if places is None else [*lines, "It fires nowhere in today's code."]
    more = len(places) - _MOST_LISTED
    return [
        *lines,
        f"This is still in {plural(len(places), 'place')}:",
        *(f"  {place}" for place in places[:_MOST_LISTED]),
        *([f"  and {more:,} more, which `scar scan` lists"] if more > 0 else []),
        *([f"Warning: the check {TOO_BROAD}."] if len(places) > ALL_OVER else []),
    ]
