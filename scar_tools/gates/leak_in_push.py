"""The leak check of a push, which also sees commits that no commit hook saw."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from scar_tools.access.leak_check import LeakCheck
from scar_tools.brain.brain import Brain
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, Finding
from scar_tools.formats.paths import STATE
from scar_tools.gates.leak import LeakGate
from scar_tools.gates.leak_in_code import CodeLeakGate
from scar_tools.git.changes import Addition, committed_additions
from scar_tools.git.commits import CommitRange, annotated_tag, branch_ref, on_no_remote
from scar_tools.git.repository import Git, GitError
from scar_tools.privacy.scanner import TERMS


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
    """The one update that pre-commit describes in variables, in place of git's input."""
    name, new, local, old = (
        environment.get(f"PRE_COMMIT_{key}", "")
        for key in ("REMOTE_BRANCH", "TO_REF", "LOCAL_BRANCH", "FROM_REF")
    )
    return [Update(name, new or local, old)] if new or local else []


def current_branch(git: Git, base: str = "") -> list[Update]:
    if base and not git.commit(base):
        raise ScarError(f"no commit `{base}`", "fetch it, with the whole history, or name another")
    name = branch_ref(git)
    return [Update(name, "HEAD", base)] if git.commit("HEAD") else []


def check_push(gate: CodeLeakGate, updates: Iterable[Update], remote: str | None) -> list[Finding]:
    """The findings in each ref's name, and in each commit that `remote` lacks.

    An empty `remote` stands for every remote. With None, every commit since `old` is checked.
    """
    if gate.has_nothing_to_find:
        return []
    findings: list[Finding] = []
    done: list[str] = []
    for update in updates:
        findings += _of_ref(gate, update)
        if tip := gate.git.commit(update.new):
            old = gate.git.commit(update.old) if update.old.strip("0") else ""
            findings += _of_commits(gate, CommitRange(tip, [*done, *filter(None, [old])], remote))
            done.append(tip)
    return gate.masked(findings)


def _of_ref(gate: CodeLeakGate, update: Update) -> Iterator[Finding]:
    name = update.name.removeprefix("refs/heads/").removeprefix("refs/tags/")
    for found in gate.check.scan(name, name, TERMS):
        problem = f"rename this branch or tag; its name {found.problem}"
        yield found._replace(code="leak.ref-name", problem=problem, fix="")
    if oid := annotated_tag(gate.git, update.new):
        yield from gate.check.scan("tag message", _message(gate.git, oid), gate.codes)


def _of_commits(gate: CodeLeakGate, commits: CommitRange) -> Iterator[Finding]:
    # A credential in a commit that came from another remote was not introduced by this push.
    own = on_no_remote(gate.git, commits)
    for commit, additions in committed_additions(gate.git, commits):
        codes = gate.codes if commits.remote is None or commit in own else TERMS
        found = gate.check.scan("commit message", _message(gate.git, commit), codes)
        found += [finding for addition in additions for finding in gate.added(addition, codes)]
        found += _of_brain(gate, commit, additions)
        for finding in found:
            yield finding.with_note(f"in commit {commit[:10]}")


def _message(git: Git, oid: str) -> bytes:
    return (git.blob(oid) or b"").partition(b"\n\n")[2]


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
