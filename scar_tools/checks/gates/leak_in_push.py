"""The leak check of a push, which also sees commits that no commit hook saw."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import STATE
from scar_tools.checks.gates.hidden_text import hidden_text
from scar_tools.checks.gates.leak import LeakGate
from scar_tools.checks.gates.leak_in_code import CodeLeakGate
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, Finding
from scar_tools.git.changes import Addition, committed_additions
from scar_tools.git.commits import CommitRange, branch_ref, on_no_remote, with_parents
from scar_tools.git.messages import described, object_type, read_as_stored
from scar_tools.git.remotes import (
    on_no_other_remote,
    push_remote,
    push_urls,
    shared_history,
    tips_at,
)
from scar_tools.git.repository import Git, GitError
from scar_tools.privacy.scanner import TERMS
from scar_tools.progress import warn
from scar_tools.text.wording import plural


class Update(NamedTuple):
    """One ref of a push."""

    name: str  # on the remote
    new: str
    old: str = ""


def updates_from_git(text: str) -> list[Update]:
    """The updates in a pre-push hook's input, without deletions, which publish nothing."""
    rows = [line.rsplit(maxsplit=3) for line in text.split("\n") if line.strip()]
    if any(len(row) != 4 for row in rows):
        raise ScarError("--push reads lines of LOCAL-REF ID REMOTE-REF ID, as git gives its hook")
    return [Update(name, new, old) for _, new, name, old in rows if new.strip("0")]


def updates_from_pre_commit(environment: Mapping[str, str]) -> list[Update]:
    """The one update that pre-commit describes in variables, in place of git's input.

    Its starting commit is left out, since it may be a guess from the tracking refs.
    """
    name, new, local = (
        environment.get(f"PRE_COMMIT_{key}", "")
        for key in ("REMOTE_BRANCH", "TO_REF", "LOCAL_BRANCH")
    )
    return [Update(name, new or local)] if new or local else []


def current_branch(git: Git, base: str = "") -> list[Update]:
    if base and not git.commit(base):
        raise ScarError(f"no commit `{base}`", "fetch it, with the whole history, or name another")
    name = branch_ref(git)
    return [Update(name, "HEAD", base)] if git.commit("HEAD") else []


def check_push(gate: CodeLeakGate, updates: Iterable[Update], remote: str | None) -> list[Finding]:
    """The findings in each ref's name, and in each commit that `remote` lacks.

    An empty `remote` stands for this branch's. With None, every commit since `old` is checked.
    """
    git, reader = gate.git, CommitReader(gate)
    read_as_stored(git)
    target = None if remote is None else _Remote(git, remote or push_remote(git))
    findings: list[Finding] = []
    done: list[str] = []
    for update in updates:
        findings += ref_findings(gate, update.name, *object_type(git, update.new), gate.codes)
        if tip := git.commit(update.new):
            old = git.commit(update.old) if update.old.strip("0") else ""
            commits = CommitRange(tip, [*done, *filter(None, [old])])
            for lacking in target.lacks(commits, bool(old)) if target else [commits]:
                findings += _of_commits(reader, lacking, target.name if target else None)
            done.append(tip)
    return gate.masked([*findings, *reader.people()])


class _Remote:
    def __init__(self, git: Git, name: str) -> None:
        self.git = git
        self.name = name

    def lacks(self, commits: CommitRange, is_update: bool) -> list[CommitRange]:
        """For each of its URLs, the part of `commits` that is not there."""
        git = self.git
        if is_update and len(on_no_remote(git, commits)) == len(with_parents(git, commits)):
            return [commits]  # git has told where the branch stands, and the rest is new
        shared = (shared_history(git, commits.tip, [*commits.excluded, *t]) for t in self._tips)
        return [commits._replace(excluded=excluded) for excluded in shared]

    @cached_property
    def _tips(self) -> list[list[str]]:
        if not self.name:
            return [[]]
        try:
            return [tips_at(self.git, url) for url in push_urls(self.git, self.name)]
        except GitError:  # its message may hold the URL, and so a token
            warn("the remote did not say which commits it has, so older ones are checked too")
            return [[]]


class CommitReader:
    """Reads commits' messages, and gathers their people so that each is reported once."""

    def __init__(self, gate: CodeLeakGate) -> None:
        self.gate = gate
        self._commits: dict[tuple[str, bytes], list[str]] = {}

    def message(self, commit: str, codes: frozenset[str]) -> list[Finding]:
        parts = described(self.gate.git, commit)
        for person in parts.people.items():
            self._commits.setdefault(person, []).append(commit)
        return self.gate.check.scan("commit message", parts.message, codes)

    def people(self) -> Iterator[Finding]:
        for (role, who), (first, *later) in self._commits.items():
            more = f" and {plural(len(later), 'later one')}" if later else ""
            for finding in self.gate.people({role: who}):
                yield finding.with_note(f"in commit {first[:10]}{more}")


def ref_findings(
    gate: CodeLeakGate, ref: str, oid: str, kind: str, codes: frozenset[str]
) -> Iterator[Finding]:
    """The findings in a ref's name, and in what it points to unless that is a commit."""
    git, name = gate.git, ref.removeprefix("refs/heads/").removeprefix("refs/tags/")
    for found in gate.check.scan(name, name, TERMS):
        problem = f"rename this branch or tag; its name {found.problem}"
        yield found._replace(code="leak.ref-name", problem=problem, fix="")
    while kind == "tag":
        tag = described(git, oid)
        found_in_tag = gate.check.scan("tag message", tag.message, codes) + gate.people(tag.people)
        yield from (finding.with_note(f"in tag {oid[:10]}") for finding in found_in_tag)
        oid, kind = object_type(git, tag.target)
    if kind == "blob":
        yield from gate.content("tagged file", git.blob(oid) or b"", codes)
    elif kind == "tree":
        for path, data in git.blobs(git.committed(oid)):
            yield from gate.check.name(path) + gate.content(path, data, codes)


def _of_commits(
    reader: CommitReader, commits: CommitRange, remote: str | None
) -> Iterator[Finding]:
    gate = reader.gate
    # A credential in a commit that came from another remote was not introduced by this push.
    own = on_no_other_remote(gate.git, commits, remote or "")
    for commit, additions in committed_additions(gate.git, commits):
        codes = gate.codes if remote is None or commit in own else TERMS
        found = reader.message(commit, codes)
        found += [finding for addition in additions for finding in gate.added(addition, codes)]
        found += _of_brain(gate, commit, additions)
        if codes != TERMS and not gate.brain.project.scope:
            found += hidden_text(gate.on_disk, gate.git, additions)
        for finding in found:
            yield finding.with_note(f"in commit {commit[:10]}")


def _of_brain(gate: CodeLeakGate, commit: str, additions: list[Addition]) -> list[Finding]:
    """What the leak gate would have said of the brain files that this commit changes."""
    prefix, project = gate.git.prefix, gate.brain.project
    paths = {a.path for a in additions if gate.in_brain(a.path) or f"{STATE}/" in a.path}
    if not paths or project.scope:
        return []
    try:
        brain = Brain.in_git(project, commit, gate.brain.cache)
    except GitError:
        raise
    except ScarError:  # its scar.toml is broken; its added lines are still checked
        return []
    if not brain.settings.public_repository:  # it was private then, and is published now
        brain = Brain(project, brain.tree, brain.cache)
    found = LeakGate(LeakCheck(brain, reveal=gate.check.reveal)).findings()
    return [
        finding._replace(path=prefix + finding.path)
        for finding in found
        if finding.severity == ERROR and prefix + finding.path in paths
    ]
