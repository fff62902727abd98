"""A team's set-up, with real git, pre-commit, prek, husky and lefthook."""

import pytest

from tests.install.helpers import (
    BARE_PATH,
    add_remote,
    clone,
    commit,
    failures,
    said,
    script,
    snapshot,
    without_brain,
)
from tests.support import Repo
from tests.tools import tool

BROKEN = "brain/lessons/broken.md", "no frontmatter\n"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("origin"))
    repo.write("src/app.py", "pass\n")
    repo.scar("init", "--no-workflows", code=0)
    repo.lesson("dates")
    repo.commit()
    return repo


@pytest.fixture
def team(origin, tmp_path):
    repo = origin.copy(tmp_path / "team")
    repo.git("update-index", "--refresh")
    return repo


def test_a_teammate_without_scar_is_told_and_let_through(origin, tmp_path):
    mate = clone(origin, tmp_path / "mate")
    assert "there is no .git/hooks/pre-commit" in failures(mate)["pre-commit hook"]
    mate.run("pre-commit", "install")
    mate.write(*BROKEN)
    done = commit(mate, env=BARE_PATH)
    assert done.code == 0 and "skipped" in done.out


def test_a_client_with_a_bare_path_finds_scar_and_a_lost_copy_is_no_pass(team):
    team.write(*BROKEN)
    assert "broken.md" in commit(team, env=BARE_PATH).out
    team.git("config", "scar.command", "/absent/scar-tools")
    lost = commit(team, env=BARE_PATH)
    assert lost.code == 1 and "scar.command" in lost.out


def test_init_in_a_clone_with_autocrlf_changes_no_file(origin, tmp_path):
    mate = clone(origin, tmp_path / "mate", "-c", "core.autocrlf=true")
    assert mate.json("init")["active"]
    assert mate.git("status", "--porcelain").out == ""
    mate.git("checkout", "-qb", "topic")
    mate.lesson("retries")
    mate.commit()
    mate.git("checkout", "-q", "main")
    mate.git("merge", "--squash", "topic")
    assert commit(mate).code == 0
    mate.scar("uninstall", code=0)
    assert set(without_brain(snapshot(mate))) >= {"src/app.py"}
    assert not {".gitignore", "mkdocs.yml", ".pre-commit-config.yaml"} & set(snapshot(mate))


def test_doctor_proves_a_linked_worktree_and_touches_nothing(team, tmp_path):
    team.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.write("src/app.py", "staged\n")
    linked.git("add", "-A")
    edited = linked.write("src/app.py", "unstaged\n")
    index = team.root / ".git/worktrees/linked/index"
    before = index.read_bytes(), edited.stat().st_mtime_ns, linked.git("rev-parse", "HEAD")
    assert failures(linked) == {}
    assert (
        index.read_bytes(),
        edited.stat().st_mtime_ns,
        linked.git("rev-parse", "HEAD"),
    ) == before
    linked.write(*BROKEN)
    assert commit(linked).code == 1


def test_doctor_sees_each_way_that_the_hook_can_be_off(team, monkeypatch):
    hook = team.root / ".git/hooks/pre-commit"
    with monkeypatch.context() as patch:
        patch.setenv("SKIP", "scar")
        assert "did not reach Scar" in failures(team)["pre-commit hook"]
    hook.chmod(0o644)
    assert "chmod +x" in failures(team)["pre-commit hook"]
    script(team, ".git/hooks/pre-commit", "#!/bin/sh\n")
    assert "another hook" in team.scar("doctor", code=1).out


def test_the_probe_is_no_way_round_the_gates(team):
    team.write("src/app.py", "changed\n")
    assert commit(team, env={"SCAR_PROBE": "1"}).code == 1


def test_a_sparse_checkout_still_commits_and_is_told_the_command(team):
    team.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add brain" in failures(team)["brain"]
    assert team.json("init")["changes"] == []
    team.write("src/app.py", "changed\n")
    assert commit(team).code == 0


def test_a_brain_in_a_sub_folder(plain, tmp_path):
    plain.write("fixtures/scar.toml", "")
    before = snapshot(plain)
    assert plain.json("init", "--root", "teams/pay ments")["active"]
    plain.commit()
    mate = clone(plain, tmp_path / "mate")
    assert mate.json("init")["active"] and mate.git("status", "--porcelain").out == ""
    mate.git("sparse-checkout", "set", "fixtures")
    mate.write("app.py", "changed\n")
    assert commit(mate).code == 0 and mate.git("status", "--porcelain").out == ""
    assert "git sparse-checkout add" in mate.scar("status", "--root=teams/pay ments", code=2).err
    plain.write(f"teams/pay ments/{BROKEN[0]}", BROKEN[1])
    assert "broken.md" in commit(plain).out
    plain.scar("uninstall", cwd="teams/pay ments", code=0)
    assert without_brain(snapshot(plain)) == without_brain(before)


def test_a_hooks_path_that_is_not_the_projects_own_is_left_alone(plain, tmp_path):
    (tmp_path / "hooks").mkdir()
    plain.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    assert "The gates are not active" in plain.scar("init", code=0).out
    assert not any((tmp_path / "hooks").iterdir())
    assert plain.git("config", "core.hooksPath").out.strip() == str(tmp_path / "hooks")


def with_own_folder(repo):
    script(repo, ".githooks/pre-commit", "#!/usr/bin/env bash\nset -eu\necho theirs ran\nexit 0")
    repo.git("config", "core.hooksPath", ".githooks")


def with_husky(repo):
    repo.write(".husky/pre-commit", "echo theirs ran\n")
    repo.run(tool("husky"))


def with_lefthook(repo):
    job = "    theirs:\n      run: echo theirs ran  # ours\n"
    repo.write("lefthook.yml", f"pre-commit:\n  commands:\n{job}")
    repo.run(tool("lefthook"), "install")


def with_lefthook_toml(repo):
    repo.write("lefthook.toml", '[pre-commit.commands.theirs]\nrun = "echo theirs ran"\n')
    repo.run(tool("lefthook"), "install")


def with_prek_toml(repo):
    hook = '{id = "t", name = "t", entry = "echo theirs ran", language = "system", verbose = true}'
    repo.write("prek.toml", f'[[repos]]\nrepo = "local"\nhooks = [{hook}]\n')
    repo.run("prek", "install")


@pytest.mark.parametrize("prepare", [with_lefthook_toml, with_prek_toml])
def test_it_joins_settings_in_toml(plain, prepare):
    prepare(plain)
    before = snapshot(plain)
    assert plain.json("init")["active"]
    assert not (plain.root / ".pre-commit-config.yaml").exists()
    plain.write(*BROKEN)
    blocked = commit(plain)
    assert blocked.code == 1 and "broken.md" in blocked.out and "theirs ran" in blocked.out
    plain.scar("uninstall", code=0)
    assert without_brain(snapshot(plain)) == before


@pytest.mark.parametrize("prepare", [with_own_folder, with_husky, with_lefthook])
def test_it_joins_the_hook_manager_that_is_there(plain, prepare):
    prepare(plain)
    add_remote(plain)
    before = snapshot(plain)
    done = plain.json("init", "--public-repo")
    assert done["active"], done["checks"]
    assert not (plain.root / ".pre-commit-config.yaml").exists()
    plain.write(".scar/local/denylist.txt", "Zorvane\n")
    passed = commit(plain)
    assert passed.code == 0 and "theirs ran" in passed.out
    plain.write("app.py", "# Zorvane\n")
    assert commit(plain).code == 1
    plain.git("checkout", "HEAD", "app.py")
    assert "leak.ref-name" in said(plain.git("push", "origin", "main:zorvane", check=False)).out
    assert str(plain.private) in plain.scar("uninstall", code=0).out
    after = without_brain(snapshot(plain))
    assert after == before


def test_a_hook_script_is_silent_but_for_warnings_and_lowers_confidence(plain, unproven):
    plain.git("config", "core.hooksPath", ".githooks")
    plain.scar("init", code=0)
    plain.lesson("dates", confidence="high")
    assert commit(plain).code == 1 and "confidence: low" in plain.read("brain/lessons/dates.md")
    assert plain.git("commit", "-qam", "Dates") == (0, "", "")
    plain.lesson("dates", colour="red")
    assert "warning" in said(plain.git("commit", "-qam", "Colour")).out


def test_husky_is_not_installed_in_a_new_worktree(plain, tmp_path, unproven):
    with_husky(plain)
    plain.scar("init", code=0)
    plain.commit()
    plain.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert "npx husky" in failures(Repo(tmp_path / "linked"))["pre-commit hook"]
