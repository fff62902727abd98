"""The backtest: replaying history to see which commits a rule would have stopped."""

from collections import Counter
from typing import NamedTuple

from scar_tools.checks.review.model import Backtest, FileLine, Stopped
from scar_tools.checks.scan.changes import new_hits, opening
from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.checks.scan.whole_files import blob_text, scan_commit
from scar_tools.git.changes import inside
from scar_tools.git.diffs import FileDiff
from scar_tools.git.log import Commit, commit_before, count_commits
from scar_tools.git.prefetch import PrefetchingGit
from scar_tools.git.repository import Git
from scar_tools.git.reverts import reverted_ids
from scar_tools.progress import progress

COMMITS = 500


class _Live(NamedTuple):
    """A hit that is still in the code, and the commit that first brought it."""

    commit: str
    hit: Hit


def backtest(scan: Scan, git: Git, commits: int | None = None) -> dict[str, Backtest]:
    """The backtest of each signature that reads files, by id, from one pass over history.

    Unless `commits` is given, it reaches back past the oldest record that any of them cites.
    """
    names = [name for name, signature in scan.signatures.items() if signature.kind != "command"]
    head = git.commit("HEAD") if names else ""
    if not head:
        return {}
    today = scan_commit(scan, git, head)
    commits = _reach(scan, git, head, today) if commits is None else commits
    past = PrefetchingGit(git, scan.reads)
    replay, count = _Replay(scan, past), 0
    for commit in progress(past.commits(head, commits), "backtest", commits):
        replay.apply(commit)
        count += 1
    replay.settle(today)
    return {
        name: Backtest(
            commits=count,
            stopped=tuple(row for key, row in reversed(replay.stopped.items()) if key[0] == name),
            hits=tuple(
                FileLine(h.path, h.line) for h in today if h.lesson == name and not h.waived
            ),
            waived=sum(hit.waived for hit in today if hit.lesson == name),
        )
        for name in names
    }


def _reach(scan: Scan, git: Git, head: str, today: list[Hit]) -> int:
    """How many commits to replay. The one that caused a failure is older than its record."""
    brain = scan.brain
    cited = (r for name in scan.signatures for r in brain.history.records(brain.lessons[name]))
    oldest = min((record.date for record in cited if record.date), default="")
    if not oldest:
        return COMMITS
    count = count_commits(git, head, max(oldest, "1971-01-01")) + COMMITS
    start = commit_before(git, head, count)
    # A hit from before even those, which has gone since, may be the failure itself.
    gone = set(map(opening, scan_commit(scan, git, start) if start else ())) - set(
        map(opening, today)
    )
    return count_commits(git, head) if gone else count


class _Replay:
    """Follows each hit from the commit that brought it to the one that took it away."""

    def __init__(self, scan: Scan, git: Git) -> None:
        self.scan = scan
        self.git = git
        self.stopped: dict[tuple[str, str], Stopped] = {}  # by lesson and commit
        self._live: dict[str, list[_Live]] = {}  # by path

    def apply(self, commit: Commit) -> None:
        hits = [h for diff in commit.diffs for h in new_hits(self.scan, self.git, diff, quick=True)]
        lost = [(diff, live) for diff in commit.diffs for live in self._take_lost(diff)]
        for diff, live in lost:
            # A line that was reworded, waived or moved, and still fires, was not fixed.
            if successor := _successor(live.hit, inside(self.git, diff.path), hits):
                self._live.setdefault(successor.path, []).append(_Live(live.commit, successor))
            else:
                later = "fixed" if diff.path else "deleted"
                self._mark(live.hit.lesson, live.commit, later, commit.id)
        reverted = tuple(reverted_ids(commit))
        for lesson, earlier in self.stopped if reverted else ():
            if earlier.startswith(reverted):
                self._mark(lesson, earlier, "reverted", commit.id)
        for hit in hits:
            if not hit.waived:
                self._stop(commit, hit)

    def settle(self, today: list[Hit]) -> None:
        """Mark as fixed each live hit that `today` lacks: a merge, not replayed, removed it."""
        left = {*map(opening, today), *((hit.lesson, hit.path) for hit in today)}
        for path, lives in self._live.items():
            for commit, hit in lives:
                if left.isdisjoint([opening(hit), (hit.lesson, path)]):
                    self._mark(hit.lesson, commit, "fixed", "")

    def _stop(self, commit: Commit, hit: Hit) -> None:
        key = hit.lesson, commit.id
        row = self.stopped.get(key) or Stopped(commit.id, commit.date, commit.title, ())
        self.stopped[key] = row._replace(places=(*row.places, FileLine(hit.path, hit.line)))
        self._live.setdefault(hit.path, []).append(_Live(commit.id, hit))

    def _mark(self, lesson: str, earlier: str, later: str, by: str) -> None:
        row, rank = self.stopped[lesson, earlier], ("", "deleted", "fixed", "reverted").index
        if rank(later) > rank(row.later):
            self.stopped[lesson, earlier] = row._replace(later=later, later_commit=by)

    def _take_lost(self, diff: FileDiff) -> list[_Live]:
        """Remove and return the live hits that a diff deletes. The others follow a rename."""
        old_path, path = inside(self.git, diff.old_path), inside(self.git, diff.path)
        lives = self._live.pop(old_path, [])
        if not lives:
            return []
        gone = self._gone(diff, old_path, [live.hit for live in lives])
        # Among identical lines, assume that the newest was removed, for every commit that owns it.
        lost: dict[Hit, bool] = {}
        for live in reversed(lives):
            if live.hit not in lost:
                lost[live.hit] = gone[opening(live.hit)] > 0
                gone[opening(live.hit)] -= 1
        if path:
            self._live.setdefault(path, []).extend(live for live in lives if not lost[live.hit])
        return [live for live in lives if lost[live.hit]]

    def _gone(self, diff: FileDiff, path: str, hits: list[Hit]) -> Counter[tuple[str, str]]:
        """How many fewer hits of each kind the file has. Most changes touch none."""
        removed = {line.strip() for line in diff.removed().values()}
        lines = (line.strip() for hit in hits for line in hit.text.split("\n") if line.strip())
        if not diff.binary and removed.isdisjoint(lines):
            return Counter()
        old, new = (
            Counter(map(opening, self.scan.text(path, blob_text(self.scan, path, self.git, oid))))
            for oid in (diff.old_blob, diff.blob)
        )
        return old - new


def _successor(lost: Hit, path: str, hits: list[Hit]) -> Hit | None:
    same = (hit for hit in hits if opening(hit) == opening(lost))
    nearby = (hit for hit in hits if (hit.lesson, hit.path) == (lost.lesson, path))
    return next(same, None) or next(nearby, None)
