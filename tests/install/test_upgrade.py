"""`init` on what an earlier release wrote, and after Scar's environment has moved."""

import re

import pytest
import yaml

from scar_tools.install.edits.toml_file import add_in_block
from scar_tools.install.hooks import scripts
from scar_tools.install.hooks.base import COMMIT, HOOKS, SINGLE_GATES
from scar_tools.install.hooks.precommit_config import entry, with_entry
from scar_tools.install.source import InstallSource
from tests.install.helpers import BARE_PATH, commit, script
from tests.support import PROJECT, Repo
from tests.tools import tool

CONFIG = ".pre-commit-config.yaml"
THEIRS = "# ours\nrepos:\n  - repo: meta\n    hooks: [{id: identity}]\n"


def earlier_hooks(source=None):
    new = entry(SINGLE_GATES, "", source)
    for hook in () if source else new["hooks"]:
        hook |= {"args": [hook["args"][0], "--staged"], "pass_filenames": False}
        del hook["require_serial"]
    return new


def earlier_entry(source=None):
    return with_entry(THEIRS, earlier_hooks(source), [COMMIT], hosted=False)


def earlier_lines(today):
    calls = (
        "  failed=0\n  run check --staged || { failed=1; run cap --staged; }\n"
        "  run scan --staged || failed=1\n  exit $failed\n"
    )
    return today.replace("  run check --hook\n", calls)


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


def test_an_unedited_entry_in_prek_toml_becomes_the_one_hook(repo):
    theirs = '# ours\n[[repos]]\nrepo = "builtin"\nhooks = [{id = "check-json"}]\n'
    repo.write("prek.toml", add_in_block(theirs, "", {"repos": [earlier_hooks()]}))
    repo.run("prek", "install")
    assert repo.json("init")["active"]
    assert repo.read("prek.toml") == add_in_block(
        theirs, "", {"repos": [entry(HOOKS[:1], "", None)]}
    )


@pytest.mark.parametrize("edit", ["# keep this\n{end}", "{hook}{end}", "{end}{hook}"])
def test_what_the_owner_added_to_the_entry_in_prek_toml_stays(repo, unproven, edit):
    hook, end = '[[repos.hooks]]\nid = "mine"\n', "# scar: end\n"
    text = add_in_block("", "", {"repos": [earlier_hooks()]})
    repo.write("prek.toml", edited := text.replace(end, edit.format(hook=hook, end=end)))
    assert "it was edited" in repo.scar("init").out and repo.read("prek.toml") == edited


def test_an_earlier_script_gets_the_one_call_unless_it_was_edited(repo, unproven):
    today = f"#!/bin/sh\n{scripts.shell_lines(COMMIT, '')}make lint\n"
    old = earlier_lines(today).replace("\n", "\r\n")
    script(repo, "hooks/pre-commit", old)
    repo.git("config", "core.hooksPath", "hooks")
    repo.scar("init", code=0)
    assert old != repo.read("hooks/pre-commit") == today.replace("\n", "\r\n")
    script(repo, "hooks/pre-commit", edited := old.replace("exit $failed", "exit 0"))
    assert "they were edited" in repo.scar("init").out and repo.read("hooks/pre-commit") == edited


def test_an_earlier_lefthook_script_gets_the_one_call_and_merges_are_gated(repo):
    today, path = (
        scripts.HEAD + scripts.shell_lines(COMMIT, ""),
        ".lefthook/pre-commit/scar-tools.sh",
    )
    repo.write("lefthook.yml", "pre-commit:\n  scripts:\n    scar-tools.sh:\n      runner: sh\n")
    script(repo, path, earlier_lines(today))
    repo.run(tool("lefthook"), "install")
    done = repo.json("init")
    assert done["active"] and len(done["checks"]) == 2 and repo.read(path) == today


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
