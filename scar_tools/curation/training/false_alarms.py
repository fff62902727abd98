"""The false-alarm flag's examples: signature hits, each labelled by what became of it.

A hit that was waived or dismissed was false. One that earned a `help`, or whose code was then
changed, was true. One that is still there and has no vote has no label.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.brain import logs
from scar_tools.brain.attachments import attached_to
from scar_tools.brain.brain import Brain
from scar_tools.checks.scan import false_alarms
from scar_tools.checks.scan.scanner import LOG, Scan
from scar_tools.checks.scan.whole_files import file_text, scan_paths
from scar_tools.curation.training.learner import Example, local_votes
from scar_tools.curation.training.linear import LinearLearner
from scar_tools.errors import ScarError
from scar_tools.progress import warn

_VERDICTS = {"dismiss": True, "help": False}


class LoggedHit(NamedTuple):
    """Identifies a hit across scans, even after its line has moved."""

    scope: str
    lesson: str
    path: str
    code: str


class HitEvent(NamedTuple):
    at: str
    waived: bool


class FalseAlarmFlag(LinearLearner):
    name = false_alarms.NAME
    label = "False-alarm flag"
    rule = "every hit is taken at its word"
    source = "check hits that were waived, dismissed or fixed"
    fewest_lessons = 5
    yes, no = "false alarms", "true ones"

    def labelled(self, brain: Brain) -> Iterator[Example]:
        if not any(facts.has_signature for facts in brain.lessons.values()):
            return
        hits = logged_hits(brain)
        labels: dict[LoggedHit, bool | None] = {}
        waived = [place for place, seen in hits.items() if any(one.waived for one in seen)]
        for scan in _scans(brain):
            labels |= dict.fromkeys(_fixed(scan, list(hits)), False)
            waived += _waived(scan)
        labels |= _voted(brain, hits) | dict.fromkeys(waived, True)
        for place, label in labels.items():
            if label is not None:
                given = false_alarms.features(place.path, place.code)
                yield Example(
                    place.lesson, hits[place][0].at if place in hits else "", given, label
                )


def logged_hits(brain: Brain) -> dict[LoggedHit, list[HitEvent]]:
    hits: dict[LoggedHit, list[HitEvent]] = {}
    for event in logs.read(brain.project, LOG):
        scope, name, path, text, at = (
            str(event.get(key) or "") for key in ("scope", "lesson", "path", "text", "at")
        )
        if lesson := brain.resolve(name):
            place = LoggedHit(scope, lesson, path, false_alarms.matched_code(text))
            hits.setdefault(place, []).append(HitEvent(at, event.get("waived") is True))
    return hits


def _scans(brain: Brain) -> Iterator[Scan]:
    """Yield a scan of the brain's own repository and of each attached one."""
    project = brain.project
    yield Scan(brain)
    for attached in attached_to(project.root):
        there = project._replace(code_root=attached.path, scope=attached.scope)
        yield Scan(Brain(there, cache=brain.cache))


def _waived(scan: Scan) -> list[LoggedHit]:
    scope = scan.brain.project.scope
    try:
        hits = [hit for hit in scan_paths(scan) if hit.waived]
    except ScarError:  # its text could name a file of another scope
        warn("a repository's waivers were left out; `scar scan` there says what cannot be read")
        return []
    return [LoggedHit(scope, h.lesson, h.path, false_alarms.matched_code(h.text)) for h in hits]


def _fixed(scan: Scan, places: list[LoggedHit]) -> Iterator[LoggedHit]:
    """Yield the hits whose code has left its file. Narrowing a signature is not a fix."""
    project, by_path = scan.brain.project, defaultdict(list)
    for place in places:
        if place.scope == project.scope and place.path:
            by_path[place.path].append(place)
    for path, found in by_path.items():
        try:
            text = file_text(scan, path, os.path.join(project.code_root, path))
        except (ScarError, ValueError):
            continue
        if text := "".join(text.split()):
            yield from (place for place in found if _first_line(place.code) not in text)


def _first_line(code: str) -> str:
    """Return the code's first line without spaces, up to any redacted credential."""
    return "".join(re.split(r"(?i)\n|\W?redacted", code)[0].split())


def _voted(brain: Brain, hits: dict[LoggedHit, list[HitEvent]]) -> dict[LoggedHit, bool | None]:
    """Label hits by votes. A vote goes to the file in its note, or to the last scan's only hit.

    If a dismissal could mean any of several hits, they all get None.
    """
    by_lesson = defaultdict(list)
    for place in hits:
        by_lesson[place.lesson].append(place)
    labels: dict[LoggedHit, bool | None] = {}
    for vote in local_votes(brain, _VERDICTS):
        times = {
            place: max(recent)
            for place in by_lesson.get(vote.lesson, ())
            if place.scope == vote.scope
            if (recent := [s.at for s in hits[place] if not s.waived and vote.could_concern(s.at)])
        }
        last = max(times.values(), default="")
        latest = [place for place, at in times.items() if at == last]
        if meant := _named(vote.task, list(times)) or (latest if len(latest) == 1 else []):
            labels |= dict.fromkeys(meant, _VERDICTS[vote.outcome])
        elif vote.outcome == "dismiss":
            labels = dict.fromkeys(latest) | labels
    for lesson, places in by_lesson.items():
        for outcome in brain.history.outcomes(brain.lessons[lesson]):
            if outcome.outcome in _VERDICTS:
                labels |= dict.fromkeys(_named(outcome.note, places), _VERDICTS[outcome.outcome])
    return labels


def _named(note: str, places: list[LoggedHit]) -> list[LoggedHit]:
    words = {word.rstrip(".").removeprefix("./") for word in re.split(r"[\s:,;()`'\"]+", note)}
    return [place for place in places if place.path and place.path in words]
