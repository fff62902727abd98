"""Making a record from a fix commit."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from scar_tools.brain.access.records import VisibleRecords
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.fix_code import (
    WHOLE,
    brain_folder,
    code_files,
    hunks_in,
    importance,
    readable,
    shown,
)
from scar_tools.brain.formats.change import (
    FixExtract,
    Hunk,
    commit_incident,
    incidents,
)
from scar_tools.brain.formats.model import Record
from scar_tools.brain.project import Project
from scar_tools.brain.writing import extracts
from scar_tools.brain.writing.fix_identity import identities
from scar_tools.brain.writing.records import Account
from scar_tools.errors import Refusal, ScarError
from scar_tools.git import fix_commit
from scar_tools.git.diffs import FileDiff
from scar_tools.git.fix_commit import FileStat
from scar_tools.git.log import Commit
from scar_tools.git.repository import Git
from scar_tools.privacy.labelled_secrets import scrubbed
from scar_tools.text.file_roles import CODE, role
from scar_tools.text.ids import scope_name
from scar_tools.text.signatures.model import Signature
from scar_tools.text.wording import plural, squeezed

_MOST_FILES_LISTED = 20
_MOST_FILES_BLAMED = 3
_MOST_COMMITS_OF_A_SECOND = 30
_LONGEST_MESSAGE = 4000
# Trailers that name people or tools, and say nothing of the failure.
_TRAILER = r"(?im)^(?:[\w-]+-by|cc|change-id|reviewed-on):.*$|^\(cherry picked from .*$"


class Fix(NamedTuple):
    """What a commit says of the failure that it put right."""

    title: str
    description: str  # the rest of its message
    date: str
    change: FixExtract
    files: list[Hunk]  # whole, and not redacted

    def account(self, **given: Any) -> Account:
        """The account of the failure. The message stands in for what is not `given`."""
        return Account(
            title=self.title,
            date=self.date,
            incident=self.change.identities[0],
            happened=self.description or self.title,
            fix=self.title,
            extract=self.change,
        ).updated(**given)


def read_fix(
    project: Project,
    revision: str,
    wanted: Callable[[Hunk], int] | None = None,
    *,
    signature: Signature | None = None,
    blame: bool = True,
) -> Fix:
    """Read a commit of the code's repository. A merge is read against its first parent.

    The extract is bounded. What the `signature` matches gets into it first, or else the most
    `wanted` hunks. `blame` is the slow part.
    """
    if project.unattached:
        problem = "this repository is not the brain's own, so its commits cannot be recorded"
        raise ScarError(problem, "`scar attach` it first")
    git = Git(project.code_root)
    own = brain_folder(project, git)
    if project.settings.public_repository and not own:
        raise Refusal("the brain's repository is public, and this would copy code into it")
    commit = fix_commit.read_commit(git, revision)
    files = code_files(project, git, commit)
    if not files:
        raise Refusal(f"commit {commit.id[:10]} changes no code", "name the commit of the fix")
    diffs = fix_commit.patches(git, commit, readable(files), WHOLE)
    whole = hunks_in(git, diffs, whole=True)
    kept = extracts.extract(whole, wanted, signature)
    earlier = fix_commit.commits_before(git, commit, _MOST_COMMITS_OF_A_SECOND)
    change = _change(git, commit, files, diffs, kept, blame, earlier)
    return Fix(*_message(git, commit), commit.date, change, whole)


def read_fixes(project: Project, git: Git, ids: list[str]) -> dict[str, FixExtract]:
    """The changes of many commits of any repository, by id, without blame. Raises GitError.

    There are none if a public brain would get another repository's code.
    """
    own = brain_folder(project, git)
    if not ids or (project.settings.public_repository and not own):
        return {}
    git.forbid_fetching()
    changes = {}
    for commit, diffs in fix_commit.with_patches(git, ids, extracts.CONTEXT):
        by_file = {_file(diff): diff for diff in diffs if not _file(diff).path.startswith(own)}
        if files := sorted(by_file, key=importance):
            read = set(readable(files))
            diffs = [diff for file, diff in by_file.items() if file in read]
            kept = extracts.extract(hunks_in(git, diffs, whole=False), None, None)
            changes[commit.id] = _change(git, commit, files, diffs, kept, False)
    return changes


def _file(diff: FileDiff) -> FileStat:
    lines = diff.hunks.count(b"\n+") + diff.hunks.count(b"\n-")
    return FileStat(diff.path or diff.old_path, diff.old_path or diff.path, lines)


def _change(
    git: Git,
    commit: Commit,
    files: list[FileStat],
    diffs: list[FileDiff],
    kept: list[Hunk],
    blame: bool,
    earlier: Sequence[Commit] = (),
) -> FixExtract:
    main = min((role(file.path) for file in files if file.lines), default=CODE)
    core = [diff for diff in diffs if role(diff.path or diff.old_path) == main] or diffs
    return FixExtract(
        commit.id,
        identities(git, commit, core, earlier),
        _introduced_by(git, commit, core) if blame else "",
        tuple(shown(git, file.path) for file in files[:_MOST_FILES_LISTED]),
        _left_out(files, kept),
        tuple(kept),
    )


def recorded_fixes(brain: Brain) -> dict[str, list[str]]:
    """The ids of the records, of every scope, by each name of their incident."""

    def names(path: str) -> list[str]:
        record = brain.reader.record(path)[0]
        return sorted(incidents(record)) if record else []

    by_path = brain.each("incidents", None, brain.layout.records, names)
    found: dict[str, list[str]] = {}
    for facts in brain.records.values():
        for name in by_path[facts.path]:
            found.setdefault(name, []).append(facts.id)
    return found


def known_record(brain: Brain, fix: Fix, scope: str = "") -> Record | None:
    """The visible record that holds this fix already, if there is one."""
    visible, recorded = VisibleRecords(Audience(brain)), recorded_fixes(brain)
    identities = (*fix.change.identities, commit_incident(fix.change.commit))
    names = (name for identity in identities for name in recorded.get(identity, ()))
    records = [visible.record(name) for name in names if name in visible.records]
    same = [record for record in records if not scope or record.scope == scope_name(scope)]
    return max(same, key=lambda record: record.complete, default=None)


def _message(git: Git, commit: Commit) -> tuple[str, str]:
    """The subject and the rest. A merge's own subject names only branches."""
    message = commit.message
    if commit.is_merge and message.startswith("Merge "):
        merged = [one.message for one in fix_commit.merged_commits(git, commit)]
        said = re.sub(r"(?m)^(#|See merge request ).*", "", message.partition("\n")[2]).strip()
        message = "\n\n".join(dict.fromkeys(filter(None, [said, *merged[:10]]))) or message
    message = scrubbed(re.sub(_TRAILER, "", message)[: 5 * _LONGEST_MESSAGE]).strip()
    subject, _, rest = message[:_LONGEST_MESSAGE].replace("<!--", "&lt;!--").partition("\n")
    return squeezed(subject)[:200] or f"Commit {commit.id[:10]}", rest.strip()


def _introduced_by(git: Git, commit: Commit, diffs: list[FileDiff]) -> str:
    removed = {
        diff.old_path: numbers[:50]
        for diff in diffs
        if (numbers := [number for number, line in diff.removed().items() if line.strip()])
    }
    git.forbid_fetching()  # a partial clone would fetch every earlier version, one at a time
    first = dict(list(removed.items())[:_MOST_FILES_BLAMED])
    if not (found := fix_commit.introduced_by(git, commit, first)):
        return ""
    subject = squeezed(scrubbed(found.message.partition("\n")[0]))[:200]
    return f"{found.id[:12]} {found.date} {subject}".strip()


def _left_out(files: list[FileStat], kept: list[Hunk]) -> str:
    has = sum(row[0] != " " for hunk in kept for row in hunk.rows)
    lines, unlisted = sum(file.lines for file in files) - has, len(files) - _MOST_FILES_LISTED
    counts = ((lines, "changed line"), (unlisted, "file name"))
    return ", ".join(plural(count, noun) for count, noun in counts if count > 0)
