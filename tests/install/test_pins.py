"""`source` is one pin, for the hooks and the workflows; and a clone can leave by itself."""

import pytest

from scar_tools.install.hooks import probe
from tests.install.helpers import commit, failures, snapshot

URL = "https://github.com/team/scar.git"
REVIEW = ".github/workflows/scar-review.yml"


@pytest.fixture(autouse=True)
def _offline(monkeypatch, unproven):
    monkeypatch.setattr(probe, "reachable", lambda *_: False)


def naming(repo, word):
    files = snapshot(repo).items()
    return {name for name, (data, _) in files if word.encode() in data and ".git/" not in name}


@pytest.mark.parametrize("config", [".pre-commit-config.yaml", "prek.toml"])
def test_every_pin_moves_together_and_drift_is_reported(plain, config):
    plain.write(config, "# ours\r\n")
    plain.scar("init", "--public-repo", code=0)
    plain.scar("init", "--source", f"{URL}@v1.1", "--pages", code=0)
    plain.write(REVIEW, plain.read(REVIEW) + "# edited\n")
    plain.write(".github/workflows/ours.yml", "steps:\n  - uses: team/scar@v1.1  # gate\n")
    pinned = naming(plain, "v1.1")
    assert len(pinned) == 5 and "source" not in failures(plain)
    assert "scar.command" not in plain.read(config), "the local entry has gone"
    before = {name: plain.read(name) for name in pinned if "pages" not in name}

    plain.write("scar.toml", plain.read("scar.toml").replace("v1.1", "v2.0"))
    assert all(name in failures(plain)["source"] for name in pinned - {"scar.toml"})
    plain.scar("init", "--source", f"{URL}@v3.0", code=0)
    assert naming(plain, "v3.0") == pinned and "source" not in failures(plain)
    assert {name: plain.read(name).replace("v3.0", "v1.1") for name in before} == before


def test_pre_commit_ci_is_given_no_source_to_clone(plain):
    plain.write(".pre-commit-config.yaml", "ci: {}\nrepos: []\n")
    plain.scar("init", "--source", f"{URL}@v1", code=0)
    assert naming(plain, URL) == {"scar.toml", REVIEW} and "source" not in failures(plain)


def test_a_clone_takes_out_its_hooks_and_leaves_the_teams_files(plain):
    before = snapshot(plain)
    plain.scar("init", "--public-repo", code=0)
    plain.commit()
    plain.scar("uninstall", "--this-clone", code=0)
    assert plain.git("status", "--porcelain").out == ""
    assert {n: v for n, v in snapshot(plain).items() if ".git/" in n or n == "app.py"} == before
    plain.write("brain/lessons/broken.md", "no frontmatter\n")
    assert commit(plain).code == 0


def test_a_clone_is_told_when_the_teams_files_still_run_scar(plain):
    plain.git("config", "core.hooksPath", ".githooks")
    plain.scar("init", code=0)
    plain.commit()
    assert "still runs" in plain.scar("uninstall", "--this-clone", code=0).out
    assert plain.git("status", "--porcelain").out == ""


@pytest.mark.parametrize("root", [".", "kb"])
def test_uninstall_and_then_init_gives_back_the_workflows_and_the_site(plain, root):
    plain.scar("init", "--root", root, "--private-repo", "--source", f"{URL}@v1", "--pages", code=0)
    plain.commit()
    plain.scar("uninstall", "--root", root, code=0)
    assert "scar-review" in plain.git("ls-files", "--deleted").out
    plain.scar("init", "--root", root, "--pages", code=0)
    assert plain.git("status", "--porcelain").out == ""
