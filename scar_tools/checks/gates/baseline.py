"""Telling the faults that a commit introduces from older ones, which must not block it."""

from collections import Counter
from functools import cached_property

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.facts import LessonFacts
from scar_tools.brain.git_tree import GitTree
from scar_tools.checks.gates import cap, lint
from scar_tools.errors import ScarError
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.git.changes import changed_paths
from scar_tools.git.diffs import FileDiff
from scar_tools.git.repository import Git, GitError, find_top


def _identity(finding: Finding) -> tuple[str, str, str]:
    """A key for a finding that survives a change of line number or folder."""
    return finding.path.rpartition("/")[2], finding.code, finding.message


class Baseline:
    """The parent commits that a brain is compared with. They are read only if it has findings.

    `diffs` against each of them save asking git again.
    """

    def __init__(
        self,
        brain: Brain,
        commits: list[str] | None = None,
        diffs: list[list[FileDiff]] | None = None,
    ) -> None:
        self.brain = brain
        self._given = commits
        self._diffs = diffs

    @cached_property
    def _git(self) -> Git:
        tree = self.brain.tree
        return tree.git if isinstance(tree, GitTree) else Git(self.brain.project.root)

    @cached_property
    def commits(self) -> list[str]:
        tree = self.brain.tree
        if self._given is not None:
            return self._given
        if isinstance(tree, GitTree) and tree.commit:
            return [tree.commit]
        return self._git.parents() if find_top(self.brain.project.root) else []

    @cached_property
    def brains(self) -> list[Brain]:
        found = []
        for commit in self.commits:
            try:
                found.append(Brain.in_git(self.brain.project, commit, self.brain.cache))
            except GitError:
                raise
            except ScarError:  # its scar.toml is broken, which this commit may be mending
                continue
        return found

    def without_old_warnings(self, findings: list[Finding]) -> list[Finding]:
        """`findings` without the warnings on files that are unchanged from some parent."""
        return [f for f in findings if f.severity == ERROR or self.is_touched(f.path)]

    def is_touched(self, path: str) -> bool:
        """Whether this file of the brain or its site differs from every parent's."""
        return not self.commits or self._git.prefix + path in self._touched

    @cached_property
    def _touched(self) -> set[str]:
        if self._diffs is None:
            return set.intersection(*map(self._changed, self.commits))
        sides = ({path for d in diffs for path in (d.path, d.old_path)} for diffs in self._diffs)
        return set.intersection(*sides)

    def deleted_lessons(self) -> list[str]:
        """The paths under `lessons/` and `rules/` that every parent has, and the brain lacks."""
        top, kept = self.brain.layout.brain, self.brain.layout.lessons
        folders = tuple(f"{self._git.prefix}{top}/{layer}/" for layer in ("lessons", "rules"))
        touched = (
            (path for path in self._touched if path.startswith(folders)) if self.commits else ()
        )
        paths = (path.removeprefix(self._git.prefix) for path in touched)
        return [path for path in paths if path not in kept and path.lower().endswith(".md")]

    def _changed(self, parent: str) -> set[str]:
        own = self.brain.tree.commit if isinstance(self.brain.tree, GitTree) else ""
        paths = self.brain.layout.brain, self.brain.settings.paths.pages, "scar.toml"
        places = [self._git.prefix + path for path in paths]
        return changed_paths(self._git, parent, own, places)

    def excuse_rules(self, findings: list[Finding]) -> list[Finding]:
        """Turn the error for an ineligible rule into a warning, unless it is newly promoted."""
        return [self._decayed(f) if f.code == lint.UNEARNED else f for f in findings]

    def _decayed(self, finding: Finding) -> Finding:
        facts = self.brain.lesson_files[finding.path]
        return lint.decayed_rule(self.brain, facts) if self.was_full_rule(facts) else finding

    def was_full_rule(self, facts: LessonFacts) -> bool:
        """Whether a parent has it as a rule. Dropping `override` counts as a new promotion."""
        for parent in self.brains:
            old = cap.former_self(facts, self.brain, parent)
            if old and old.is_rule and not parent.history.evidence(old).provisional:
                return True
        return False

    def excuse(self, findings: list[Finding]) -> list[Finding]:
        """Turn each lint or cap error that this commit did not cause into a warning."""
        counts = Counter(map(_identity, findings))
        return [
            f._replace(severity=WARNING).with_note("not from this commit")
            if f.severity == ERROR and self._inherited(f, counts[_identity(f)])
            else f
            for f in findings
        ]

    def _inherited(self, finding: Finding, count: int) -> bool:
        if finding.code == cap.OVER:
            facts = self.brain.lesson_files[finding.path]
            return any(cap.excess_is_inherited(self.brain, facts, old) for old in self.brains)
        if finding.code.startswith("lint.signature-") and self._newly_promoted(finding.path):
            return False  # as a lesson it could only warn; now it would block people
        return finding.code != lint.UNEARNED and count <= self._old[_identity(finding)]

    def _newly_promoted(self, path: str) -> bool:
        facts = self.brain.lesson_files[path]
        before = (cap.former_self(facts, self.brain, parent) for parent in self.brains)
        return facts.is_rule and not any(old and old.is_rule for old in before)

    @cached_property
    def _old(self) -> Counter[tuple[str, str, str]]:
        old: Counter[tuple[str, str, str]] = Counter()
        for parent in self.brains:
            checks = (*lint.OF_EACH_FILE, *lint.ACROSS_FILES)
            old |= Counter(_identity(finding) for check in checks for finding in check(parent))
        return old
