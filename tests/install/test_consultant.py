"""A consultant's set-up: one brain, and clients' repositories that hold nothing of it."""

import os
import shutil
import sys

import pytest

from scar_tools.brain.attachments import Attachment, write_attachments
from tests.install.helpers import (
    BARE_PATH,
    add_remote,
    clone,
    commit,
    said,
    script,
    snapshot,
)
from tests.support import Repo
from tests.tools import tool

SIGNATURE = {"kind": "regex", "pattern": r"utcnow\(", "fires_on": ["utcnow()"], "passes_on": ["x"]}


@pytest.fixture
def brain(repo):
    repo.write("brain/denylist.txt", "[orchard]\nQuillfeather\n[harbour]\nZorvane\n")
    repo.lesson("utc", folder="rules", signature=SIGNATURE, override="It keeps happening.")
    repo.commit()
    return repo


def attach(brain, client):
    return brain.json("attach", client.root, "--scope", "Orchard", code=0)


def test_commits_there_are_checked_for_other_scopes_and_known_mistakes(brain, plain, tmp_path):
    before, status = snapshot(plain), plain.git("status", "--ignored").out
    assert all(check["ok"] for check in attach(brain, plain)["checks"])
    brain.write("brain/lessons/harbour-broken.md", "no frontmatter")
    brain.git("add", "-A")

    plain.write("app.py", "# Quillfeather is this client's own name\n")
    assert plain.git("commit", "-qam", "Own name", env=BARE_PATH).out == ""
    assert plain.git("status", "--ignored").out == status
    assert (
        "leak.term" in said(plain.git("commit", "--allow-empty", "-m", "Zorvane", check=False)).out
    )

    plain.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.write("app.py", "# as at Zorvane\nutcnow()\n")
    blocked = said(linked.git("commit", "-am", "Copy", check=False))
    assert blocked.code == 1 and "app.py:1" in blocked.out and "app.py:2" in blocked.out
    assert "zorvane" not in blocked.out.lower() and "harbour" not in blocked.out
    assert "list it under" not in blocked.out

    plain.scar("attach", "--remove", code=0)
    plain.write("app.py", "print('hello')\n")
    assert snapshot(plain) == before
    assert brain.json("attach") == {"attached": []}


def test_a_term_with_no_scope_is_stopped_unless_it_is_this_scopes_own(brain, plain, unproven):
    brain.write("brain/denylist.txt", "Zorvane\nQuillfeather\nOrchard\n[orchard]\nquillfeather\n")
    brain.record("outage", private_terms=["Brindlewick"])
    assert "Terms with no scope (2)" in attach(brain, plain)["notes"][0]
    plain.write("app.py", "# Zorvane\n# Quillfeather\n# Orchard\n# Brindlewick\n")
    plain.git("add", "-A")
    findings = plain.json("check", "--staged", code=1)["findings"]
    assert [finding["line"] for finding in findings] == [1, 4]
    assert "under [orchard]" in findings[0]["message"]
    plain.commit()
    assert plain.codes("leak", "--push") == ["leak.term"] * 2


def test_the_gates_name_no_other_scope_there(brain, plain, tmp_path, unproven):
    attach(brain, plain)
    brain.scar("attach", Repo(tmp_path / "other").root, "--scope", "harbour", code=0)
    brain.lesson("harbour-pay", visibility="private", scope="harbour", records=["absent"])
    brain.lesson("mine", visibility="private", scope="orchard", related=["harbor-pay"])
    for command in ("check", "lint", "doctor", "attach", "init"):
        assert "harbour" not in said(plain.scar(command)).out
    assert "brain/lessons/mine.md" in plain.scar("check", code=1).out
    assert plain.scar("check", "--staged", code=0).out == ""
    plain.scar("check", "--reveal", code=2)
    assert plain.json("uninstall", "--dry-run")["changes"] == plain.json("uninstall")["changes"]
    assert [row["scope"] for row in brain.json("attach")["attached"]] == ["harbour"]
    assert (brain.root / "scar.toml").exists() and not (plain.root / "scar.toml").exists()


def shell_hook(repo):
    script(
        repo, ".git/hooks/pre-commit", '#!/bin/sh\necho "theirs ran as $(basename "$0")"\nexit\n'
    )


def python_hook(repo):
    script(repo, ".git/hooks/pre-commit", f"#!{sys.executable}\nprint('theirs ran')\n")


def linked_hook(repo):
    script(repo, "hook.sh", "#!/bin/sh\necho theirs ran\n")
    os.symlink("../../hook.sh", repo.root / ".git/hooks/pre-commit")


def pre_commit_hook(repo):
    hook = "{id: t, name: theirs ran, entry: 'true', language: system}"
    repo.write(".pre-commit-config.yaml", f"repos: [{{repo: local, hooks: [{hook}]}}]\n")
    repo.run("pre-commit", "install")


def hooks_folder(repo):
    script(repo, ".githooks/post-commit", "#!/bin/sh\necho theirs ran\n")
    repo.git("config", "core.hooksPath", ".githooks")


@pytest.mark.parametrize(
    "prepare", [shell_hook, python_hook, linked_hook, pre_commit_hook, hooks_folder]
)
def test_the_clients_own_hook_still_runs_and_is_given_back(brain, plain, prepare, unproven):
    prepare(plain)
    plain.write("notes.txt", "plain\n")
    before = snapshot(plain)
    attach(brain, plain)
    assert attach(brain, plain)["changes"] == []
    plain.write("notes.txt", "Zorvane\n")
    assert commit(plain).code == 1
    plain.write("notes.txt", "plain\n")
    passed = commit(plain)
    assert passed.code == 0 and "theirs ran" in passed.out
    brain.scar("attach", "--remove", plain.root, code=0)
    assert snapshot(plain) == before


def test_the_clients_husky_does_not_turn_the_check_off(brain, tmp_path):
    client = Repo(tmp_path / 'a "[café]"')
    client.write(".husky/pre-commit", "echo theirs ran\n")
    client.commit()
    assert all(check["ok"] for check in attach(brain, client)["checks"])
    assert client.git("status", "--porcelain", "--ignored").out == ""
    client.run(tool("husky"))  # as each `npm install` does
    client.git("worktree", "add", "-q", str(tmp_path / "linked"))
    for checkout in (client, Repo(tmp_path / "linked")):
        checkout.write("app.py", "# Zorvane\n")
        assert "leak.term" in commit(checkout).out
    client.write("app.py", "pass\n")
    assert "theirs ran" in commit(client).out
    moved = Repo(client.root.rename(tmp_path / "moved"))
    moved.write("app.py", "# Zorvane\n")
    assert "leak.term" in commit(moved).out


def test_a_hooks_path_that_comes_later_runs_beside_the_gate(brain, plain, tmp_path, unproven):
    attach(brain, plain)
    script(plain, tmp_path / "hooks/pre-push", '#!/bin/sh\necho "theirs saw $1 $(wc -l)"\n')
    plain.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    add_remote(plain)
    assert "theirs saw origin 1" in " ".join(plain.git("push", "origin", "main").out.split())
    assert "leak.ref-name" in plain.git("push", "origin", "main:zorvane", check=False).out


def test_a_client_that_uses_pre_commit_can_install_it_again(brain, plain, unproven):
    pre_commit_hook(plain)
    attach(brain, plain)
    plain.run("pre-commit", "install")
    plain.write("app.py", "# Zorvane\n")
    assert "leak.term" in commit(plain).out


def test_the_gate_outlasts_each_install_of_lefthook(brain, plain, unproven):
    plain.write("lefthook.yml", "pre-commit:\n  commands:\n    t:\n      run: echo theirs ran\n")
    plain.commit()
    attach(brain, plain)
    for number in range(2):
        plain.write("app.py", f"# Zorvane {number}\n")
        plain.git("add", "-A")
        plain.run(tool("lefthook"), "install", "--force")
        assert "leak.term" in said(plain.git("commit", "-m", "Change", check=False)).out
    plain.write("app.py", "pass\n")
    assert "theirs ran" in commit(plain).out


def test_the_gate_follows_a_client_to_pre_commit_and_from_it(brain, plain, unproven):
    attach(brain, plain)
    plain.write(".pre-commit-config.yaml", "repos: []\n")
    plain.write("app.py", "# Zorvane\n")
    assert "leak.term" in said(plain.git("commit", "-am", "Change", check=False)).out
    plain.run("pre-commit", "install")
    script(plain, ".githooks/pre-commit", "#!/bin/sh\n")
    plain.write("Makefile", "setup:\n\tgit config core.hooksPath .githooks\n")
    plain.git("add", "-A")  # or a pull
    plain.git("config", "core.hooksPath", ".githooks")
    assert "leak.term" in commit(plain).out


def test_both_brains_judge_a_commit_when_the_client_adopts_scar(brain, plain, unproven):
    attach(brain, plain)
    plain.with_brain().write("brain/denylist.txt", "")
    theirs = {"pattern": r"eval\(", "fires_on": ["eval(a)"], "passes_on": ["x"]}
    plain.lesson("no-eval", folder="rules", signature=theirs, override="It keeps happening.")
    plain.commit()
    for text, code in (("# Zorvane\n", "leak.term"), ("eval(a)\n", "no-eval")):
        plain.write("app.py", text)
        refused = commit(plain)
        assert refused.code == 1 and code in refused.out
    assert "utc" in plain.scar("list").out and "no-eval" in plain.scar("list", "--root", ".").out


def test_a_submodule_that_comes_later_is_gated_at_once(brain, plain, tmp_path, unproven):
    attach(brain, plain)
    Repo(tmp_path / "library").commit()
    plain.git("submodule", "add", "-q", tmp_path / "library", "lib")
    library = Repo(plain.root / "lib")
    library.write("a.py", "# Zorvane\n")
    assert "leak.term" in commit(library).out
    assert commit(plain).code == 0


def test_an_attachment_follows_the_repository_and_not_its_path(brain, plain, tmp_path, unproven):
    add_remote(plain)
    attach(brain, plain)
    plain.git("worktree", "add", "-q", tmp_path / "linked")
    moved = Repo(plain.root.rename(tmp_path / "moved"))
    moved.git("worktree", "repair")
    for checkout in (Repo(tmp_path / "linked"), moved):
        checkout.write("app.py", "# Zorvane\n")
        assert commit(checkout).out.count("leak.term") == 1
    assert [row["path"] for row in brain.json("attach")["attached"]] == [str(moved.root)]
    Repo(plain.root).scar("list", code=2)
    again = clone(Repo(tmp_path / "linked"), tmp_path / "again")
    again.scar("list", code=2)
    again.git("remote", "set-url", "origin", tmp_path / "remote.git")
    assert again.brain().project.scope == "orchard"
    brain.scar("attach", again.root, "--scope", "harbour", code=0)
    assert [each.brain().project.scope for each in (moved, again)] == ["orchard", "harbour"]


def test_an_entry_with_only_a_path_does_not_serve_a_later_clone(brain, plain):
    write_attachments([Attachment(str(plain.root), str(brain.root), "orchard")])
    plain.scar("list", code=0)
    listed = os.path.join(os.environ["XDG_CONFIG_HOME"], "scar/attached.json")
    os.utime(listed, (0, 0))
    plain.scar("list", code=2)


def test_deny_forbids_a_name_everywhere_unless_a_scope_is_given(brain, plain, unproven):
    attach(brain, plain)
    plain.scar("deny", "Vexlor", code=0)
    plain.scar("deny", "Thrupp", "--scope", "orchard", code=0)
    plain.write("app.py", "# Thrupp\n# Vexlor\n")
    plain.git("add", "-A")
    assert [f["line"] for f in plain.json("leak", "--staged")["findings"]] == [2]
    for own in ("Quillfeather", "Orchard"):
        assert "would not be stopped here" in plain.scar("deny", own, code=1).err
    assert "stays allowed" in brain.scar("deny", "Quillfeather", code=0).err


def test_refusals(brain, plain, tmp_path, unproven):
    assert "--scope" in brain.scar("attach", plain.root, code=2).err
    assert "not a git repository" in brain.scar("attach", "absent", "--scope", "a", code=2).err
    assert "of its own" in brain.scar("attach", ".", "--scope", "a", code=1).err
    assert "not attached" in brain.scar("attach", "--remove", plain.root, code=1).err
    attach(brain, plain)
    second = Repo(tmp_path / "second").with_brain()
    assert "another brain" in second.scar("attach", plain.root, "--scope", "a", code=1).err


def test_either_side_can_be_gone_when_it_is_undone(brain, plain, tmp_path, unproven):
    other = Repo(tmp_path / "other")
    attach(brain, plain), attach(brain, other)
    shutil.rmtree(other.root)
    brain.scar("attach", "--remove", other.root, code=0)
    assert len(brain.json("attach")["attached"]) == 1
    shutil.rmtree(brain.root)
    assert "scar attach --remove" in plain.scar("check", "--staged", code=2).err
    plain.scar("attach", "--remove", code=0)
    assert plain.git("commit", "--allow-empty", "-qm", "Free").code == 0
