"""The hooks as a team gets them: pre-commit installs Scar from a git URL."""

import shutil

from tests.install.helpers import BARE_PATH, add_remote, commit, said
from tests.support import PROJECT, Repo


def test_hooks_installed_from_a_git_url(plain, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_COMPILE", "false")  # most of what is installed is never imported here
    source = Repo(tmp_path / "scar")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "scar_tools", source.root / "scar_tools", ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, source.root)
    url = f"{source.root.as_uri()}@{source.commit()}"

    done = plain.json("init", "--public-repo", "--source", url)
    assert done["active"], done["checks"]
    plain.git("config", "--unset", "scar.command")  # only pre-commit's own copy is left
    plain.write(".scar/local/denylist.txt", "Zorvane\n")
    plain.lesson("dates", body="Seen at Zorvane.", confidence="high", records=["absent"])
    blocked = commit(plain, env=BARE_PATH)
    assert blocked.code == 1 and all(f"[{gate}." in blocked.out for gate in ("lint", "cap", "leak"))
    plain.lesson("dates")
    assert "leak.term" in commit(plain, "For Zorvane", env=BARE_PATH).out
    assert commit(plain, env=BARE_PATH).code == 0

    add_remote(plain)
    plain.git("push", "origin", "main", env=BARE_PATH)
    plain.commit("For Zorvane")
    assert "leak.term" in said(plain.git("push", "origin", "main", check=False, env=BARE_PATH)).out
