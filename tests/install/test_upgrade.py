"""`init` on what an earlier release wrote, and after Scar's environment has moved."""

import re

import pytest
import yaml

from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.base import COMMIT, HOOKS, SINGLE_GATES
from scar_tools.install.hooks.precommit_config import entry, with_entry
from scar_tools.install.source import InstallSource
from tests.install.helpers import BARE_PATH, commit, script
from tests.support import PROJECT, Repo

CONFIG = ".pre-commit-config.yaml"
THEIRS = "# ours\nrepos:\n  - repo: meta\n    hooks: [{id: identity}]\n"


def earlier_entry(source=None):
    new = entry(SINGLE_GATES, "", source)
    for hook in () if source else new["hooks"]:
        hook |= {"args": [hook["args"][0], "--staged"], "pass_filenames": False}
        del hook["require_serial"]
    return with_entry(THEIRS, new, [COMMIT], hosted=False)


def ids(repo):
    return [h["id"] for each in yaml.safe_load(repo.read(CONFIG))["repos"] for h in each["hooks"]]


def test_an_unedited_entry_becomes_the_one_hook(repo):
    repo.write(CONFIG, earlier_entry())
    repo.run("pre-commit", "install")
    before = repo.json("doctor")
    assert before["passed"] and any("merge" in check["fix"] for check in before["checks"])
    assert repo.json("init")["active"]
    assert repo.read(CONFIG) == with_entry(THEIRS, entry(HOOKS[:1], "", None), [COMMIT], False)


@pytest.mark.parametrize("edit", ["verbose: false", "verbose: true  # keep this"])
def test_an_edited_entry_stays(repo, unproven, edit):
    repo.write(CONFIG, edited := earlier_entry().replace("verbose: true", edit, 1))
    assert "it was edited" in repo.scar("init").out and repo.read(CONFIG) == edited


def test_a_remote_entry_moves_only_to_a_revision_that_has_the_id(repo, tmp_path, unproven):
    source = Repo(tmp_path / "scar")
    for manifest, expected in (
        ("- id: scar-lint\n", [hook.id for hook in SINGLE_GATES]),
        ((PROJECT / ".pre-commit-hooks.yaml").read_text(), ["scar"]),
    ):
        source.write(".pre-commit-hooks.yaml", manifest)
        repo.write(CONFIG, earlier_entry(InstallSource(str(source.root), rev := source.commit())))
        repo.scar("init", code=0)
        assert ids(repo) == ["identity", *expected] and rev in repo.read(CONFIG)


def test_an_earlier_script_gets_the_one_call(repo, unproven):
    earlier = (
        "  failed=0\n  run check --staged || { failed=1; run cap --staged; }\n"
        "  run scan --staged || failed=1\n  exit $failed\n"
    )
    today = f"#!/bin/sh\n{scripts.shell_lines(COMMIT, '')}make lint\n".replace("\n", "\r\n")
    old = today.replace("  run check --hook\r\n", earlier.replace("\n", "\r\n"))
    script(repo, "hooks/pre-commit", old)
    repo.git("config", "core.hooksPath", "hooks")
    repo.scar("init", code=0)
    assert old != today == repo.read("hooks/pre-commit")


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_init_mends_the_hook_after_the_environment_has_moved(plain, monkeypatch, runner):
    plain.write(CONFIG, "repos: []\n")
    plain.run(runner, "install")
    plain.scar("init", code=0)
    hook = plain.read(".git/hooks/pre-commit")
    gone = re.sub(r"(?m)^(INSTALL_PYTHON|PREK)=.*", r"\1=/gone/bin/program", hook)
    plain.write(".git/hooks/pre-commit", gone)
    script(plain, ".git/moved/scar-tools", "#!/gone/bin/python\n")
    plain.git("config", "scar.command", str(plain.root / ".git/moved/scar-tools"))
    monkeypatch.setenv("PATH", BARE_PATH["PATH"])
    assert gone != hook and plain.json("init")["active"] and commit(plain).code == 0
    assert not (plain.root / ".git/hooks/pre-commit.legacy").exists()
