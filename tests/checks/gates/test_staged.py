"""`--staged`, in every shape that a repository takes."""

import os
import shutil

import pytest

from tests.support import Repo

BLOCKED = ["leak.term"]


def hook(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexec scar check --staged\n").chmod(0o755)


def test_the_index_is_judged_and_not_the_working_copy(repo):
    repo.lesson("a", body="Zorvane")
    repo.git("add", "-A")
    repo.lesson("a")
    assert repo.codes("check", "--staged") == BLOCKED
    repo.git("add", "-A")
    repo.lesson("a", body="Zorvane")
    repo.write("brain/lessons/promised.md", "not yet")
    repo.git("add", "-N", "brain/lessons/promised.md")
    assert repo.scar("check", "--staged") == (0, "", "")


def test_the_staged_settings_apply(repo):
    repo.lesson("a", body="help@corp.io")
    repo.git("add", "-A")
    repo.write("scar.toml", "[leak]\nallow_emails = ['*@corp.io']\n")
    assert repo.codes("check", "--staged") == ["leak.email"]


def test_a_new_term_rechecks_old_lessons_and_a_leak_always_blocks(repo):
    repo.lesson("a", body="Quillmarsh")
    repo.commit()
    repo.scar("check", "--staged", code=0)
    repo.write("brain/denylist.txt", "Quillmarsh\n")
    assert repo.codes("check", "--staged") == BLOCKED
    repo.commit()
    assert repo.codes("check", "--staged") == BLOCKED


def test_a_deleted_record_rechecks_the_lessons_that_cite_it(repo):
    repo.lesson("a", records=[repo.record("r1"), repo.record("r2")], confidence="medium")
    repo.commit()
    repo.scar("check", "--staged", code=0)
    repo.git("rm", "-q", "brain/records/r2.md")
    assert repo.codes("check", "--staged") == ["cap.over-ceiling", "lint.unknown-record"]


def test_somebody_elses_fault_only_warns_and_their_warnings_are_not_repeated(repo):
    repo.lesson("theirs", action=None)
    repo.lesson("sloppy", colour="red")
    repo.commit()
    repo.lesson("theirs", action=None, body="Edited.")
    repo.git("add", "-A")
    assert repo.codes("check", "--staged", severity="warning", code=0) == ["lint.missing-action"]
    repo.lesson("ours", action=None, colour="red")
    repo.git("add", "-A")
    assert repo.codes("check", "--staged") == ["lint.missing-action"]
    assert "lint.unknown-key" in repo.codes("check", "--staged", severity="warning")
    assert repo.codes("check") == ["lint.missing-action"] * 2


def test_a_merge_answers_only_for_what_neither_side_had(repo):
    repo.record("r")
    repo.commit()
    repo.git("switch", "-qc", "side")
    repo.lesson("broken", action=None)
    repo.lesson("cites", records=["r"])
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("rm", "-q", "brain/records/r.md")
    repo.commit()
    repo.git("merge", "--no-commit", "side")
    assert repo.codes("check", "--staged") == ["lint.unknown-record"]


@pytest.mark.parametrize("how", [("-a",), ("--", "brain/lessons/a.md")])
def test_commit_all_and_commit_path_use_their_own_index(repo, how):
    repo.lesson("a")
    repo.commit()
    hook(repo)
    repo.lesson("a", body="Zorvane")
    assert "leak.term" in repo.git("commit", "-m", "x", *how, check=False, cwd="").err
    repo.lesson("a", body="Fine.")
    repo.git("commit", "-m", "x", *how)


def test_a_linked_worktree_has_its_own_index_and_the_main_ones_local_denylist(repo, tmp_path):
    repo.commit()
    hook(repo)
    repo.write(".scar/local/denylist.txt", "Localco\n")
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.lesson("a", body="Localco")
    linked.git("add", "-A")
    assert "leak.term" in linked.git("commit", "-m", "x", check=False, cwd="brain").err
    assert not linked.brain().project.away
    repo.scar("check", "--staged", code=0)


@pytest.mark.parametrize(
    ("init", "then"),
    [
        ((), ("update-index", "--index-version", "4")),
        ((), ("update-index", "--split-index")),
        ((), ("sparse-checkout", "set", "--cone", "--sparse-index", "src")),
        (("--object-format=sha256",), ("status",)),
    ],
)
def test_every_kind_of_index(tmp_path, init, then):
    repo = Repo(tmp_path, *init).with_brain()
    repo.lesson("a", body="Zorvane", action=None)
    repo.commit()
    repo.git(*then)
    assert repo.codes("check", "--staged") == BLOCKED


@pytest.mark.parametrize(
    "name", ["two words", "café", "*", "new\nline"][: 2 if os.name == "nt" else 4]
)
def test_odd_names(repo, name):
    repo.lesson(f"a{name}", body="Zorvane", title="T")
    repo.git("add", "-A")
    (finding,) = repo.json("check", "--staged", cwd="brain")["findings"]
    assert finding["path"] == f"brain/lessons/a{name}.md"
    assert repo.scar("check", "--staged").out.count("\n") == 1


def test_a_brain_in_a_sub_folder_of_the_repository(repo):
    repo.lesson("a", body="Zorvane", colour="red")
    repo.git("commit", "-qm", "First", "--allow-empty")
    (repo.root / "team").mkdir()
    for name in ("brain", "scar.toml"):
        shutil.move(repo.root / name, repo.root / "team")
    repo.git("add", "-A")
    findings = repo.json("check", "--staged", cwd="team")["findings"]
    assert [(f["path"], f["severity"]) for f in findings] == [
        ("brain/lessons/a.md", "warning"),
        ("brain/lessons/a.md", "error"),
    ]


def test_if_git_fails_the_gate_exits_2(repo, monkeypatch):
    repo.lesson("a")
    repo.git("add", "-A")
    oid = repo.git("rev-parse", ":brain/lessons/a.md").out.strip()
    blob = repo.root / ".git/objects" / oid[:2] / oid[2:]
    blob.chmod(0o600), blob.unlink()
    assert "git fsck" in repo.scar("check", "--staged", code=2).err
    repo.write(".git/index", "garbage")
    assert "git ls-files failed" in repo.scar("check", "--staged", code=2).err
    monkeypatch.setenv("PATH", "")
    assert "could not run git" in repo.scar("leak", "--staged", code=2).err
