"""`scar harvest`: file each revert and fix in the inbox, once, in its authors' own words."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scar_tools.brain.attachments import attachment_for
from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import (
    FixExtract,
    change_section,
    commit_incident,
    read_changes,
)
from scar_tools.brain.formats.paths import LOCAL_INBOX
from scar_tools.brain.project import Project
from scar_tools.capture.harvest.fixes import NAMED_WITHIN, find_fixes
from scar_tools.capture.harvest.security import find_security_fixes
from scar_tools.capture.harvest.since import Since, parse_since
from scar_tools.capture.inbox.fingerprints import item_key
from scar_tools.errors import Refusal, ScarError
from scar_tools.git.commits import is_shallow
from scar_tools.git.config import is_partial_clone
from scar_tools.git.history import History
from scar_tools.git.log import Commit, commits_since
from scar_tools.git.repository import Git, GitError
from scar_tools.git.reverts import find_reverts, reverted_ids
from scar_tools.privacy.credentials import redact
from scar_tools.progress import warn
from scar_tools.text.file_roles import CODE, DOCS, role

_MAX_FILES = 40
_MOST_DIFFS = 20  # each costs a few milliseconds, and most old items are never opened
_LONGEST_REASON = 4000
_LAST_SECOND = 253402300799  # of the year 9999
_BOILERPLATE = re.compile(
    r"this reverts commit\s+\w+(,\s+reversing\s+changes made to \w+)?\.?"
    r"|^(original (commit changeset|phabricator diff)|[\w-]+-(by|id)|reviewed[- ]\w+"
    r"|differential revision"
    r"|pull request resolved):.*|^\(cherry picked from .*|^reverts [\w./-]*#\d+$"
    r"|^\W*generated with .*|^--HG--(\n\w+ : .*)*",
    re.IGNORECASE | re.MULTILINE,
)


class Harvested(NamedTuple):
    key: str  # of its inbox item
    kind: str  # revert or fix
    commit: str
    subject: str
    target: str  # the commit that was reverted or fixed; empty if the history does not say
    target_subject: str
    files: list[str]
    reason: str
    at: str


class SkippedCommit(NamedTuple):
    commit: str
    reason: str


class Harvest(NamedTuple):
    created: list[Harvested]
    unchanged: list[Harvested]
    skipped: list[SkippedCommit]


def harvest(brain: Brain, *, repo: str = "", since: str = "", dry_run: bool = False) -> Harvest:
    """Read the history of `repo`, or of the code being worked on, back from its HEAD."""
    if repo and not os.path.isdir(repo):
        raise ScarError(f"{repo} is not a folder", "name a git repository")
    git = Git(repo or brain.project.code_root)
    git.forbid_fetching()
    result = Harvest([], [], [])
    if not git.commit("HEAD"):
        return result
    if is_shallow(git):
        warn("this clone is shallow; `git fetch --unshallow` gets the older commits")
    if is_partial_clone(git):
        warn(
            "this clone is partial and Scar never fetches, so some fixes and diffs may be missed; "
            "harvest a clone made without `--filter`"
        )
    scope = _scope(brain.project, git) if repo else brain.project.scope
    period = parse_since(git, since)
    newest_first = commits_since(git, period.time - NAMED_WITHIN)  # targets may be that much older
    from scar_tools.brain.writing.writer import Writer  # loads while git works

    writer = Writer(Brain(brain.project._replace(scope=scope)), durable=False, dry_run=dry_run)
    filed = {path.split("/")[-2] for path in (*brain.layout.inbox, *brain.tree.files(LOCAL_INBOX))}
    history = History(git, list(newest_first)[::-1])
    by_key: dict[str, Harvested] = {}
    for item in _found(history, period, scope, result.skipped):
        if by_key.setdefault(item.key, item) is not item:
            result.skipped.append(SkippedCommit(item.commit, "a copy of another commit"))
    found = by_key.values()
    new = [item for item in found if item.key not in filed]
    filed |= _recorded(brain, git, new, scope)
    newest = sorted((item for item in new if item.key not in filed), key=lambda item: item.at)
    changes = {} if dry_run else _changes(brain, git, newest[-_MOST_DIFFS:])
    folder = os.path.realpath(repo or brain.project.code_root)
    elsewhere = {"repository": folder} if folder != brain.project.root else {}
    for item in found:
        if item.key in filed:
            result.unchanged.append(item)
            continue
        text = _text(item)
        if item.commit in changes:
            text += f"\n\n{change_section(changes[item.commit])}"
        try:
            writer.add_sighting(item.key, _fields(item) | elsewhere, text)
        except Refusal as refusal:
            result.skipped.append(SkippedCommit(item.commit, str(refusal)))
        else:
            result.created.append(item)
    return result


def _changes(brain: Brain, git: Git, items: list[Harvested]) -> dict[str, FixExtract]:
    """The diffs by commit. One that is missing here is read when its item is shown or accepted."""
    from scar_tools.brain.writing.fix_records import read_fixes

    ids = [item.commit for item in items if len(item.files) <= _MAX_FILES]
    try:
        return read_fixes(brain.project, git, ids)
    except GitError:  # a partial clone, of which there was a warning
        return {}


def _recorded(brain: Brain, git: Git, items: list[Harvested], scope: str) -> set[str]:
    """The keys of the items whose fix has a record already, whoever made it and however."""
    from scar_tools.brain.writing.fix_records import recorded_fixes

    names = {
        name
        for name, records in (recorded_fixes(brain) if items else {}).items()
        if any(brain.records[record].scope in ("", scope) for record in records)
    }
    known = {i.key for i in items if {commit_incident(i.commit), _incident(i)} & names}
    # After a squash or in other words only the changed lines are the same, and so are the files.
    paths = brain.each("fix-files", None, brain.layout.records, lambda path: _files(brain, path))
    fixed = {files for each in paths.values() for files in each}
    alike = [i for i in items if i.key not in known and _code(i.files, git.prefix) in fixed]
    changes = _changes(brain, git, alike)
    same = {commit for commit, change in changes.items() if names & set(change.identities)}
    return known | {item.key for item in alike if item.commit in same}


def _files(brain: Brain, path: str) -> list[tuple[str, ...]]:
    """For each fix in a record, the files of its code."""
    record = brain.reader.record(path)[0]
    return [_code(change.files) for change in read_changes(record.body if record else "")]


def _code(paths: Iterable[str], prefix: str = "") -> tuple[str, ...]:
    return tuple(sorted(path.removeprefix(prefix) for path in paths if role(path) == CODE))


def _incident(item: Harvested) -> str:
    """A name for the fix that is the same in every clone and scope, and after a rebase."""
    return "harvest-" + item_key("observation", repr((item.at, item.subject, item.files)))


def _scope(project: Project, git: Git) -> str:
    """The scope of the repository being read if it is attached, else the current scope."""
    attached = attachment_for(git.top)
    return attached.scope if attached else project.scope


def _found(
    history: History, since: Since, scope: str, skipped: list[SkippedCommit]
) -> Iterator[Harvested]:
    history.include({id for commit in history.commits for id in reverted_ids(commit)})
    in_effect, undone = find_reverts(history)
    skipped += [
        SkippedCommit(r.commit.id, "a revert that was undone")
        for r in undone
        if since.has(r.commit)
    ]
    taken = {revert.commit.id for revert in (*in_effect, *undone)}
    taken |= {revert.target_id for revert in in_effect}  # a fix that was reverted fixed nothing
    for revert in in_effect:
        if not since.has(revert.commit):
            continue
        if {role(path) for path in revert.commit.paths} == {DOCS}:
            skipped.append(SkippedCommit(revert.commit.id, "a revert of documentation alone"))
        else:
            yield _item("revert", revert.commit, revert.target_id, revert.subject, scope)
    others = [commit for commit in history.commits if since.has(commit) and commit.id not in taken]
    security, covered = find_security_fixes(history.git, others)
    fixes = list(find_fixes(history, [commit for commit in others if commit.id not in covered]))
    known = {fix.commit.id for fix in fixes}
    yield from (
        _item("fix", commit, "", "", scope) for commit in security if commit.id not in known
    )
    for fix in fixes:
        target = (fix.target.id, fix.target.subject) if fix.target else ("", "")
        yield _item("fix", fix.commit, *target, scope)


def _item(kind: str, commit: Commit, target: str, target_subject: str, scope: str) -> Harvested:
    # A rebase changes a commit's id, but none of these.
    identity = repr((commit.authored, commit.subject, commit.paths))
    reason = re.sub(r"\n\s*\n", "\n\n", _BOILERPLATE.sub("", commit.body)).strip()
    when = datetime.datetime.fromtimestamp(min(max(commit.authored, 0), _LAST_SECOND), datetime.UTC)
    return Harvested(
        key=item_key("observation", identity, scope),
        kind=kind,
        commit=commit.id,
        subject=redact(commit.subject),
        target=target,
        target_subject=redact(target_subject),
        files=commit.paths,
        reason=reason and redact(reason)[:_LONGEST_REASON],
        at=when.strftime("%Y-%m-%dT%H:%M:%SZ"),
    )


def _fields(item: Harvested) -> dict[str, str]:
    link = "reverts" if item.kind == "revert" else "fixes"
    return {
        "kind": "observation",
        "at": item.at,
        "via": "cli",
        "commit": item.commit,
        link: item.target,
        "incident": _incident(item),
    }


def _text(item: Harvested) -> str:
    target = (
        f"{item.target[:12]} {item.target_subject}" if item.target else "a commit not identified"
    )
    files = [f"  - {' '.join(path.split())}" for path in item.files[:_MAX_FILES]]
    if len(item.files) > _MAX_FILES:
        files.append(f"  - and {len(item.files) - _MAX_FILES} more")
    quoted = "\n".join(f"> {line}".rstrip() for line in item.reason.split("\n"))
    return "\n".join(
        [
            f"{item.subject}\n",
            f"- Commit: {item.commit[:12]}",
            f"- {'Reverts' if item.kind == 'revert' else 'Fixes'}: {target}",
            *(["- Files:", *files] if files else []),
            f"\nStated reason:\n\n{quoted}" if item.reason else "\nThe message says no more.",
        ]
    )
