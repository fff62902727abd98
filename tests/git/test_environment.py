"""git as people have it: with their own settings, or too old."""

import pytest

from scar_tools.git.config import require_version
from scar_tools.git.file_history import blamed_lines
from scar_tools.git.repository import Git, GitError


def test_blame_needs_no_configured_list_of_ignored_commits(repo):
    first = repo.commit()
    repo.git("config", "blame.ignoreRevsFile", "absent")
    assert blamed_lines(Git(str(repo.root)), "HEAD", "scar.toml") == [(first, "format = 1")]


def test_settings_in_the_environment_reach_another_folders_repository(repo, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert Git(str(repo.root)).config("safe.directory") == "*"


def test_an_old_git_is_told_the_version_that_is_needed(repo, monkeypatch):
    git = Git(str(repo.root))
    with pytest.raises(GitError, match=r"needs git 2\.31"):
        git.run("ls-files", "--an-option-of-a-later-git")
    monkeypatch.setattr(git, "text", lambda _: "git version 2.31.0.windows.1")
    assert require_version(git) == "2.31.0.windows.1"
    monkeypatch.setattr(git, "text", lambda _: "git version 2.9.5 (Apple Git-137)")
    with pytest.raises(GitError, match=r"2\.31 or later, and this is 2\.9\.5"):
        require_version(git)
