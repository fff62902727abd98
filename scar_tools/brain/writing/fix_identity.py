"""Two hashes that name a fix, whichever commit carries it. Stored records depend on them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from scar_tools.git.diffs import FileDiff, split_lines
from scar_tools.git.history import without_pr_number
from scar_tools.git.log import Commit
from scar_tools.git.repository import Git

_LARGEST_FILE = 2 * 1024 * 1024


def identities(
    git: Git, commit: Commit, diffs: Sequence[FileDiff], earlier: Iterable[Commit]
) -> tuple[str, str]:
    """Hashes of the changed lines, and of the authorship. `earlier` are the commits just before.

    The first survives other words, a squash or a cherry-pick, and the second a resolved conflict.
    """
    lines = sorted((diff.path or diff.old_path, _net_change(git, diff)) for diff in diffs)
    # A script can make several commits with one subject in one second.
    place = sum(_authorship(other) == _authorship(commit) for other in earlier)
    authorship = _authorship(commit), place, [path for path, _ in lines]
    return _hashed(lines or authorship), _hashed(authorship)


def _authorship(commit: Commit) -> tuple[str, str]:
    return commit.authorship, without_pr_number(commit.message.partition("\n")[0])


def _net_change(git: Git, diff: FileDiff) -> list[str]:
    """What a file lost and gained, however git lined the two versions up.

    The count of its longest line in the fixed file tells the same repair of a second place apart.
    """
    removed, added = _counted(diff.removed().values()), _counted(diff.added().values())
    net = [f"-{line}" for line in removed - added] + [f"+{line}" for line in added - removed]
    if not (net := sorted(row for row in net if row[1:])):
        return sorted(removed) or [diff.blob]
    data = git.blob(diff.blob, _LARGEST_FILE) if diff.blob and diff.mode != "160000" else b""
    fixed = _counted(split_lines((data or b"").decode("utf-8", "replace")))
    return [*net, str(fixed[max(net, key=len)[1:]])]


def _counted(lines: Iterable[str]) -> Counter[str]:
    return Counter("".join(line.split()) for line in lines)


def _hashed(value: object) -> str:
    return "fix-" + hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
