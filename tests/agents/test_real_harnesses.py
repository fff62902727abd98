"""What reaches the model in each real agent."""

import re

import pytest

from tests.agents.real_agents import (
    TASK,
    claude,
    codex,
    converse,
    copilot,
    gemini,
    opencode,
    run_agent,
)
from tests.agents.test_teach_tool import LESSON
from tests.support import PROJECT, Repo

pytestmark = [pytest.mark.harness, pytest.mark.timeout(900), pytest.mark.usefixtures("home")]
EACH_AGENT = pytest.mark.parametrize("agent", [claude, codex, copilot, gemini, opencode])
BRIEFING, REMINDER = "keeps a failure memory with Scar", "Scar has lessons that bear on this task"
PUSH = "git push origin --force"
FAILS = "python3 -c \"raise RuntimeError('Duplicate' + 'ChargeError in the billing worker')\""


def shell(agent, command):
    name = {claude: "Bash", codex: "exec_command", gemini: "run_shell_command"}.get(agent, "bash")
    described = {"description": "Run it"} if agent is copilot else {}
    return name, {"cmd" if agent is codex else "command": command, **described}


def write(agent, path, text):
    patch = (
        f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\nEOF"
    )
    return {
        claude: ("Write", {"file_path": str(path), "content": text}),
        codex: shell(codex, patch),
        copilot: ("create", {"path": str(path), "file_text": text}),
        gemini: ("write_file", {"file_path": str(path), "content": text}),
        opencode: ("write", {"filePath": str(path), "content": text}),
    }[agent]


def recall(agent):
    prefix = {claude: "mcp__scar__", codex: "mcp__scar.", copilot: "scar-", gemini: "mcp_scar_"}
    return prefix.get(agent, "scar_") + "scar_recall", {"task": "touch migrations again"}


@EACH_AGENT
def test_all_that_scar_says_reaches_the_model_once(stocked, agent):
    stocked.scar("connect", agent.__name__, code=0)
    stocked.scar("connect", agent.__name__, "--user", code=0)
    asked = converse(
        agent,
        stocked,
        shell(agent, PUSH),
        write(agent, stocked.root / "day.ts", "d.toISOString().slice(0, 10)"),
        write(agent, stocked.root / "wait.py", "time.sleep(1)"),
        shell(agent, FAILS),
        shell(agent, "sleep 5"),  # a server may be slow to start
        recall(agent),
    )
    said = [
        BRIEFING,
        REMINDER,
        "scar: allow force-push",
        "scar: allow utc-day",
        "Scar has a note on this step",
        "Scar has lessons that match this error",
        "Never edit an applied one",
    ]
    assert {text: asked[-1].count(text) for text in said} == dict.fromkeys(said, 1)
    assert [path.name for path in stocked.root.glob("[dw]*")] == ["wait.py"]
    assert stocked.json("inbox")["items"][0]["title"].endswith("in the billing worker")
    # The agent was given a lesson, so its first stop brings one question, and its second none.
    assert sum("before you stop" in body for body in asked) == (agent is not opencode)


@EACH_AGENT
def test_a_subagent_gets_the_briefing_and_the_reminder_for_its_task(stocked, agent):
    task = "Handle a payment webhook in the worker"
    given = {"description": "Help", "prompt": task}
    call = {
        claude: ("Agent", given | {"run_in_background": False}),
        codex: ("multi_agent_v1.spawn_agent", {"message": task}),
        copilot: ("task", given | {"agent_type": "general-purpose", "name": "helper"}),
        gemini: ("invoke_agent", {"agent_name": "generalist", "prompt": task}),
        opencode: ("task", given | {"subagent_type": "general"}),
    }[agent]
    stocked.scar("connect", agent.__name__, code=0)
    asked = converse(agent, stocked, call, shell(agent, "sleep 5"))
    first = next(body for body in asked if TASK not in body)
    assert BRIEFING in first and REMINDER in first and "Send an idempotency key." in first


@EACH_AGENT
def test_doctor_passes_in_a_sub_folder_only_if_the_rules_hold_there(stocked, agent):
    stocked.scar("connect", agent.__name__, code=0)
    asked = converse(agent, stocked, shell(agent, PUSH), folder="brain")
    checks = stocked.json("doctor", cwd="brain")["checks"]
    passes = all(check["ok"] for check in checks if check["name"].startswith(agent.__name__))
    assert passes == ("Scar denied" in asked[-1]) == (agent not in (claude, gemini))


@EACH_AGENT
def test_in_an_attached_repository_the_server_finds_the_brain(stocked, agent, tmp_path):
    client = Repo(tmp_path / "client")
    stocked.scar("attach", client.root, "--scope", "shop", code=0)
    client.scar("connect", agent.__name__, "--user", code=0)
    asked = converse(agent, client, shell(agent, "sleep 5"), recall(agent))
    assert BRIEFING in asked[0] and "Never edit an applied one" in asked[-1]


@pytest.mark.parametrize("folder", ["", "brain"])
def test_the_plugin_works_in_every_folder_and_says_nothing_twice(stocked, folder):
    stocked.scar("connect", "claude", code=0)
    for words in (["marketplace", "add", PROJECT], ["install", "scar@scar-tools"]):
        run_agent(claude, stocked, None, words=["plugin", *words])
    asked = converse(claude, stocked, shell(claude, "sleep 5"), shell(claude, PUSH), folder=folder)
    assert [asked[-1].count(text) for text in (BRIEFING, REMINDER, "Scar denied")] == [1, 1, 1]
    assert len(set(re.findall(r"mcp__\w+__scar_recall", asked[-1]))) == 1
    checks = {check["name"]: check["ok"] for check in stocked.json("doctor", cwd=folder)["checks"]}
    assert checks["claude (plugin) PreToolUse"] and "claude in this folder" not in checks


@pytest.mark.parametrize("connected", [["claude"], ["claude", "copilot"]], ids="+".join)
def test_copilot_is_answered_once_through_the_hooks_of_claude_code(stocked, connected):
    for name in connected:
        stocked.scar("connect", name, code=0)
    call = write(copilot, stocked.root / "day.ts", "d.toISOString().slice(0, 10)")
    asked = converse(copilot, stocked, call)
    assert [asked[-1].count(text) for text in (BRIEFING, REMINDER, "Scar denied")] == [1, 1, 1]


def test_a_failure_and_its_fix_become_a_lesson_for_the_next_conversation(repo):
    repo.write("hook.py", "def signed(body):\n    return body.strip()\n")
    repo.write("check.py", "import hook\nassert hook.signed(' a') == ' a', 'bad signature'\n")
    repo.scar("connect", "claude", code=0)
    check = ("Bash", {"command": "python3 -B check.py"})
    path = {"file_path": str(repo.root / "hook.py")}
    edit = ("Edit", path | {"old_string": "body.strip()", "new_string": "body"})
    calls = [check, ("Read", path), edit, check]

    def work(body):
        """Mends the failure, and teaches only if it is asked to."""
        done = body.count('"type":"tool_result"')
        asked = re.search(r"scar_teach with inbox=\W+(\w+)", body)
        teach = [("mcp__scar__scar_teach", LESSON | {"inbox": asked[1]})] if asked else []
        return next(iter([*calls, *teach][done:]), None)

    first = run_agent(claude, repo, work)
    assert first[-1].count("Scar asks once") == 1 and LESSON["action"] not in first[0]
    (record,) = repo.records()
    assert "bad signature" in record.happened and repo.json("inbox")["items"] == []
    assert LESSON["action"] in converse(claude, repo)[0]
