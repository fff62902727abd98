"""`init` on what an earlier release wrote, and after Scar's environment has moved."""

import re

import pytest
import yaml

from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.manager import COMMIT, SINGLE_GATES
from scar_tools.install.hooks.precommit_config import entry, with_entry
from tests.install.helpers import BARE_PATH, commit, script

CONFIG = ".pre-commit-config.yaml"
THEIRS = "# ours\nrepos:\n  - repo: meta\n    hooks: [{id: identity}]\n"


def earlier_entry():
    new = entry(SINGLE_GATES, "", None)
    for hook in new["hooks"]:
        hook |= {"args": [hook["args"][0], "--staged"], "pass_filenames": False}
        del hook["require_serial"]
    return with_entry(THEIRS, new, [COMMIT], hosted=False)


def earlier_lines(today):
    calls = (
        "  failed=0\n  run check --staged || { failed=1; run cap --staged; }\n"
        "  run scan --staged || failed=1\n  exit $failed\n"
    )
    return today.replace("  run check --hook\n", calls)


def ids(repo):
    return [h["id"] for each in yaml.safe_load(repo.read(CONFIG))["repos"] for h in each["hooks"]]


def test_init_leaves_the_single_gates_working_and_the_upgrade_step_replaces_them(repo):
    repo.write(CONFIG, old := earlier_entry())
    repo.run("pre-commit", "install")
    assert "`scar uninstall`, then `scar init`" in repo.scar("init", code=0).out
    assert repo.read(CONFIG) == old and repo.json("doctor")["passed"]
    repo.scar("uninstall", code=0)
    assert repo.read(CONFIG) == THEIRS
    assert repo.json("init")["active"] and ids(repo) == ["identity", "scar"]


def test_init_leaves_other_lines_in_a_script_and_the_upgrade_step_replaces_them(repo, unproven):
    today = f"#!/bin/sh\n{scripts.shell_lines(COMMIT, '')}make lint\n"
    script(repo, "hooks/pre-commit", old := earlier_lines(today))
    repo.git("config", "core.hooksPath", "hooks")
    assert "To renew them" in repo.scar("init", code=0).out
    assert repo.read("hooks/pre-commit") == old != today
    repo.scar("uninstall", code=0)
    repo.scar("init", code=0)
    assert repo.read("hooks/pre-commit") == today
    assert "To renew them" not in repo.scar("init", code=0).out


def test_init_replaces_a_command_that_lacks_the_hook_and_keeps_a_wrapper(plain):
    refusal = "echo 'scar check: error: unrecognized arguments: --hook'; exit 2"
    script(plain, ".git/earlier/scar-tools", f"#!/bin/sh\n{refusal}\n")
    plain.git("config", "scar.command", str(plain.root / ".git/earlier/scar-tools"))
    assert plain.json("init")["active"] and commit(plain).code == 0
    plain.git("config", "scar.command", "env scar-tools")
    assert plain.json("init")["active"]
    assert plain.git("config", "scar.command").out == "env scar-tools\n"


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


def test_a_hook_that_still_runs_the_earlier_release_fails_doctor_and_init_moves_it(plain):
    answer = 'echo "scar: refused: reached by SCAR_PROBE=$SCAR_PROBE"; exit 1'
    plain.scar("init", code=0)
    script(plain, ".git/earlier/scar-tools", f"#!/bin/sh\n{answer}\n")
    plain.git("config", "scar.command", str(plain.root / ".git/earlier/scar-tools"))
    assert "it runs Scar 0.1" in plain.scar("doctor", code=1).out
    said = plain.scar("init", code=0).out
    assert "git config scar.command" in said and commit(plain).code == 0
    assert "scar teach" not in said, "the first steps are for a new brain"
