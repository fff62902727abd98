"""The backtest: replaying history to see which commits a rule would have stopped."""

from collections.abc import Sequence
from functools import lru_cache

from scar_tools.checks.review.model import Backtest, FileLine, Stopped
from scar_tools.checks.scan.changes import Version, hits_in, renamed, versions
from scar_tools.checks.scan.scanner import Hit, Scan
from scar_tools.checks.scan.whole_files import scan_commit
from scar_tools.git.changes import inside
from scar_tools.git.log import Commit, commit_before, count_commits
from scar_tools.git.prefetch import commits_read_ahead
from scar_tools.git.repository import Git
from scar_tools.git.reverts import reverted_ids
from scar_tools.progress import progress
from scar_tools.text.signatures.files import FileHit
from scar_tools.text.signatures.new_hits import pair_up, without_layout

COMMITS = 500
_VERSIONS_KEPT = 2000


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
    past = commits_read_ahead(git, head, commits, scan.reads)
    replay, count = _Replay(scan, git), 0
    for commit in progress(past, "backtest", commits):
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
    gone = _lines(scan_commit(scan, git, start) if start else []) - _lines(today)
    return count_commits(git, head) if gone else count


def _lines(hits: Sequence[Hit]) -> set[tuple[str, str]]:
    return {_line(hit.lesson, hit.text) for hit in hits}


def _line(lesson: str, text: str) -> tuple[str, str]:
    return lesson, without_layout(text.partition("\n")[0])


class _Replay:
    """Follows each hit from the commit that brought it to the one that took it away."""

    def __init__(self, scan: Scan, git: Git) -> None:
        self.scan = scan
        self.git = git
        self.stopped: dict[tuple[str, str], Stopped] = {}  # by lesson and commit
        # By path: each hit that is still in the code, and the commits that wrote or reworded it.
        self._live: dict[str, dict[FileHit, set[str]]] = {}
        self._hits = lru_cache(_VERSIONS_KEPT)(lambda version: hits_in(scan, git, version))

    def apply(self, commit: Commit) -> None:
        files = versions(self.scan, self.git, "".join(commit.parents), commit.diffs)
        after = [hit for _, new in files for hit in self._hits(new)]
        files = [(old, new) for old, new in files if after or old.path in self._live]
        before = [hit for old, new in files for hit in renamed(self._hits(old), new)]
        pairs = pair_up(before, after)
        added = [hit for index, hit in enumerate(after) if index not in pairs]
        kept = {old: after[new] for new, old in pairs.items()}
        deleted = {old.path for old, new in files if not new.path}
        for index, commits in self._take_live(commit, files, before).items():
            lost = before[index]
            # A hit that was reworded or waived, and still fires, was not fixed.
            nearby = (hit for hit in added if (hit.name, hit.path) == (lost.name, lost.path))
            if hit := kept.get(index) or next(nearby, None):
                self._follow(hit, commits)
                continue
            for earlier in commits:
                later = "deleted" if lost.path in deleted else "fixed"
                self._mark(lost.name, earlier, later, commit.id)
        reverted = tuple(reverted_ids(commit))
        for lesson, earlier in self.stopped if reverted else ():
            if earlier.startswith(reverted):
                self._mark(lesson, earlier, "reverted", commit.id)
        for hit in added:
            if not hit.waived:
                self._stop(commit, hit)

    def settle(self, today: list[Hit]) -> None:
        """Mark as fixed each live hit that `today` lacks: a merge, not replayed, removed it."""
        left = {*_lines(today), *((hit.lesson, hit.path) for hit in today)}
        for path, lives in self._live.items():
            for hit, commits in lives.items():
                if left.isdisjoint([_line(hit.name, hit.text), (hit.name, path)]):
                    for commit in commits:
                        self._mark(hit.name, commit, "fixed", "")

    def _stop(self, commit: Commit, hit: FileHit) -> None:
        key, place = (hit.name, commit.id), FileLine(hit.path, hit.line)
        row = self.stopped.get(key) or Stopped(commit.id, commit.date, commit.title, ())
        if row.places[-1:] != (place,):
            self.stopped[key] = row._replace(places=(*row.places, place))
        self._follow(hit, {commit.id})

    def _follow(self, hit: FileHit, commits: set[str]) -> None:
        self._live.setdefault(hit.path, {}).setdefault(hit, set()).update(commits)

    def _mark(self, lesson: str, earlier: str, later: str, by: str) -> None:
        row, rank = self.stopped[lesson, earlier], ("", "deleted", "fixed", "reverted").index
        if rank(later) > rank(row.later):
            self.stopped[lesson, earlier] = row._replace(later=later, later_commit=by)

    def _take_live(
        self, commit: Commit, files: list[tuple[Version, Version]], before: list[FileHit]
    ) -> dict[int, set[str]]:
        """Remove the live hits that are among `before`, and return their commits by index there.

        The others came on another branch. They stay, and follow a rename.
        """
        moves = {inside(self.git, d.old_path): inside(self.git, d.path) for d in commit.diffs}
        changed = {new.path or old.path for old, new in files}
        lives = [
            (hit._replace(path=path or old_path), commits)
            for old_path, path in moves.items()
            for hit, commits in self._live.pop(old_path, {}).items()
        ]
        lives.sort(key=lambda live: live[0].path not in changed)
        pairs = pair_up(before, [hit for hit, _ in lives if hit.path in changed])
        for index, live in enumerate(lives):
            if index not in pairs:
                self._follow(*live)
        return {old: lives[index][1] for index, old in pairs.items()}
