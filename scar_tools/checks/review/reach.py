"""Which files a rule covers, and the changes that leave it with fewer or none."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from scar_tools.brain.formats.model import Lesson
from scar_tools.checks.review.compare import Sides
from scar_tools.checks.scan.scanner import Scan
from scar_tools.checks.scan.whole_files import blob_text
from scar_tools.findings import WARNING, Finding
from scar_tools.git.changes import inside
from scar_tools.git.repository import Git
from scar_tools.text.signatures.matcher import Matcher
from scar_tools.text.signatures.sources import read_source
from scar_tools.text.signatures.structure import grammar_for
from scar_tools.text.wording import plural

_NO_FILES = "review.rule-covers-nothing"


class Reach:
    """The files of one commit that each check of a scan reads."""

    def __init__(self, scan: Scan, git: Git, commit: str) -> None:
        self.scan = scan
        self.git = git
        self.commit = commit

    @cached_property
    def _blobs(self) -> dict[str, str]:
        git = self.git
        entries = git.committed(self.commit, filter(None, [git.prefix])) if self.commit else []
        files = {inside(git, entry.path): entry.oid for entry in entries if entry.mode[:3] == "100"}
        return {path: oid for path, oid in files.items() if self.scan.covers(path)}

    def files(self, name: str, among: Iterable[str] | None = None) -> Iterator[str]:
        signature = self.scan.signatures[name]
        paths = self._blobs if among is None else filter(self._blobs.__contains__, among)
        for path in filter(Matcher({name: signature}).reads, paths):
            if signature.kind != "ast" or grammar_for(path, signature):
                yield path
                continue
            # Only its content tells whether a page, a notebook or a script has this language.
            source = read_source(path, blob_text(self.scan, path, self.git, self._blobs[path]))
            if any(grammar_for(path, signature, script.language) for script in source.scripts):
                yield path

    def count(self, name: str) -> int | None:
        """None for a lesson that has no check to run on files."""
        signature = self.scan.signatures.get(name)
        return len([*self.files(name)]) if signature and signature.kind != "command" else None


def empty_callout(rule: Lesson) -> Finding:
    fix = "correct its `paths` or `language`, or name its code with --repo"
    return Finding(rule.path, 1, _NO_FILES, WARNING, f"`{rule.id}` covers no file", fix)


def move_callouts(sides: Sides, scans: list[Scan]) -> Iterator[Finding]:
    """Where the change has its own version of a rule, that one must cover the moved files."""
    own, *others = scans
    yield from _moves(sides, own, own.signatures)
    for scan in others:
        names = (name for name in scan.signatures if sides.head.resolve(name) not in own.signatures)
        yield from _moves(sides, scan, names)


def _moves(sides: Sides, scan: Scan, names: Iterable[str]) -> Iterator[Finding]:
    """A finding for each rule whose files the change moves away, or deletes to the last."""
    git = Git(scan.brain.project.code_root)
    moves = {
        old: diff.path
        for diff in sides.change.diffs[0]
        if diff.old_path != diff.path and (old := inside(git, diff.old_path)) and scan.reads(old)
    }
    before, after = Reach(scan, git, sides.bases[0]), Reach(scan, git, sides.commit)
    for name in names if moves else ():
        facts = scan.brain.lessons[name]
        if not (facts.is_rule and (gone := list(before.files(name, moves)))):
            continue
        moved = [inside(git, moves[path]) for path in gone if moves[path]]
        if lost := len(moved) - len(list(after.files(name, moved))):
            problem = f"`{name}` no longer covers {plural(lost, 'file')} that this change moves"
            fix = "make its `paths` follow the move"
            yield Finding(facts.path, 1, "review.moved-out-of-rule", WARNING, problem, fix)
        elif not any(after.files(name)):
            problem, fix = f"`{name}` is left with no file", "correct its `paths`, or retire it"
            yield Finding(facts.path, 1, _NO_FILES, WARNING, problem, fix)
