"""Finding the recorded fixes and reverts that a change takes back.

A notice has none of its record's text. It names a lesson that the audience may see, and a commit,
whose subject comes from the history of the repository that it is shown in.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.files import below
from scar_tools.git.repository import Git, GitError
from scar_tools.recall.undoing.index import FixIndex
from scar_tools.recall.work import ChangedFile
from scar_tools.text.decode import decode_lossy
from scar_tools.text.file_roles import role

if TYPE_CHECKING:
    from scar_tools.git.diffs import FileDiff

_LARGEST_FILE = 4 << 20
_LONGEST_SUBJECT = 200

Texts = Callable[[str], tuple[str, str]]  # a changed file's text before and after, by its path


class Undoing(NamedTuple):
    path: str
    line: int
    commit: str  # the fix or the revert
    is_revert: bool
    lesson: str  # empty if no lesson that may be shown rests on the record
    record: str  # its path, which is never shown
    is_minor: bool  # the fix is less than half of the change

    def statement(self, code_root: str = "") -> str:
        """What the change does. With `code_root`, it has the commit's subject, if that is there."""
        what = "brings back what was reverted in" if self.is_revert else "undoes the recorded fix"
        subject = code_root and _subject(code_root, self.commit)
        return f"{what} {self.commit[:10]}" + (subject and f" ({subject})")


def undoings(
    brain: Brain, files: Sequence[ChangedFile], texts: Texts, *, whole: bool = False
) -> list[Undoing]:
    """Each fix that is taken back, once, at the first place where it is.

    An agent's edit touches one place, so a part of a fix counts. For a commit, ask for the `whole`.
    """
    index = FixIndex(brain)
    suspects = [(file, records) for file in files if (records := index.records_for(file))]
    if not suspects:
        return []
    from scar_tools.recall.undoing.edits import Change, FileChange
    from scar_tools.recall.undoing.fixes import fixes_in
    from scar_tools.recall.undoing.whole_fix import line_of_reversal

    line_of = line_of_reversal if whole else FileChange.undoing
    project = brain.project
    own = below(project.location(brain.layout.brain), project.code_root)
    change_of = cache(partial(Change, files))
    found: dict[str, Undoing] = {}
    for file, records in suspects:
        if own and file.path.startswith(f"{own}/"):
            continue
        changed = FileChange(change_of(role(file.path)), file, texts)
        for record, fix in ((path, fix) for path in records for fix in fixes_in(brain, path)):
            if not (line := fix.edits and line_of(changed, fix.edits, fix.is_revert)):
                continue
            facts = brain.record_files.get(record)
            if not (facts and facts.readable and Audience(brain).owns(facts.scope)):
                continue
            lesson = next(_lessons_on(brain, facts.id), "")
            if fix.commit not in found or (lesson and not found[fix.commit].lesson):
                is_minor = 2 * sum(edit.size for edit in fix.edits) < changed.change.size
                found[fix.commit] = Undoing(
                    file.path, line, fix.commit, fix.is_revert, lesson, record, is_minor
                )
    return list(found.values())


def texts_in(git: Git, diffs: "Iterable[FileDiff]") -> Texts:
    """Reads the two sides of a staged or committed file."""

    def read(path: str) -> tuple[str, str]:
        diff = next(diff for diff in diffs if (diff.path or diff.old_path) == git.prefix + path)
        blobs = (diff.old_blob, diff.blob) if diff.mode != "160000" else ("", "")
        old, new = (decode_lossy((id and git.blob(id, _LARGEST_FILE)) or b"") for id in blobs)
        return old, new

    return read


def _lessons_on(brain: Brain, record: str) -> Iterator[str]:
    """The visible lessons that rest on a record, less the retired and the doubtful."""
    from scar_tools.brain.evidence.levels import INJECTED_FROM

    for name, facts in Audience(brain).lessons.items():
        is_active = record in brain.cited(facts) and facts.status == "active"
        if is_active and brain.evidence(name).confidence >= INJECTED_FROM:
            yield name


def _subject(folder: str, commit: str) -> str:
    from scar_tools.git.messages import described
    from scar_tools.text.terminal import one_line

    try:
        git = Git(folder)
        git.forbid_fetching()
        message = described(git, f"{commit}^{{commit}}").message
    except GitError:
        return ""
    subject = one_line(decode_lossy(message).strip().partition("\n")[0])
    return subject if len(subject) <= _LONGEST_SUBJECT else ""
