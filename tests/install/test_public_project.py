"""A public project's set-up, with real git, pre-commit and prek."""

import pytest
import yaml

from scar_tools.install.hooks.manager import HOOKS
from tests.install.helpers import add_remote, clone, commit, said, script, snapshot, without_brain
from tests.install.test_team import with_husky, with_lefthook, with_own_folder


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_project_that_has_a_site_of_its_own(plain, tmp_path, runner):
    plain.write("mkdocs.yml", "site_name: Project\n")
    plain.write(".gitignore", "site/\n")
    plain.write(".github/workflows/docs.yml", "# runs mkdocs gh-deploy\n")
    plain.write(".pre-commit-config.yaml", "ci:\n  skip: [mypy]\nrepos: []\n")
    plain.commit()
    script(plain, ".git/hooks/pre-push", '#!/bin/sh\necho "theirs saw $(wc -l) refs"\n')
    plain.run(runner, "install", "-tpre-commit", "-tcommit-msg", "-tpre-push")
    add_remote(plain)
    before = snapshot(plain)

    done = plain.json("init", "--public-repo")
    assert done["active"] and sum(runner in check["detail"] for check in done["checks"]) == 3
    assert [path.name for path in (plain.root / ".github/workflows").iterdir()] == ["docs.yml"]
    skipped = yaml.safe_load(plain.read(".pre-commit-config.yaml"))["ci"]["skip"]
    assert skipped == ["mypy", *(hook.id for hook in HOOKS)]
    plain.write(".scar/local/denylist.txt", "Zorvane\n")
    assert "leak.term" in commit(plain, "Start Scar for Zorvane").out
    assert commit(plain, "Start Scar\n\nSigned-off-by: A <maintainer@mail.org>").code == 0
    assert "denylist" not in plain.git("ls-files").out
    assert "theirs saw 1 refs" in " ".join(said(plain.git("push", "origin", "main")).out.split())

    named = said(plain.git("push", "origin", "main:zorvane-fix", check=False))
    assert named.code == 1 and "leak.ref-name" in named.out
    plain.git("checkout", "-qb", "inside")
    plain.write("app.py", "# for Zorvane\n")
    plain.git("add", "-A")
    plain.git("-c", "core.hooksPath=none", "commit", "-qm", "Tweak")
    plain.git("checkout", "-q", "main")
    plain.git("cherry-pick", "inside")
    picked = said(plain.git("push", "origin", "main", check=False))
    assert picked.code == 1 and "app.py:1" in picked.out and "Zorvane" not in picked.out
    plain.git("reset", "-q", "--hard", "origin/main")

    fork = clone(plain, tmp_path / "fork").on_another_machine()
    assert fork.codes("check", "--staged", severity="warning", code=0) == ["leak.no-denylist"]
    plain.scar("uninstall", code=0)
    after = without_brain(snapshot(plain))
    assert after == before


@pytest.mark.parametrize(
    ("readme", "author", "hosted"),
    [
        ("image:: https://results.pre-commit.ci/badge", "A", True),
        ("", "pre-commit-ci[bot]", True),
        ("", "A", False),
    ],
)
def test_pre_commit_ci_is_noticed_without_a_ci_key(plain, unproven, readme, author, hosted):
    plain.write("README.rst", readme)
    plain.git("config", "user.name", author)
    plain.commit()
    plain.scar("init", code=0)
    assert ("ci" in yaml.safe_load(plain.read(".pre-commit-config.yaml"))) == hosted


def test_init_does_not_guess_who_can_read_a_remote(plain, unproven, monkeypatch):
    add_remote(plain)
    assert "--public-repo or --private-repo" in plain.scar("init", code=2).err
    assert plain.git("status", "--porcelain").out == ""
    assert "brain/denylist.txt" in plain.scar("init", "--private-repo", "--dry-run", code=0).out
    monkeypatch.setattr("scar_tools.cli.commands.init.can_ask", lambda: True)
    plain.scar("init", stdin="\nno\n", code=2)
    plain.scar("init", stdin="\nPublic\n", code=0)
    assert plain.brain().settings.public_repository
    plain.scar("init", code=0)
    plain.scar("init", "--private-repo", code=1)


@pytest.mark.parametrize(
    ("root", "prepare"),
    [(".", None), ("kb", None), (".", with_husky), (".", with_lefthook), ("kb", with_own_folder)],
)
def test_a_push_from_a_branch_older_than_scar_is_read(plain, unproven, root, prepare):
    add_remote(plain)
    if prepare:
        prepare(plain)
        plain.commit()
    plain.git("branch", "release")
    plain.scar("init", "--public-repo", "--root", root, code=0)
    plain.scar("deny", "Zorvane", "--root", root, code=0)
    plain.commit()
    plain.git("checkout", "-q", "release")
    plain.git("push", "origin", "release")
    plain.write("app.py", "# Zorvane\n")
    if prepare:
        prepare(plain)  # as `npm install` does
    assert commit(plain).code == 0
    refused = said(plain.git("push", "origin", "release", check=False))
    assert refused.code == 1 and "app.py:1" in refused.out


def test_a_push_is_read_after_the_project_takes_up_husky(plain, unproven):
    add_remote(plain)
    plain.scar("init", "--public-repo", code=0)
    assert plain.json("init")["changes"] == []
    plain.scar("deny", "Zorvane", code=0)
    plain.write(".husky/pre-commit", "true\n")
    plain.git("add", "-A")  # or a pull
    with_husky(plain)
    plain.write("app.py", "# Zorvane\n")
    plain.commit()
    assert "app.py:1" in said(plain.git("push", "origin", "main", check=False)).out
    plain.scar("uninstall", code=0)
    assert plain.git("config", "core.hooksPath").out.strip() == ".husky/_"
    assert not list(plain.root.glob(".git/scar-*")) + list(
        plain.root.glob(".git/hooks/post-commit")
    )
