"""The leak check outside the brain: the code, paths and messages that a commit brings in.

A public repository is checked for every term and for credentials. An attached one is checked for
every term but its own scope's. E-mail addresses and the like are ordinary in code, and pass.
"""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse

from scar_tools.access.denylists import foreign_terms, gather_terms
from scar_tools.access.leak_check import LeakCheck
from scar_tools.brain.brain import Brain
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.git.changes import Addition, staged_additions
from scar_tools.git.diffs import new_lines
from scar_tools.git.repository import Git
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import CREDENTIALS, TERMS, Hit
from scar_tools.text.decode import Undecodable, decode

_SCISSORS = "------------------------ >8 ------------------------"


class _CodeLeakCheck(LeakCheck):
    def fix(self, hit: Hit) -> str:
        """Suggests the allowance only for a term with no scope, never for another client's."""
        scope = self.brain.project.scope
        if not scope or hit.detail not in (term.origin for term in self.terms if not term.scope):
            return hit.fix
        return f"{hit.fix}; if it is this repository's own, list it under [{scope}] in the denylist"


class CodeLeakGate:
    """Paths in findings start at the top of the repository. `masked` makes them safe to print."""

    def __init__(
        self, brain: Brain, *, extra_terms: Iterable[Term] = (), reveal: bool = False
    ) -> None:
        scope = brain.project.scope
        self.brain = brain
        self.git = Git(brain.project.code_root)
        terms = foreign_terms(gather_terms(brain), scope) if scope else None
        self.check = _CodeLeakCheck(brain, terms=terms, extra_terms=extra_terms, reveal=reveal)
        self.codes = TERMS if scope else TERMS | CREDENTIALS

    @property
    def has_nothing_to_find(self) -> bool:
        return self.codes == TERMS and not self.check.terms

    def masked(self, findings: Iterable[Finding]) -> list[Finding]:
        return self.check.masked(dict.fromkeys(findings))

    def in_brain(self, path: str) -> bool:
        """Whether the brain's own leak gate reads this file, and reads it whole."""
        paths = self.brain.settings.paths
        places = () if self.brain.project.scope else (paths.brain, paths.pages, paths.site_config)
        return any(f"{path}/".startswith(f"{self.git.prefix}{place}/") for place in places)

    def staged(self) -> list[Finding]:
        additions = [] if self.has_nothing_to_find else staged_additions(self.git)
        outside = (addition for addition in additions if not self.in_brain(addition.path))
        return self.masked(sorted(f for each in outside for f in self.added(each, self.codes)))

    def files(self, paths: Iterable[str]) -> list[Finding]:
        """The findings in these files of the working copy, whole, and in their paths."""
        found = []
        for path in () if self.has_nothing_to_find else filterfalse(self.in_brain, paths):
            location = os.path.join(self.git.top, path)
            found += self.check.name(path)
            if os.path.islink(location):
                found += self.check.scan(path, os.readlink(location), self.codes)
            elif os.path.isfile(location):
                with open(location, "rb") as file:
                    found += self._in_bytes(path, file.read(), [], self.codes)
        return self.masked(sorted(found))

    def message(self, data: bytes) -> list[Finding]:
        """The findings in a commit message, as git hands it to the commit-msg hook."""
        return self.masked(
            self.check.scan("commit message", self._without_comments(data), self.codes)
        )

    def added(self, addition: Addition, codes: frozenset[str]) -> list[Finding]:
        findings = self.check.name(addition.path) if addition.new_path else []
        lines = addition.lines()
        if lines is None:
            return findings + self._in_blob(addition, codes)
        return findings + self._in_lines(addition.path, lines, codes)

    def _in_lines(self, path: str, lines: dict[int, str], codes: frozenset[str]) -> list[Finding]:
        # Blank lines stand for the old ones, so numbers hold and distant words do not join.
        numbers = range(1, max(lines, default=0) + 1)
        text = "\n".join(lines.get(number, "").replace("\r", " ") for number in numbers)
        return self.check.scan(path, text, codes) if text else []

    def _in_blob(self, addition: Addition, codes: frozenset[str]) -> list[Finding]:
        if not all(diff.blob for diff in addition.diffs):  # some parent has it under another name
            return []
        new = self.git.blob(addition.diffs[0].blob) or b""
        olds = [self.git.blob(diff.old_blob) or b"" for diff in addition.diffs if diff.old_blob]
        try:
            lines = new_lines("\n".join(map(decode, olds)), decode(new))
        except Undecodable:
            return self._in_bytes(addition.path, new, olds, codes)
        return self._in_lines(addition.path, lines, codes)

    def _in_bytes(
        self, path: str, new: bytes, olds: list[bytes], codes: frozenset[str]
    ) -> list[Finding]:
        """For a binary file: the findings that occur more often than in its older versions."""
        try:
            found = self.check.scan(path, new, codes)
        except ScarError as error:
            severity = ERROR if self.check.terms else WARNING
            return [Finding(path, 1, "leak.unreadable", severity, error.problem, error.fix)]
        fresh = Counter(finding.message for finding in found)
        for old in olds if found else ():
            try:
                fresh -= Counter(finding.message for finding in self.check.scan(path, old, codes))
            except ScarError:
                continue
        return [finding for finding in found if finding.message in fresh]

    def _without_comments(self, message: bytes) -> bytes:
        """The message without what git will strip: comments, and the diff that `-v` adds."""
        mark = self.git.config("core.commentString") or self.git.config("core.commentChar")
        comment = os.fsencode(mark if mark not in ("", "auto") else "#")
        message = message.partition(b"%s %s" % (comment, _SCISSORS.encode()))[0]
        cleanup = self.git.config("commit.cleanup") or "default"
        edited = os.environ.get("GIT_EDITOR") != ":"  # how git tells a hook that there was none
        if cleanup != "strip" and not (cleanup == "default" and edited):
            return message
        return b"\n".join(
            b"" if line.startswith(comment) else line for line in message.split(b"\n")
        )
