"""`scar build --private`."""

from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from tests.publish import sample
from tests.support import Repo

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def text_in(folder):
    return b"".join(f.read_bytes() for f in folder.rglob("*") if f.is_file()).lower()


def lessons_in(folder):
    return {page.parent.name for page in folder.glob("lessons/*/index.html")}


def test_it_has_the_teams_lessons_and_nothing_of_a_scope_or_a_record(repo):
    repo.write("mkdocs.yml", "site_url: https://public.example.com/\n")
    repo.record(
        "story", "## What happened\n\nThe wombat fell.", scope="bank", private_terms=["Zorvane"]
    )
    repo.lesson("open", aliases=["once"])
    repo.lesson("ours", "See [the hours](quokka-hours.md).", visibility="private")
    repo.lesson("quokka-hours", visibility="private", scope="bank")
    repo.lesson("naming", "As at Zorvane.", visibility="private")
    said = repo.scar("build", "--private", code=0)
    assert "1 private lesson" in said.err and "naming.md" in said.err
    out = repo.private / "site"
    assert str(out) in said.out and not (repo.root / "_site").exists()
    assert lessons_in(out) == {"open", "once", "ours"}
    everything = text_in(out)
    for word in ("wombat", "quokka", "zorvane", "public.example.com"):
        assert word.encode() not in everything
    for page in out.rglob("*.html"):
        assert "Private site." in page.read_text("utf-8") and "noindex" in page.read_text("utf-8")


def test_a_credential_stops_it(repo):
    repo.lesson("secret", f"Use {TOKEN}.", visibility="private")
    assert "leak.credential" in repo.scar("build", "--private", code=1).err
    assert not (repo.private / "site").exists()


def test_an_attached_repository_gets_its_own_scope(repo, tmp_path):
    (tmp_path / "shop").mkdir()
    shop = Repo(tmp_path / "shop")
    for scope in ("shop", "bank", ""):
        repo.lesson(f"{scope or 'team'}-hours", visibility="private", scope=scope)
    repo.scar("attach", shop.root, "--scope", "shop", code=0)
    out = Path(shop.json("build", "--private", code=0)["out"])
    assert out.name == "site-shop" and lessons_in(out) == {"shop-hours"}


def test_its_folder_is_its_own_and_stays_out_of_git(repo):
    repo.lesson("ours", visibility="private")
    repo.write("checkout/.git", "gitdir: elsewhere")
    repo.scar("build", "--out", "public", code=0)
    for taken in ("_site", "_site/inner", "public", "public/inner", "site/inner", "checkout", "."):
        repo.scar("build", "--private", "--out", taken, code=2)
    assert not list(repo.root.rglob("ours/index.html"))
    (repo.root / "checkout/.git").unlink()
    for _ in range(2):
        repo.scar("build", "--private", "--out", "inside", code=0)
    assert "inside" not in repo.git("status", "--porcelain", "--untracked-files=all")
    assert "cannot share" in repo.scar("build", "--out", "inside", code=2).err


def test_a_host_site_refuses_to_publish_it(project, caplog):
    sample.write(project.root, sample.host())
    config = load_config(str(project.root / "host.yml"))
    project.scar("build", "--private", "--out", Path(config.docs_dir, "inner"), code=0)
    with pytest.raises(Abort):
        build(config)
    assert "private lessons" in caplog.text
