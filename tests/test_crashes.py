"""Each writing command, killed at every step at which it changes the disk."""

import itertools
import shutil
import sys

import pytest

from scar_tools.install.hooks import probe
from tests import killed_command
from tests.support import Repo

DRAFT = """---
title: Rotation must prune old archives
mechanism: Nothing else deletes them.
action: Expire snapshots.
triggers: [add a backup job, the volume is full]
records: [uncited]
---
"""
COMMANDS = [
    "cap",
    "record --title T --happened a --cause b --fix c",
    "teach T --action a --trigger b,c",
    "learn lesson help",
    "publish lesson",
    "promote lesson --override Now",
    "demote rule",
    "edit lesson --action Wait. --rename other",
    "distill --submit ../draft.md",
    "distill --cite lesson uncited",
    "upkeep --apply",
    "import ../solutions --format solutions",
    "inbox accept KEY --cause b --fix c",
    "inbox share KEY",
    "export",
    "connect claude",
]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("crashes") / "repo").with_brain()
    repo.lesson("lesson", "Keep 1.", visibility="private", aliases=["former"])
    repo.lesson("rule", "Keep 2.", "rules", override="Now.", confidence="high")
    twin = {"title": "Cookies need SameSite", "triggers": ["set a cookie", "login loops"]}
    repo.lesson("twin", "Keep 3.", **twin), repo.lesson("twin-too", "Keep 4.", **twin)
    repo.record("uncited")
    repo.write("AGENTS.md", "Keep 5.\n")
    repo.write(".claude/settings.json", '{"note": "Keep 6."}\n')
    repo.write("../draft.md", DRAFT)
    repo.write("../solutions/a.md", "---\ntitle: An import\n---\n## Solution\nDo it.\n")
    repo.scar("detect", stdin="Traceback (most recent call last):\nValueError: Keep 7.")
    repo.commit()
    return repo


def killed_at(repo, argv, step):
    """Whether the command had that many steps."""
    script = (sys.executable, "-P", killed_command.__file__)
    result = repo.run(*script, str(step), *argv, check=False)
    finished = 1 if argv == ["cap"] else 0  # it fails when it has changed a file
    assert result.code in (finished, killed_command.KILLED), result.out + result.err
    return result.code == killed_command.KILLED


@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_loses_nothing_and_leaves_no_broken_file(start, command, tmp_path):
    argv = command.replace("KEY", start.json("inbox", "list")["items"][0]["key"]).split()
    for step in itertools.count():
        beside = shutil.ignore_patterns("repo")
        folder = shutil.copytree(start.root.parent, tmp_path / str(step), ignore=beside)
        repo = start.copy(folder / "repo")
        killed = killed_at(repo, argv, step)
        files = [*repo.root.rglob("*"), *repo.private.rglob("*")]
        kept = [p for p in files if p.suffix in (".md", ".json") and p.is_file()]
        text = "".join(path.read_text("utf-8") for path in kept)
        assert [n for n in range(1, 8) if f"Keep {n}." not in text] == [], step
        assert repo.codes("lint") == [], step
        assert all(map(repo.brain().resolve, ("former", "lesson", "twin-too"))), step
        assert ".scar-tmp" not in repo.git("status", "--porcelain", "-uall").out, step
        if not killed:
            break
    assert step > 0


@pytest.mark.parametrize("command", ["init", "uninstall"])
def test_a_killed_set_up_keeps_the_users_files_and_can_be_run_again(tmp_path, monkeypatch, command):
    monkeypatch.setattr(probe, "in_scratch", lambda *_: "not tried")
    start = Repo(tmp_path / "start")
    theirs = (".gitignore", ".pre-commit-config.yaml", ".git/hooks/pre-commit")
    for path, text in zip(theirs, ("", "repos: []\n", "#!/bin/sh\n"), strict=True):
        start.write(path, f"{text}# Keep {path}\n").chmod(0o755)
    start.commit()
    if command == "uninstall":
        start.scar("init", code=0)
    for step in itertools.count():
        repo = Repo(shutil.copytree(start.root, tmp_path / str(step), symlinks=True))
        killed = killed_at(repo, [command], step)
        assert repo.scar(command, "--dry-run").code == 0, step
        for path in theirs:
            files = repo.root.glob(f"{path}*")
            assert any(f"# Keep {path}" in file.read_text("utf-8") for file in files), step
        if not killed:
            break
    assert step > 0
