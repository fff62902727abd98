"""Importing another Scar brain, and a check's way from one project to the others."""

import shutil

import pytest

from tests.install.test_include import CHECK, files, push
from tests.support import Repo


@pytest.fixture
def service(tmp_path):
    def make(name, story, lesson="no-eval", **fields):
        repo = Repo(tmp_path / name).with_brain()
        repo._records = story
        cited = [repo.record("2026-02-14-outage")]
        repo.lesson(lesson, **{"records": cited, "signature": CHECK, **fields})
        repo.outcome(lesson, "confirm", author=name)
        return repo

    return make


def test_fixes_in_three_services_count_as_three_and_the_same_fix_as_one(repo, service):
    services = [
        service("shop", 0),
        service("billing", 1, "parse-do-not-evaluate"),
        service("search", 2, signature=None),
        service("shop-fork", 0),
    ]
    before = sorted(services[0].root.rglob("*"))
    plan = repo.json("import", services[0].root, "--dry-run")
    assert not repo.brain().lessons
    assert repo.json("import", services[0].root) == plan
    assert sorted(services[0].root.rglob("*")) == before
    for other in services[1:]:
        repo.scar("import", other.root, code=0)
    assert list(repo.brain().lessons) == ["no-eval"]
    shown = repo.json("show", "no-eval")
    assert (shown["recurrence"], shown["confirmations"], shown["visibility"]) == (3, 4, "private")
    repo.scar("promote", "no-eval", code=0)
    before = files(repo)
    for other in services:
        again = repo.json("import", other.root / "brain")
        assert again["created"] == again["skipped"] == again["evidence"] == []
    assert files(repo) == before
    assert repo.codes("check") == []


def test_a_changed_lesson_keeps_the_records_from_other_services(repo, service):
    shop = service("shop", 0)
    for other in (shop, service("billing", 1)):
        repo.scar("import", other.root, code=0)
    shop.scar("edit", "no-eval", "--action", "Parse it.", code=0)
    repo.scar("import", shop.root, code=0)
    shown = repo.json("show", "no-eval")
    assert (shown["action"], shown["recurrence"]) == ("Parse it.", 2)


def test_what_was_private_stays_so(repo, service):
    shop = service("shop", 0, action="Ask Quillmere first.")
    shop.write("brain/denylist.txt", "Quillmere\nUnmentioned\n[bank]\nre:VAULT-\\d+\n")
    shop.record("2026-02-14-told", scope="bank", private_terms=["Ostravel"], told_by="agent")
    shop.lesson("bank-only", folder="rules", scope="bank", override="Once", action="See VAULT-12.")
    shop.lesson("over", status="retired")
    shop.write("brain/lessons/torn.md", "---\ntitle: [\n---\n")
    report = repo.json("import", shop.root)
    assert sorted(row["source"] for row in report["skipped"]) == [
        "brain/lessons/over.md",
        "brain/lessons/torn.md",
    ]
    assert repo.read("brain/denylist.txt") == "Zorvane\nQuillmere\n\n[bank]\nre:VAULT-\\d+\n"
    lesson, record = repo.brain().lesson("bank-only"), repo.records()[-1]
    assert (lesson.scope, lesson.is_rule, lesson.public) == ("bank", False, False)
    assert (record.scope, record.private_terms, record.told_by) == ("bank", ("Ostravel",), "agent")
    assert repo.codes("check") == []


def test_a_public_repository_commits_nothing_of_it(repo, service):
    repo.write("scar.toml", 'repository = "public"\n')
    before = files(repo)
    assert "publish it" in repo.scar("import", service("shop", 0).root, code=0).out
    assert files(repo) == before
    assert repo.json("show", "no-eval")["recurrence"] == 1


def test_a_newer_brain_is_refused(repo, service):
    shop = service("shop", 0)
    shop.write("scar.toml", "format = 99\n")
    assert "upgrade Scar" in repo.scar("import", shop.root, code=2).err


def test_a_check_taught_in_one_project_blocks_in_fresh_clones_of_both(tmp_path):
    team, shop, billing = (Repo(tmp_path / n).with_brain() for n in ("team", "shop", "billing"))
    team.write("scar.toml", "shared = true\n")
    remote = push(team)
    for project in (shop, billing):
        project.scar("include", remote, code=0)
        project.write("app.py", "value = eval(text)\n")
        project.commit()
    shop.write("app.py", "value = parse(text)\n")
    shop.commit("Fix a crash on crafted input")
    shop.scar(
        *("teach", "Evaluating input runs it", "--commit", "HEAD", "--id", "no-eval"),
        *("--action", "Parse it.", "--trigger", "read a value", "--trigger", "parse input"),
        *("--mechanism", "Input is code.", "--pattern", r"\beval\("),
        code=0,
    )
    shop.scar("learn", "no-eval", "confirm", code=0)

    team.scar("import", shop.root, code=0)
    team.scar("promote", "no-eval", "--override", "Once is enough", "--repo", shop.root, code=0)
    team.commit()
    (case,) = team.json("review", "--base", "HEAD~", code=0)["promotions"]
    assert (case["recurrence"], case["confirmations"]) == (1, 1)
    assert case["signature"]["verified"]
    push(team)

    shop.scar("edit", "no-eval", "--retire", code=0)
    for project, hits in ((shop, 0), (billing, 1)):
        project.scar("include", "--update", code=0)
        push(project)
        (case,) = project.json("review", "--base", "HEAD~", code=0)["promotions"]
        assert (case["id"], len(case["backtest"]["hits"])) == ("team/no-eval", hits)
    for gone in (remote, team.root):
        shutil.rmtree(gone)
    for name in ("shop", "billing"):
        shop.git("clone", "-q", str(tmp_path / f"{name}.git"), str(tmp_path / f"{name}-clone"))
        clone = Repo(tmp_path / f"{name}-clone")
        clone.write(".git/hooks/pre-commit", "#!/bin/sh\nexec scar check --hook\n").chmod(0o755)
        clone.write("new.py", "eval(more)\n")
        clone.git("add", "-A")
        blocked = clone.git("commit", "-m", "More", check=False)
        assert blocked.code == 1
        assert "team/no-eval" in blocked.out + blocked.err


def test_a_brains_licence_is_not_reported(repo, service):
    shop = service("shop", 0)
    shop.write("docs/license.md", "MIT\n")
    assert repo.json("import", shop.root)["skipped"] == []
