"""Fixes: one names the faulty commit, rewrites its fresh lines, or adds a regression test."""

import re
from collections.abc import Iterator
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from scar_tools.git.history import History
from scar_tools.git.log import BlobChange, Commit
from scar_tools.git.repository import Git, GitError
from scar_tools.git.reverts import is_undoing
from scar_tools.progress import progress
from scar_tools.text.file_roles import CODE, TESTS, role

_DAY = 24 * 60 * 60
NAMED_WITHIN = 90 * _DAY
INFERRED_WITHIN = 7 * _DAY
_MAX_FILES = 3
_MAX_FILES_OF_TARGET = 30
_LARGEST_FILE = 2 * 1024 * 1024

_FIX_VERB = r"(?:hot|bug ?)?fix(?:e[sd])?|repair|unbreak"
_OPENS_WITH_FIX = re.compile(rf"(?:\[[^\]]*\] ?|[\w/.-]+: |\W+)?(?:{_FIX_VERB})\b", re.IGNORECASE)
_MENTIONS_FIX = rf"(?i)\b(?:{_FIX_VERB}|(?:hot|bug)?fixing|prevent|avoid)\b|修复"
_CITED = re.compile(r" `?(#\d+|[0-9a-f]{7,64})\b")
_BLAMES = re.compile(
    r"(?:^fixes:?|\b(?:introduced|caused|broken?|regress(?:ion|ed)|fallout)"
    r" (?:in|by|from|since|after)"
    r"|\bfix(?:es)? (?:for )?commit)(?: commit| pr)?\Z",
    re.MULTILINE,
)
_NOT_A_FAILURE = re.compile(
    r"\b(typos?|spelling|grammar|wording|comments?|docs?|docstrings?|readme|changelog|changeset|lint\w*"
    r"|flake8|format\w*|style|styling|whitespace|indent\w*|coverage|review\w*|feedback|findings|nits?"
    r"|polish|tweak\w*|clean ?up|rename|tests?|step \d+|merge|wip|harden|tidy|align|tighten"
    r"|fixtures?|mocks?|import order\w*|pre-commit issues|documentation|annotations?|typings?"
    r"|examples?|type hints?|(?<=\()types|missing types?)\b",
    re.IGNORECASE,
)
_FAILURE = re.compile(
    r"\b(crash|fail|broke|break|regress|bug|wrong|incorrect|leak|hang|hung|race|deadlock|throw|threw"
    r"|panic|corrupt|stuck|lost|stale|missing|invalid|undefined|caus|never|silently|couldn't|didn't"
    r"|could not|did not|was not|wasn't)",
    re.IGNORECASE,
)
_ADDS_TEST = re.compile(
    r"(?:[,;.]| and| with| \+| &)+ (?:adds?|added|adding)? ?(?:an? )?(?:\w+ )?tests?\b.*",
    re.IGNORECASE,
)
_REGRESSION_TEST = re.compile(r"\bregression tests?\b", re.IGNORECASE)


class FoundFix(NamedTuple):
    commit: Commit
    target: Commit | None  # the commit that brought in the fault, if the history shows it


def says_fix(message: str, *, anywhere: bool = False) -> bool:
    """Whether a commit's message opens by calling it a fix.

    `anywhere` takes weaker words too, in any place: use it only beside other evidence of a fix.
    """
    return bool(re.search(_MENTIONS_FIX, message) if anywhere else _OPENS_WITH_FIX.match(message))


def find_fixes(history: History, commits: list[Commit]) -> Iterator[FoundFix]:
    """The fixes among `commits`."""
    pulls = _pull_requests(history)
    # Where "fix" opens every tenth subject it means "change", so the message must say what failed.
    fixes = sum(1 for commit in history.commits if says_fix(commit.subject))
    needs_symptom = fixes > max(50, len(history.commits) // 10)
    for commit in progress(commits, "Reading history"):
        if commit.is_merge or not commit.changes:
            continue
        if target := next(_blamed(commit, history, pulls), None):
            recent = commit.committed - target.committed <= NAMED_WITHIN
            if (recent or _is_tested(commit)) and _code(commit) and not is_undoing(commit):
                yield FoundFix(commit, target)
        elif _reads_as_fix(commit, needs_symptom) and (
            (target := _rewritten(commit, history)) or _is_tested(commit)
        ):
            yield FoundFix(commit, target)


def _pull_requests(history: History) -> dict[str, Commit]:
    merged = re.compile(r"\((#\d+)\)$|^Merge pull request (#\d+)")
    found = ((merged.search(c.subject), c) for c in history.commits if "#" in c.subject)
    return {match[1] or match[2]: commit for match, commit in found if match}


def _blamed(commit: Commit, history: History, pulls: dict[str, Commit]) -> Iterator[Commit]:
    """The earlier commits that its message names as the cause of a fault."""
    message = f"{commit.subject}\n{commit.body}".lower()
    for cited in _CITED.finditer(message):
        blames = _BLAMES.search(message, max(0, cited.start() - 32), cited.start())
        if not blames or (blames[0].startswith("fix") and cited[1][0] == "#"):  # closes an issue
            continue
        target = pulls.get(cited[1]) or history.by_id(cited[1])
        if target and target.id != commit.id and target.committed <= commit.committed:
            yield target


def _reads_as_fix(commit: Commit, needs_symptom: bool) -> bool:
    regression = "egression" in commit.subject + commit.body and _REGRESSION_TEST.search(
        f"{commit.subject}\n{commit.body}"
    )
    if not (regression or says_fix(commit.subject)):
        return False
    if _NOT_A_FAILURE.search(_ADDS_TEST.sub("", commit.subject)):
        return False
    return (
        not needs_symptom or _FAILURE.search(f"{commit.subject}\n{commit.body[:600]}") is not None
    )


def _is_tested(commit: Commit) -> bool:
    """Whether a small change of existing code comes with a new or changed test."""
    code = _code(commit)
    tested = any(
        role(change.path) == TESTS and change.after.strip("0") for change in commit.changes
    )
    edits = all(change.before.strip("0") and change.after.strip("0") for change in code)
    return tested and edits and 0 < len(code) <= _MAX_FILES and not is_undoing(commit)


def _code(commit: Commit) -> list[BlobChange]:
    return [change for change in commit.changes if role(change.path) == CODE]


def _rewritten(commit: Commit, history: History) -> Commit | None:
    """The recent commit that last changed all the files of a small fix, at the same lines."""
    changes = _code(commit)
    if not 0 < len(changes) <= _MAX_FILES or is_undoing(commit):
        return None
    made = [pair for change in changes if (pair := history.previous(change, commit))]
    if len(made) < len(changes) or len({earlier.id for earlier, _ in made}) > 1:
        return None
    target = made[0][0]
    if commit.authored - target.authored > INFERRED_WITHIN or is_undoing(target):
        return None
    if len(target.changes) > _MAX_FILES_OF_TARGET:
        return None
    pairs = zip((earlier for _, earlier in made), changes, strict=True)
    return target if any(_same_lines(history.git, *pair) for pair in pairs) else None


def _same_lines(git: Git, earlier: BlobChange, later: BlobChange) -> bool:
    """Whether `later` takes out a line that `earlier` put in, or first differs next to one."""
    if not earlier.before.strip("0"):  # it created the file
        return True
    try:
        ids = earlier.before, earlier.after, later.after
        original, faulty, fixed = (_content(git, id) for id in ids)
    except GitError:  # a submodule, or a blob that a partial clone lacks
        return False
    old, new = faulty.split(b"\n"), fixed.split(b"\n")
    at = next(compress(count(), map(ne, old, new)), len(old))
    touched = set(old[at:]).difference(new[at:]).union(old[max(0, at - 1) : at + 1])
    original = b"\n" + original + b"\n"
    return any(b"\n" + line + b"\n" not in original for line in touched if line.strip())


def _content(git: Git, id: str) -> bytes:
    return git.blob(id, _LARGEST_FILE) or b"" if id.strip("0") else b""
