import os
import sys

import pytest

from scar_tools.git.commits import merge_bases
from scar_tools.git.log import commits_by_id, commits_since, last_commits
from scar_tools.git.repository import Git, GitError
from scar_tools.git.reverts import reverted_ids
from tests.support import Repo

# Each line after the first paragraph looks like something else in a log.
BODY = ":100644 100644 a b M\tfake\ndiff --git a/fake b/fake\n\x01fake\n\n  indented"
NAME = "é b.py" if sys.platform == "win32" else 'é "b"\n\x01.py'


def two_commits(folder, *options):
    repo = Repo(folder, *options)
    repo.write("a.py", "one\n")
    first = repo.commit("First")
    repo.write(NAME, "two\n")
    return repo, first, repo.commit(f"Second\nline\n\n{BODY}")


@pytest.mark.parametrize("layout", ["plain", "sha256", "worktree", "hook of another repository"])
def test_history_is_read_in_every_layout(tmp_path, monkeypatch, layout):
    options = ["--object-format=sha256"] if layout == "sha256" else []
    repo, first, second = two_commits(tmp_path / "code", *options)
    folder = repo.root
    if layout == "worktree":
        repo.git("worktree", "add", "-q", folder := tmp_path / "linked")
        repo.git("reset", "-q", "--hard", first)
    elif layout.startswith("hook"):
        monkeypatch.chdir(other := Repo(tmp_path / "other").root)
        monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    git, environment = Git(str(folder)), dict(os.environ)
    new, old = commits_since(git, 0)
    assert (new.id, new.paths, old.id, old.paths) == (second, [NAME], first, ["a.py"])
    assert (new.title, new.subject, new.body) == ("Second line", "Second", f"line\n\n{BODY}")
    (patched,) = last_commits(git, "HEAD", 1)
    assert [(diff.path, diff.added()) for diff in patched.diffs] == [(NAME, {1: "two"})]
    assert patched.body == new.body
    assert list(commits_by_id(git, [first, "f" * len(first)])) == [old]
    assert merge_bases(git, first) == [first]
    assert dict(os.environ) == environment


@pytest.mark.parametrize("words", ["This reverts commit", "Backed out changeset"])
def test_a_revert_is_recognised_in_a_commit_with_a_patch(tmp_path, words):
    repo, _, second = two_commits(tmp_path / "code")
    repo.git("rm", "-q", "a.py")
    repo.commit(f"Undo\n\n{words} {second[:12]}.")
    (commit,) = last_commits(Git(str(repo.root)), "HEAD", 1)
    assert reverted_ids(commit) == [second[:12]]


def test_a_failure_is_an_error_that_gives_the_cause(tmp_path):
    repo, first, _ = two_commits(tmp_path / "code")
    lost = repo.root / ".git/objects" / first[:2] / first[2:]
    lost.chmod(0o600)
    lost.unlink()
    with pytest.raises(GitError, match=f"(?s)git log failed: .*{first}"):
        list(commits_since(Git(str(repo.root)), 0))


def test_a_missing_git_is_named(repo):
    program = "from scar_tools.git import log, repository as r; log.commits_since(r.Git('.'), 0)"
    done = repo.run(sys.executable, "-c", program, env={"PATH": str(repo.root)}, check=False)
    assert done.err.strip().endswith("is git on PATH?")
