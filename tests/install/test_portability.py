"""Set-up under the settings that git has on Windows and macOS."""

import os

import pytest

from tests.install.helpers import clone, commit, failures, script, snapshot, without_brain

WINDOWS = {"fileMode": "false", "symlinks": "false", "ignoreCase": "true", "autocrlf": "true"}


@pytest.fixture
def windows(plain):
    for key, value in WINDOWS.items():
        plain.git("config", f"core.{key}", value)
    return plain


def test_a_committed_hook_runs_for_a_teammate(windows, tmp_path):
    script(windows, ".githooks/pre-commit", "#!/bin/sh\necho theirs\n")
    windows.commit()
    windows.git("config", "core.hooksPath", ".githooks")
    assert windows.json("init")["active"] and commit(windows).code == 0
    assert windows.json("init")["changes"] == []
    rows = windows.git("ls-files", "-s", ".githooks").out.splitlines()
    assert [row[:6] for row in rows] == ["100755", "100755"]
    mate = clone(windows, tmp_path / "mate", "-c", "core.hooksPath=.githooks")
    mate.write("brain/lessons/broken.md", "no frontmatter\n")
    assert commit(mate).code == 1


def test_a_link_that_is_checked_out_as_a_file_is_not_edited(plain, tmp_path):
    plain.write("shared/ignore", "*.log\n")
    (plain.root / ".gitignore").symlink_to("shared/ignore")
    plain.commit()
    mate = clone(plain, tmp_path / "mate", "-c", "core.symlinks=false")
    assert "core.symlinks" in mate.scar("init", "--private-repo", code=2).err
    assert mate.git("status", "--porcelain").out == ""


def test_no_script_of_scars_needs_bin_sh_and_an_earlier_one_is_mended(windows, unproven):
    before = snapshot(windows)
    windows.scar("init", "--public-repo", code=0)
    name = ".git/hooks/pre-push.legacy"
    today = windows.read(name)
    assert today.startswith("#!/usr/bin/env sh\n")
    windows.write(name, earlier := today.replace("/usr/bin/env sh", "/bin/sh"))
    windows.scar("init", code=0)
    assert windows.read(name) == today
    windows.write(name, earlier)
    windows.scar("uninstall", code=0)
    assert without_brain(snapshot(windows)) == before


def test_doctor_sees_a_hook_that_pre_commit_cannot_start(plain, unproven, monkeypatch):
    script(plain, ".git/hooks/pre-commit", "#!/bin/sh\n")
    plain.scar("init", code=0)
    is_file = os.path.isfile
    monkeypatch.setattr(os.path, "isfile", lambda path: path != "/bin/sh" and is_file(path))
    assert "#!/usr/bin/env sh" in failures(plain)["pre-commit hook"]
