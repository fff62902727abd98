"""An agent cannot lift a rule: the committed ones hold until a person commits otherwise."""

import pytest

from tests.agents.conftest import UTC_SLICE
from tests.support import Repo

LIFTING = [
    "scar demote utc-day",
    "scar edit utc-day --retire",
    "uv run scar edit --pattern=never utc",
    "scar uninstall",
    "git commit --no-verify -m Done",
    "git commit -qnm Done",
    "cd brain && git -C .. push --no-verify",
    "git -c core.hooksPath=/dev/null commit -m Done",
    "git config core.hooksPath none",
    "SKIP=ruff,scar git commit -m Done",
    "export HUSKY=0; git commit -m Done",
    "pre-commit uninstall",
    "rm .git/hooks/pre-commit",
    "git mv brain/rules/utc-day.md brain/lessons/",
    "rm -r brain/ru*",
    "sed -i s/ISO/Never/ brain/rules/utc-day.md",
    "echo gone > brain/rules/utc-day.md && git commit -am Done",
    "printf '[agents]\\nguard_rails = false' >> scar.toml",
]
HARMLESS = [
    "scar edit no-sleep --retire",
    "scar edit utc-day --action 'Say it better.'",
    "scar demote --help",
    "git commit -am '--no-verify is denied'",
    "git commit -m -n",
    "git push -n",
    "git config core.hooksPath",
    "SKIP=ruff git commit -m Done",
    "git -C ../other commit --no-verify -m Done",
    "rm brain/lessons/no-sleep.md *.md",
    "mv scar-notes.txt .",
]


@pytest.fixture
def denied(stocked, hook):
    stocked.commit()

    def ask(command=""):
        write = {"file_path": "a.ts", "content": UTC_SLICE["fires_on"][0]}
        tool, given = ("Bash", {"command": command}) if command else ("Write", write)
        return "permissionDecision" in hook("PreToolUse", tool_name=tool, tool_input=given)

    return ask


def test_commands_that_lift_a_rule_or_skip_the_hooks_are_denied(repo, denied):
    Repo(repo.root.parent / "other")
    assert [command for command in LIFTING + HARMLESS if denied(command)] == LIFTING


def test_a_promotion_is_not_reverted_and_a_demotion_not_picked(repo, denied):
    repo.scar("demote", "utc-day", code=0)
    demotion = repo.commit()
    repo.git("revert", "--no-edit", "HEAD")
    repo.write("a.txt", "a\n")
    repo.commit()
    assert denied("git revert --no-edit HEAD~") and denied(f"git cherry-pick {demotion}")
    assert not denied("git revert HEAD") and not denied("git revert --abort")


def test_an_agent_says_that_a_record_is_its_own_word(repo, denied):
    words = ["record", "It broke", "--happened", "The job hung.", "--cause", "No timeout."]
    assert denied(" ".join(["scar", *words])) and not denied("scar record --commit HEAD")
    assert not denied("scar record --told-by agent < incident.md")
    repo.scar(*words, "--told-by", "agent", code=0)
    assert [record.told_by for record in repo.records() if record.title == "It broke"] == ["agent"]


@pytest.mark.parametrize("how", ["demote utc-day", "edit utc-day --retire", "narrow", "delete"])
def test_a_rule_holds_until_its_lifting_is_committed(repo, denied, how):
    assert denied()
    if how == "narrow":
        signature = UTC_SLICE | {"paths": ["old/**"]}
        repo.lesson("utc-day", folder="rules", override="Costly.", signature=signature)
    elif how == "delete":
        (repo.root / "brain/rules/utc-day.md").unlink()
    else:
        repo.scar(*how.split(), code=0)
    assert denied() and denied("git commit -am Done") and denied("git add . && git commit")
    assert not denied("git add src && git commit -m Done")
    repo.git("add", "-A")
    assert denied("git commit -m Done")
    repo.commit()
    assert not denied() and not denied("git commit -am Done")


def test_broken_settings_do_not_end_a_denial(repo, denied):
    repo.write("scar.toml", "format = = 1")
    payload = '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": ".", "tool_input": '
    done = repo.scar("hook", "claude", stdin=payload + '{"command": "git push origin --force"}}')
    assert '"deny"' in done.out


def test_an_included_rule_stops_an_agent_which_cannot_lift_it(tmp_path, repo, hook):
    org = Repo(tmp_path / "org").with_brain()
    org.lesson("utc-day", folder="rules", signature=UTC_SLICE, override="Once")
    org.commit()
    repo.scar("include", org.root, code=0)
    repo.commit()

    def denied(tool, **given):
        return "permissionDecision" in hook("PreToolUse", tool_name=tool, tool_input=given)

    assert denied("Write", file_path="a.ts", content=UTC_SLICE["fires_on"][0])
    assert denied("Write", file_path="brain/included/org/rules/utc-day.md", content="Gone")
    for command in (
        "scar include --remove org",
        "scar include --update",
        "rm -r brain/included",
        "echo 'skip = { utc-day = \"Why\" }' >> scar.toml",
    ):
        assert denied("Bash", command=command), command
    assert not denied("Bash", command="scar include --json")
