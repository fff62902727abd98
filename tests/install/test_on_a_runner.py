"""The workflows' and the action's own steps, in a clone made as GitHub's runner makes it."""

import shutil
from unittest import mock

import pytest

from scar_tools.install.hooks import probe
from tests.install.runner import Runner
from tests.support import Repo
from tests.tools import tool

SECRET = {"secrets.SCAR_DENYLIST": "Zorvane"}
PULL = {"github.event_name": "pull_request", "github.base_ref": "trunk"}
MERGE, TRUNK = "refs/pull/1/merge", "refs/heads/trunk"
REVIEW, PAGES = (f".github/workflows/scar-{name}.yml" for name in ("review", "pages"))
PICTURE = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """A public project whose default branch is `trunk`, with a rule and files in Git LFS."""
    tool("git-lfs")
    repo = Repo(tmp_path_factory.mktemp("start"), "-b", "trunk")
    with mock.patch.object(probe, "reachable"), mock.patch.object(probe, "in_scratch"):
        repo.scar(
            "init", "--public-repo", "--pages", "--source", "https://example.com/s@v1", code=0
        )
    repo.git("config", "core.hooksPath", "../no-hooks")
    repo.git("lfs", "install", "--local", "--skip-repo")
    repo.write(".gitattributes", "*.csv filter=lfs -text\n*.gif filter=lfs -text\n")
    check = {"kind": "regex", "pattern": r"purge\(", "paths": ["*.py"]}
    check |= {"fires_on": ["purge(1)"], "passes_on": ["keep(1)"]}
    repo.lesson("no-purge", folder="rules", override="On trial.", signature=check)
    repo.write("site/chart.gif", PICTURE)
    repo.commit("Start")
    return repo


@pytest.fixture
def project(start, tmp_path):
    repo = Repo(shutil.copytree(start.root, tmp_path / "project", symlinks=True))
    repo.hub = tmp_path / "hub.git"
    repo.git("init", "-q", "--bare", str(repo.hub))
    repo.git("remote", "add", "origin", repo.hub.as_uri())
    push(repo, TRUNK)
    repo.git("checkout", "-qb", "topic")
    return repo


def push(repo, ref):
    repo.git("lfs", "push", "--all", "origin", "HEAD")
    repo.git("push", "-qf", "origin", f"HEAD:{ref}")


def open_pull_request(repo):
    """GitHub keeps the trial merge under refs/pull. A fork's branch is not in the repository."""
    repo.git("checkout", "-q", "--detach", "trunk")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    push(repo, MERGE)


def test_a_pull_request_fails_on_a_rule_and_on_a_name_in_an_earlier_lfs_file(project):
    project.write("data.csv", "customer,Zorvane\n")
    project.commit()
    project.write("data.csv", "customer,A\n")
    project.write("job.py", "purge(2)\n")
    project.commit()
    open_pull_request(project)
    done = Runner(project.hub, MERGE, PULL | SECRET).workflow(project.read(REVIEW), "review")
    assert done.code == 1 and "leak.term" in done.out and "scan.rule" in done.out
    assert "Zorvane" not in done.out and "leak.unreadable" not in done.out

    public = {"github.event.repository.visibility": "public"}
    done = Runner(project.hub, MERGE, PULL | public).action(denylist="Zorvane")
    assert done.code == 1 and "leak.term" in done.out and "scan.rule" in done.out


def test_a_forks_code_meets_the_denylist_once_it_is_merged(project):
    before = project.git("rev-parse", "trunk").out.strip()
    project.write("notes.txt", "Made for Zorvane\n")
    project.commit()
    open_pull_request(project)
    for done in (
        Runner(project.hub, MERGE, PULL).workflow(project.read(REVIEW), "review"),
        Runner(project.hub, MERGE, PULL).action(),
    ):
        assert done.code == 0 and "leak.no-denylist" in done.out

    push(project, TRUNK)
    for earlier in (before, "0" * 40):
        event = {"github.event_name": "push", "github.event.before": earlier}
        done = Runner(project.hub, TRUNK, event | SECRET).workflow(project.read(REVIEW), "review")
        assert done.code == 1 and "leak.term" in done.out


def test_a_push_that_merged_the_default_branch_answers_only_for_its_own_work(project):
    project.write("mine.py", "keep(1)\n")
    event = {"github.event_name": "push", "github.event.before": project.commit()}
    project.git("checkout", "-q", "trunk")
    project.write("old.py", "purge(1)\n")
    project.commit()
    push(project, TRUNK)
    project.git("checkout", "-q", "topic")
    project.git("merge", "-q", "-m", "Merge trunk", "trunk")
    push(project, "refs/heads/topic")
    assert Runner(project.hub, "refs/heads/topic", event).action().code == 0

    project.write("mine.py", "purge(3)\n")
    project.commit()
    push(project, "refs/heads/topic")
    done = Runner(project.hub, "refs/heads/topic", event).action()
    assert done.code == 1 and "mine.py" in done.out and "old.py" not in done.out


def test_pages_builds_the_site_with_its_pictures_once_it_is_turned_on(project):
    turned_on = project.read(PAGES).replace("  # push:\n  #   ", "  push:\n    ")
    event = {"github.event_name": "push", "steps.pages.outputs.base_url": "https://a.example/b"}
    runner = Runner(project.hub, TRUNK, event | SECRET)
    done = runner.workflow(turned_on, "build")
    assert done.code == 0, done.out
    assert (runner.clone.root / "_site/chart.gif").read_bytes() == PICTURE
    assert "https://a.example/b/" in runner.clone.read("_site/index.html")
