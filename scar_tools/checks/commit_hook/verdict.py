"""Running the gates and the scan on one request."""

import os
import posixpath
from collections.abc import Collection, Sequence
from typing import NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import Cache, digest
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE
from scar_tools.checks.commit_hook.request import Request, from_top, in_commit, read_request
from scar_tools.checks.gates import cap
from scar_tools.checks.gates.runner import check, leak_check
from scar_tools.checks.gates.table import BRAIN_GATES
from scar_tools.checks.scan.changes import scan_change
from scar_tools.checks.scan.scanner import Hit, Scan, log_hits
from scar_tools.checks.scan.whole_files import scan_paths
from scar_tools.findings import Finding, errors
from scar_tools.git.changes import INDEX
from scar_tools.git.repository import Git
from scar_tools.git.worktree import tracked
from scar_tools.text.wording import squeezed


class Blocked(NamedTuple):
    """A rule that stops the commit, with every place where it fired."""

    id: str
    title: str
    why: str
    action: str
    findings: list[Finding]


class Verdict(NamedTuple):
    """Paths start at the top of the repository. All text is masked for a public log."""

    passed: bool
    findings: Sequence[Finding] = ()
    blocked: Sequence[Blocked] = ()  # their findings are in `findings` too
    reminders: Sequence[str] = ()  # lines to print last; they never block
    added: Collection[str] = ()  # the new files of a staged change


def judge(
    project: Project,
    gates: Collection[str],
    names: Sequence[str] | None,
    *,
    reveal: bool = False,
    fix: bool = False,
    remind: bool = True,
) -> Verdict:
    """The verdict of `gates` for a hook that was given the file `names`.

    A folder among them is from the entry's own arguments, and limits the scan.
    """
    git = Git(project.code_root)
    folders = from_top(git, list(filter(os.path.isdir, names or ())))
    files = None if names is None else from_top(git, names) - folders
    request = read_request(git, files)
    if not (in_commit() and files and request.change and files < request.change.paths):
        return _Run(project, request, folders, reveal).verdict(gates, fix, remind)
    # pre-commit splits a long list of names over several calls. The first judges the whole commit.
    cache, name = Cache(project.root), f"commit_hook.batches-{'-'.join(gates)}"
    commit = digest([[diff[:5] for diff in diffs] for diffs in request.change.diffs])
    seen, passed = cache.load(name, commit) or (frozenset(), False)
    is_later_batch = bool(seen) and seen.isdisjoint(files)
    verdict = Verdict(passed)
    if not is_later_batch:
        verdict = _Run(project, request, folders, reveal).verdict(gates, fix, remind)
    cache.store(name, commit, (seen | files if is_later_batch else files, verdict.passed))
    return verdict


class _Run:
    def __init__(
        self, project: Project, request: Request, folders: Collection[str], reveal: bool
    ) -> None:
        self.change, self.files = request
        self.folders = tuple("" if folder == "." else f"{folder}/" for folder in folders)
        self.reveal = reveal
        self.fired: set[str] = set()  # the lessons whose signatures matched
        self.is_range = bool(self.change and self.change.head != INDEX)
        if self.change and not project.scope:
            self.brain = Brain.in_git(project, self.change.head if self.is_range else "")
        else:  # an attached repository's commits say nothing about a brain that lives elsewhere
            self.brain = Brain.to_read(project)
        self.git = Git(self.brain.project.code_root)  # `covers` is as that tree has it
        self.change = self.change and self.change.under(self.git)
        self.prefix = "" if project.scope else Git(project.root).prefix

    def verdict(self, gates: Collection[str], fix: bool, remind: bool) -> Verdict:
        project = self.brain.project
        found = self._of_brain([g for g in BRAIN_GATES if g in gates], fix and not self.is_range)
        if "leak" in gates and (project.scope or project.settings.public_repository):
            reported = {finding[:3] for finding in found}
            found += [f for f in self._leaks_in_code() if f[:3] not in reported]
        scanned, blocked = self._scan() if "scan" in gates else ([], [])
        found += scanned
        diffs = self.change.diffs[0] if self.change and not self.is_range else ()
        verdict = Verdict(
            not errors(found), found, blocked, (), [d.path for d in diffs if not d.old_path]
        )
        if errors(found) or not (remind and self.change and "scan" in gates):
            return verdict
        from scar_tools.checks.commit_hook.commit_reminders import reminder_lines

        return verdict._replace(reminders=reminder_lines(self.brain, self.change, self.fired))

    def _of_brain(self, gates: Sequence[str], fix: bool) -> list[Finding]:
        if not gates or self.brain.project.scope:
            return []
        parents, diffs = (self.change.parents, self.change.diffs) if self.change else (None, None)
        fix_all = fix and self.files is None
        found = check(
            self.brain, gates, parents=parents, diffs=diffs, reveal=self.reveal, fix=fix_all
        )
        if self.files is not None and found:
            found = self._of_named(found, self.files)
            found = cap.lower(self.brain, found) if fix else found
        return [finding._replace(path=self.prefix + finding.path) for finding in found]

    def _of_named(self, found: list[Finding], named: frozenset[str]) -> list[Finding]:
        """The findings on the named files, and every leak. Other untracked files do not count.

        A path that is not on disk was masked, and may be one of the named.
        """
        location = self.brain.project.location
        on_disk = {self.prefix + f.path for f in found if os.path.lexists(location(f.path))}
        paths = {*named, *tracked(self.git)}
        untracked = on_disk - paths - set(map(posixpath.dirname, paths))
        # The settings bear on every file, and `--all-files` always names them.
        everything = self.prefix + FILE in named
        return [
            f
            for f in found
            if (path := self.prefix + f.path) not in untracked
            and (everything or path in named or f.code.startswith("leak.") or path not in on_disk)
        ]

    def _leaks_in_code(self) -> list[Finding]:
        from scar_tools.checks.gates.leak_in_code import CodeLeakGate

        gate = CodeLeakGate(self.brain, reveal=self.reveal)
        if not self.change:
            return gate.files(sorted(self.files or ()))
        if not self.is_range:
            return gate.staged()
        from scar_tools.checks.gates.leak_in_push import Update, check_push

        return check_push(gate, [Update("", self.change.head, self.change.parents[0])], None)

    def _scan(self) -> tuple[list[Finding], list[Blocked]]:
        scan = Scan(self.brain)
        hits = [hit for hit in self._hits(scan) if self._is_wanted(self.git.prefix + hit.path)]
        log_hits(self.brain.project, hits)
        self.fired = {hit.lesson for hit in hits}
        in_brain = {"scan.signature-skipped": self.prefix}
        gaps = [
            g._replace(path=in_brain.get(g.code, self.git.prefix) + g.path) for g in scan.gaps()
        ]
        hits = [hit._replace(path=self.git.prefix + hit.path) for hit in hits if not hit.waived]
        if not (hits or gaps):
            return [], []
        leaks = leak_check(self.brain, reveal=self.reveal)
        found = leaks.masked([*(hit.finding(with_waiver=not hit.blocks) for hit in hits), *gaps])
        by_rule: dict[str, list[Finding]] = {}
        for hit, finding in zip(hits, found, strict=False):
            if hit.blocks:
                by_rule.setdefault(hit.lesson, []).append(finding)
        blocked = []
        for name, places in by_rule.items():
            rule = Audience(self.brain).lesson(name)
            words = [name, *map(squeezed, (rule.title, rule.mechanism, rule.action))]
            if not self.reveal:
                words = [leaks.scanner.mask_path(name), *map(leaks.mask, words[1:])]
            blocked.append(Blocked._make([*words, places]))
        return found, blocked

    def _hits(self, scan: Scan) -> list[Hit]:
        if self.change:
            return scan_change(scan, self.change)
        inside = (path for path in self.files or () if path.startswith(self.git.prefix))
        locations = (os.path.join(self.git.top, path) for path in inside)
        files = [path for path in locations if os.path.isfile(path) and not os.path.islink(path)]
        return scan_paths(scan, files) if files else []

    def _is_wanted(self, path: str) -> bool:
        return (self.files is None or path in self.files) and path.startswith(self.folders or "")
