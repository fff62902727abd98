import pytest

from tests.support import Repo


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
    repo.write(".scar/.gitignore", "*\n")
    repo.write(".scar/local/denylist.txt", "Zorvane\nSociété Ménard\n")
    repo.commit("Start")
    return repo
