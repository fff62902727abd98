"""Looking for the denylist's terms in history, which keeps what a later commit took out."""

import contextlib

from scar_tools.brain.formats import frontmatter
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.brain.writing.validation import is_public
from scar_tools.checks.gates.leak import claims_public
from scar_tools.checks.gates.leak_in_code import CodeLeakGate
from scar_tools.checks.gates.leak_in_push import CommitReader, ref_findings
from scar_tools.errors import Malformed, ScarError
from scar_tools.findings import WARNING, Finding
from scar_tools.git.changes import Addition, committed_additions
from scar_tools.git.commits import UNSHALLOW, CommitRange, is_shallow
from scar_tools.git.messages import all_refs, read_as_stored
from scar_tools.privacy.scanner import TERMS
from scar_tools.progress import progress
from scar_tools.text.decode import decode_lossy, unix_lines


def check_history(gate: CodeLeakGate) -> list[Finding]:
    """The terms in every commit that a ref reaches, and in the refs' names and tags."""
    if not gate.check.terms:
        problem = "there is no denylist, so no names were looked for"
        return [Finding("scar.toml", 1, "leak.no-denylist", WARNING, problem)]
    if is_shallow(gate.git):
        raise ScarError("this shallow clone has only part of the history", UNSHALLOW)
    read_as_stored(gate.git)
    reader, files = CommitReader(gate), _Files(gate)
    findings = [f for ref in all_refs(gate.git) for f in ref_findings(gate, *ref, TERMS)]
    commits = committed_additions(gate.git, CommitRange("--all"))
    for commit, additions in progress(commits, "Reading commits"):
        files.follow_moves(additions)
        found = reader.message(commit, TERMS) + [f for a in additions for f in files.findings(a)]
        findings += (finding.with_note(f"in commit {commit[:10]}") for finding in found)
    return gate.masked([*findings, *reader.people(), *files.summary()])


def check_published(gate: CodeLeakGate, base: str) -> list[Finding]:
    """In a private brain, the terms in each public lesson and page of the commits since `base`."""
    files, commits = _Files(gate), CommitRange("HEAD", [gate.git.commit(base or "HEAD")])
    return gate.masked(
        finding.with_note(f"in commit {commit[:10]}")
        for commit, additions in committed_additions(gate.git, commits)
        for addition in additions
        if gate.in_brain(addition.path)
        for finding in files.findings(addition)
    )


class _Files:
    """Reads changed files. A private brain's private files are meant to hold the names."""

    def __init__(self, gate: CodeLeakGate) -> None:
        self.gate = gate
        brain = gate.brain
        self._is_private = not (brain.project.scope or brain.settings.public_repository)
        self._folders = {f"{gate.git.prefix}{brain.settings.paths.brain}/"}
        self._first_private = ""  # the first private file that holds a term
        self._reported: dict[str, set[str]] = {}  # the messages for each lesson's last version

    def follow_moves(self, additions: list[Addition]) -> None:
        """Note where a commit's settings keep a private brain, which may have moved since."""
        for path, diffs in additions if self._is_private else ():
            if f"/{path}".endswith(f"/{FILE}") and diffs[0].blob:
                with contextlib.suppress(ScarError):
                    settings = Settings(self.gate.git.blob(diffs[0].blob) or b"")
                    if not settings.public_repository:
                        self._folders.add(f"{path.removesuffix(FILE)}{settings.paths.brain}/")

    def findings(self, addition: Addition) -> list[Finding]:
        path = addition.path
        folder = max(filter(path.startswith, self._folders), key=len, default="")
        if not (self._is_private and folder):
            return self.gate.added(addition, TERMS)
        if path.removeprefix(folder).startswith(("lessons/", "rules/")):
            text = self._public_text(addition)
            if text is not None:
                return self._of_public_lesson(addition, text)
        if not self._first_private and self.gate.added(addition, TERMS):
            self._first_private = path
        return []

    def _public_text(self, addition: Addition) -> str | None:
        blob = addition.diffs[0].blob
        if not blob:  # it was only renamed, and its text was read under the old name
            return "" if addition.diffs[0].old_path in self._reported else None
        text = unix_lines(decode_lossy(self.gate.git.blob(blob) or b""))
        if "public" not in text.lower():  # parsing costs more
            return None
        try:
            frontmatter.parse(text)
        except Malformed:
            return text if claims_public(text) else None
        return text if is_public(text) else None

    def _of_public_lesson(self, addition: Addition, text: str) -> list[Finding]:
        """The whole text is read, since a change of `visibility` publishes lines that are old."""
        check, path = self.gate.check, addition.path
        found = check.name(path)
        if check.scan(path, text, TERMS):  # parsing costs more than scanning
            found += check.scan(path, check.public_part(text), TERMS)
        before = self._reported.get(addition.diffs[0].old_path, set())
        self._reported[path] = {finding.message for finding in found}
        return [finding for finding in found if finding.message not in before]

    def summary(self) -> list[Finding]:
        if not self._first_private:
            return []
        problem = "the brain's private files hold listed names, from this one on"
        fix = "keep this history private"
        return [Finding(self._first_private, 1, "leak.private-history", WARNING, problem, fix)]
