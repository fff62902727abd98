"""The leak check outside the brain: the code, paths and messages that a commit brings in.

A public repository is checked for credentials and every term, and an attached one for all but its
own scope's terms. Both are checked for the brain's private passages.
E-mail addresses and the like are ordinary in code, and pass.
"""

import contextlib
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse

from scar_tools.brain.access.denylists import foreign_terms, gather_terms
from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.quotes import words_of
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import DRAFTS, LOCAL_RECORDS
from scar_tools.brain.trees import Key, stat_key
from scar_tools.checks.gates.hidden_text import hidden_text
from scar_tools.checks.gates.leak import from_cache
from scar_tools.checks.gates.private_passages import PrivatePassages
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.git import lfs
from scar_tools.git.changes import Addition, staged_additions
from scar_tools.git.diffs import only_new
from scar_tools.git.messages import kept_part, next_people
from scar_tools.git.repository import Git, find_top
from scar_tools.limits import SCANNED_BYTES, TooLarge, read_within
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.extraction import is_document
from scar_tools.privacy.scanner import CREDENTIALS, TERMS, Leak
from scar_tools.text.decode import Undecodable, decode


class _CodeLeakCheck(LeakCheck):
    def fix(self, hit: Leak) -> str:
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
        self.codes = TERMS | CREDENTIALS

    @cached_property
    def on_disk(self) -> Brain:
        """The brain with the drafts and records of the private state, which no commit has."""
        return Brain(self.brain.project, cache=self.brain.cache)

    @cached_property
    def _passages(self) -> PrivatePassages | None:
        project = self.brain.project
        if project.scope:
            return PrivatePassages(self.brain)
        has_private = any(os.path.isdir(project.location(each)) for each in (DRAFTS, LOCAL_RECORDS))
        is_public = self.brain.settings.public_repository
        return PrivatePassages(self.on_disk) if is_public and has_private else None

    def _scan(self, path: str, content: str | bytes, codes: frozenset[str]) -> list[Finding]:
        """The findings in new content. A search for terms alone leaves out the passages."""
        found = self.check.scan(path, content, codes)
        # `scar publish` has shown a record whole, and another may tell of the same incident.
        is_record = self.in_brain(path) and "/records/" in path
        if codes != TERMS and self._passages and not is_record:
            text = content if isinstance(content, str) else words_of(content)
            found += self._passages.findings(path, text)
        return found

    def masked(self, findings: Iterable[Finding]) -> list[Finding]:
        return self.check.masked(dict.fromkeys(findings))

    def in_brain(self, path: str) -> bool:
        """Whether the brain's own leak gate reads this file, and reads it whole."""
        paths = self.brain.settings.paths
        places = () if self.brain.project.scope else (paths.brain, paths.pages, paths.site_config)
        return any(f"{path}/".startswith(f"{self.git.prefix}{place}/") for place in places)

    def staged(self) -> list[Finding]:
        additions = staged_additions(self.git)
        outside = [each for each in additions if not self.in_brain(each.path)]
        found = [finding for each in outside for finding in self.added(each, self.codes)]
        if inside := [each for each in additions if self.in_brain(each.path)]:
            found += hidden_text(self.on_disk, self.git, inside)
        for each in inside if inside and self._passages else ():
            found += self.added(each, frozenset())  # the brain's own gate looks for the rest
        return self.masked(sorted([*found, *self._ungated_submodules(outside)]))

    def _ungated_submodules(self, additions: list[Addition]) -> Iterator[Finding]:
        """In an attached repository, the changed submodules whose pushes nothing reads."""
        for path, diffs in additions if self.brain.project.scope else ():
            top = os.path.join(self.git.top, path)
            if diffs[0].mode == "160000" and find_top(top) == top and not _has_hook(Git(top)):
                problem = "this submodule's commits are not checked"
                yield Finding(path, 1, "leak.submodule", ERROR, problem, "run `scar attach` again")

    def files(self, paths: Iterable[str]) -> list[Finding]:
        """The findings in these files of the working copy, whole, and in their paths."""
        outside = filterfalse(self.in_brain, paths)
        return self.masked(sorted(finding for path in outside for finding in self._in_file(path)))

    def tracked(self) -> list[Finding]:
        """The findings in every tracked file. One that is not on disk is read from the index."""
        entries = {e.path: e for e in self.git.staged(conflicts=True) if not self.in_brain(e.path)}
        keys: dict[str, Key] = {}
        for path, entry in entries.items():
            try:
                keys[path] = stat_key(os.lstat(os.path.join(self.git.top, path)), time.time_ns())
            except OSError:
                keys[path] = entry.oid

        def read(path: str) -> list[Finding]:
            absent = self.git.blobs([entries[path]] if isinstance(keys[path], str) else [])
            found = [f for _, data in absent for f in self.content(path, data, self.codes)]
            return self._in_file(path) + found

        found = self.brain.each(
            "tracked", self.check.context, keys, lambda path: [f[:] for f in read(path)]
        )
        return self.masked(sorted(from_cache(found, read)))

    def _in_file(self, path: str) -> list[Finding]:
        location, found = os.path.join(self.git.top, path), self.check.name(path)
        if os.path.islink(location):
            return found + self.check.scan(path, os.readlink(location), self.codes)
        if not os.path.isfile(location):
            return found
        try:
            data = read_within(location, SCANNED_BYTES, "this file")
        except OSError as error:
            place = self.check.scanner.mask_path(path)
            raise ScarError(f"could not read {place}: {error.strerror}") from None
        except TooLarge as error:
            return [*found, Finding(path, 1, "leak.unreadable", WARNING, error.problem)]
        return found + self.content(path, data, self.codes)

    def content(self, path: str, data: bytes, codes: frozenset[str]) -> list[Finding]:
        """The findings in a whole file. It is not new, so one that nobody can open only warns."""
        try:
            return self.check.scan(path, lfs.content(self.git, data), codes)
        except ScarError as error:
            severity = ERROR if isinstance(error, lfs.NotFetched) else WARNING
            return [Finding(path, 1, "leak.unreadable", severity, error.problem, error.fix)]

    def message(self, data: bytes) -> list[Finding]:
        """The findings in a message that git hands to the commit-msg hook, and in its people."""
        found = self._scan("commit message", kept_part(self.git, data), self.codes)
        return self.masked(found + self.people(next_people(self.git) if self.check.terms else {}))

    def people(self, people: Mapping[str, bytes]) -> list[Finding]:
        """The terms in the name and address of each role, such as author."""
        fix = "set another user.name or user.email here, and make any such commit or tag again"
        return [
            finding._replace(fix=fix)
            for role, who in people.items()
            for finding in self.check.scan(f"{role}'s name or address", who, TERMS)
        ]

    def added(self, addition: Addition, codes: frozenset[str]) -> list[Finding]:
        findings = self.check.name(addition.path) if addition.new_path and codes else []
        lines = addition.lines()
        if lines is None or _may_hide_content(addition, lines):
            return findings + self._in_blob(addition, codes)
        return findings + self._in_lines(addition.path, lines, codes)

    def _in_lines(self, path: str, lines: dict[int, str], codes: frozenset[str]) -> list[Finding]:
        # A blank line stands for each run of old ones, so that distant words do not join.
        numbers = [n for new in lines for n in ((new,) if new - 1 in lines else (0, new))][1:]
        text = "\n".join([lines.get(number, "") for number in numbers]).replace("\r", " ")
        found = self._scan(path, text, codes) if text else []
        return [f._replace(line=numbers[min(f.line, len(numbers)) - 1] or 1) for f in found]

    def _in_blob(self, addition: Addition, codes: frozenset[str]) -> list[Finding]:
        if not all(diff.blob for diff in addition.diffs):  # some parent has it under another name
            return []
        try:
            new = lfs.blob_content(self.git, addition.diffs[0].blob)
        except lfs.NotRead as error:
            return [Finding(addition.path, 1, "leak.unreadable", ERROR, error.problem, error.fix)]
        olds = []
        for old in (diff.old_blob for diff in addition.diffs if diff.old_blob):
            with contextlib.suppress(lfs.NotRead):
                olds.append(lfs.blob_content(self.git, old))
        if is_document(new):
            return self._in_bytes(addition.path, new, olds, codes)
        try:
            added = only_new((decode(old).encode() for old in olds), decode(new).encode()).decode()
        except Undecodable:
            return self._in_bytes(addition.path, new, olds, codes)
        return self._scan(addition.path, added, codes)

    def _in_bytes(
        self, path: str, new: bytes, olds: list[bytes], codes: frozenset[str]
    ) -> list[Finding]:
        """For a binary file: the findings that occur more often than in its older versions."""
        try:
            found = self._scan(path, new, codes)
        except ScarError as error:
            severity = ERROR if self.check.terms else WARNING
            return [Finding(path, 1, "leak.unreadable", severity, error.problem, error.fix)]
        if not (found and olds):
            return found
        fresh = self._marks(found, new, codes)
        for old in olds:
            with contextlib.suppress(ScarError):
                fresh -= self._marks(self._scan(path, old, codes), old, codes)
        problems = {problem for problem, _ in fresh}
        return [finding for finding in found if finding.problem in problems]

    def _marks(
        self, found: list[Finding], data: bytes, codes: frozenset[str]
    ) -> Counter[tuple[str, str]]:
        """Each problem, and each value with it: one key in place of another is a new leak."""
        marks = [(finding.problem, "") for finding in found]
        hits = self.check.scanner.scan_bytes(data, codes - TERMS)
        return Counter(marks + [(hit.problem, hit.reveal) for hit in hits])


def _may_hide_content(addition: Addition, lines: dict[int, str]) -> bool:
    """Whether added lines are of a Git LFS pointer, or of a document that is all ASCII."""
    if addition.diffs[0].mode == "160000":
        return False
    text = "\n".join(["", *lines.values()])
    starts = ("\n%PDF-", "\nstartxref", "\n{\\rtf", f"\n{lfs.OID_LINE}")
    return addition.path.lower().endswith((".pdf", ".rtf")) or any(
        start in text for start in starts
    )


def _has_hook(git: Git) -> bool:
    for name in ("pre-push", "pre-push.legacy"):
        with contextlib.suppress(OSError), open(git.path(f"hooks/{name}"), "rb") as file:
            if b"scar" in file.read():
                return True
    return False
