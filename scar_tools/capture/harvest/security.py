"""Security fixes. Their messages say little on purpose, and they often arrive as merges."""

import re

from scar_tools.git.fix_commit import merged_commits
from scar_tools.git.log import FILES, Commit, commits_by_id
from scar_tools.git.repository import Git
from scar_tools.text.file_roles import CODE, role

_ADVISORY = re.compile(  # it starts at the hyphen, which is quick to find
    r"-(?:(?<=\bGHSA-)\w{4}-\w{4}-\w{4}"
    r"|(?:(?<=\bCVE-)|(?<=\bRUSTSEC-)|(?<=\bPYSEC-)|(?<=\bGO-))\d{4}-\d+)\b"
)
# These read a subject in lower case. GitHub gives the first to the merge of an advisory's fork.
_OPENING = re.compile(r"merge commit from fork|\W*(?:fix\()?security[]):]")
_SECURITY = re.compile(
    r"\b(?:vulnerab|security (?:fix|bug|hole|flaw)"
    r"|(?:fix|prevent|avoid|block|mitigat)\w*\b.*\b(?:xss|csrf|ssrf|redos|rce|open redirect"
    r"|(?:path|directory) traversal|(?:sql|command|shell|header) injection|security issue)\b)"
)
_OTHER_WORK = re.compile(
    r"^feat\b|\b(?:bump\w*|upgrad\w*|deps|dependenc\w*|renovate|(?:version|release) v?\d+)\b"
    r"|\bupdat\w+ .*\d\.\d"
)


def find_security_fixes(git: Git, commits: list[Commit]) -> tuple[list[Commit], set[str]]:
    """The security fixes among `commits`, and the ids of the commits that those merged."""
    named = [commit for commit in commits if _says_so(commit)]
    merges = [commit.id for commit in named if commit.is_merge]
    with_files = {c.id: c for c in commits_by_id(git, merges, (*FILES, "-m", "--first-parent"))}
    found, merged = [], set[str]()
    for commit in (with_files.get(commit.id, commit) for commit in named):
        if any(role(path) == CODE for path in commit.paths):
            inner = merged_commits(git, commit) if commit.is_merge else []
            merged.update(each.id for each in inner)
            found.append(_with_topic(commit, inner))
    return [commit for commit in found if commit.id not in merged], merged


def _says_so(commit: Commit) -> bool:
    """A merge's body only repeats those of its commits."""
    text = commit.subject if commit.is_merge else commit.message
    subject = commit.subject[:300].lower()
    is_named = _OPENING.match(subject) or _SECURITY.search(subject) or _ADVISORY.search(text)
    return bool(is_named) and not _OTHER_WORK.search(subject)


def _with_topic(commit: Commit, inner: list[Commit]) -> Commit:
    """The commit, with a subject that says what was fixed if it only said what was merged."""
    told = inner[0].subject if inner else commit.body.partition("\n")[0].lstrip("* ")
    if told and commit.subject.startswith("Merge "):
        return commit._replace(subject=f"{commit.subject}: {told}")
    return commit
