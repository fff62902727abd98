import os

import pytest

from scar_tools.install.hooks import probe
from tests.support import PROJECT, Repo


@pytest.fixture(autouse=True)
def _node_tools(monkeypatch):
    """husky and lefthook, where `make test` puts them."""
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{PROJECT / 'node_modules/.bin'}")


@pytest.fixture
def unproven(monkeypatch):
    """Skip the trial runs, which are most of the time that `init` and `attach` take."""
    for name in ("in_scratch", "in_place"):
        monkeypatch.setattr(probe, name, lambda *_: "not tried")


@pytest.fixture
def plain(tmp_path):
    """A repository that has one commit and knows nothing of Scar."""
    repo = Repo(tmp_path / "project")
    repo.write("app.py", "print('hello')\n")
    repo.commit("Start")
    return repo


@pytest.fixture
def public(tmp_path):
    """A public repository with one term on its local denylist, and no hooks."""
    repo = Repo(tmp_path / "public")
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    repo.write(".scar/local/denylist.txt", "Zorvane\nSociété Ménard\n")
    repo.commit("Start")
    return repo
