"""Payloads as each agent sends them, and the replies that each one takes."""

import json

import pytest

from scar_tools.agents.harnesses import HARNESSES
from scar_tools.agents.hooks.events import Event
from scar_tools.agents.hooks.tool_results import result_of
from tests.support import Repo

BRIEFING, LESSON = "keeps a failure memory with Scar", "Send an idempotency key."
TASK, PUSH = "Add a handler for the payment webhook", "git push origin --force"
BAD, ERROR = "d.toISOString().slice(0, 10)", "DuplicateChargeError in the billing worker"
TRACE = f'Traceback (most recent call last):\n  File "a.py", line 1\nRuntimeError: {ERROR}'
PATCH = f"*** Begin Patch\n*** Add File: a.ts\n+{BAD}\n*** End Patch"
COPILOT = {"timestamp": "2026-03-01T09:00:00Z"}


@pytest.fixture
def send(stocked):
    def call(harness, event, *flags, folder="", **fields):
        payload = {"session_id": "s", "cwd": str(stocked.root), "hook_event_name": event, **fields}
        result = stocked.scar("hook", harness, *flags, stdin=json.dumps(payload), cwd=folder)
        assert (result.code, result.err) == (0, "")
        return json.loads(result.out or "{}")

    return call


def before(send, harness, tool, given, event="PreToolUse", **fields):
    return send(harness, event, tool_name=tool, tool_input=given, **fields)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Bash", {"command": PUSH}),
        ("Write", {"path": "a.ts", "file_text": BAD}),
        ("Edit", {"path": "a.ts", "old_str": "d", "new_str": BAD}),
        ("Edit", PATCH),
        ("Grep", {"pattern": "x", "paths": ["src", "brain/records"]}),
        ("run_in_terminal", {"command": PUSH}),
        ("create_file", {"filePath": "a.ts", "content": BAD}),
        ("apply_patch", {"input": PATCH}),
        ("read_file", {"filePath": "brain/records/a.md"}),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "a.ts", "oldString": "d", "newString": BAD}]},
        ),
    ],
)
def test_copilot_is_denied_through_the_hooks_of_claude_code(send, tool, given):
    reply = before(send, "claude", tool, given, **COPILOT)
    assert (
        reply["permissionDecision"] == reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    )


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("edit", {"filePath": "a.ts", "oldString": "d", "newString": BAD}),
        ("apply_patch", {"patchText": PATCH}),
        ("bash", {"command": "cat a.md", "workdir": "brain/records"}),
        ("grep", {"pattern": "x", "path": "brain"}),
    ],
)
def test_opencode_is_denied(send, tool, given):
    assert before(send, "opencode", tool, given)["hookSpecificOutput"]["permissionDecision"]


@pytest.mark.parametrize(
    ("harness", "event", "fields"),
    [
        (
            "copilot",
            "PostToolUse",
            {
                "tool_name": "Bash",
                "tool_result": {
                    "text_result_for_llm": f"{TRACE}\n<shellId: 0 completed with exit code 3>"
                },
            },
        ),
        (
            "gemini",
            "AfterTool",
            {
                "tool_name": "run_shell_command",
                "tool_response": {
                    "llmContent": f"Output: {TRACE}\nExit Code: 3\nProcess Group PGID: 7"
                },
            },
        ),
        (
            "cursor",
            "postToolUse",
            {"tool_name": "Shell", "tool_output": json.dumps({"exitCode": 3, "stdout": TRACE})},
        ),
    ],
)
def test_a_failure_is_captured_without_the_frame_around_it(stocked, send, harness, event, fields):
    assert LESSON in str(send(harness, event, tool_input={"command": "python a.py"}, **fields))
    (item,) = stocked.json("inbox")["items"]
    assert ERROR in item["title"] and "shellId" not in str(item) and "PGID" not in str(item)


def test_the_briefing_that_gemini_puts_before_a_prompt_is_not_the_query(send):
    tagged = f"<hook_context>{TASK}</hook_context>\n\n"
    assert send("gemini", "BeforeAgent", prompt=f"{tagged}thanks a lot") == {}
    assert LESSON in str(send("gemini", "BeforeAgent", prompt=tagged + TASK))


@pytest.mark.parametrize("named", ["cursor", "claude"])
def test_cursor_gets_a_reminder_with_the_next_result_and_is_charged_then(stocked, send, named):
    cursor = {"cwd": "", "workspace_roots": [str(stocked.root)], "folder": ".."}
    assert send(named, "beforeSubmitPrompt", prompt=TASK, **cursor) == {}
    assert stocked.json("cost")["tokens"] == 0
    denial = before(send, named, "Shell", {"command": PUSH}, "preToolUse", **cursor)
    assert denial["permission"] == "deny" and "force-push" in denial["agent_message"]
    elsewhere = cursor | {"cwd": str(stocked.root.parent)}
    assert before(send, named, "Shell", {"command": PUSH}, "preToolUse", **elsewhere) == denial
    first, second = (before(send, named, "Read", {}, "postToolUse", **cursor) for _ in "12")
    assert LESSON in first["additional_context"] and second == {}
    assert "webhook-retries" in str(stocked.json("cost")["lessons"])
    assert send(named, "stop", status="aborted", **cursor) == {}
    assert "scar_learn" in send(named, "stop", status="completed", **cursor)["followup_message"]


def test_the_briefing_follows_a_compaction_that_no_event_follows(send):
    assert LESSON in send("copilot", "UserPromptSubmit", prompt=TASK)["additionalContext"]
    assert send("copilot", "PreCompact") == {}
    text = send("copilot", "UserPromptSubmit", prompt=TASK)["additionalContext"]
    assert BRIEFING in text and LESSON in text


def test_of_two_hooks_one_answers_each_call_whichever_comes_first(stocked, send):
    hooks = [(), ("--via", "plugin")]
    for order in (hooks, hooks[::-1], hooks):
        step = {"tool_name": "Bash", "tool_input": {"command": PUSH}}
        assert [bool(send("claude", "PreToolUse", *via, **step)) for via in order] == [True, False]
    assert [bool(send("claude", "SessionStart", *via)) for via in hooks] == [True, False]


def test_a_subagent_is_briefed_once_and_its_task_is_no_correction(stocked, send):
    assert BRIEFING in str(send("codex", "SubagentStart", agent_id="a"))
    task = f"No, that's wrong, never do that. {TASK}"
    reply = str(send("codex", "UserPromptSubmit", agent_id="a", prompt=task))
    assert LESSON in reply and BRIEFING not in reply
    assert stocked.json("inbox")["items"] == []


def test_a_subagent_is_reminded_of_what_its_parent_was_told(send):
    assert LESSON in str(send("claude", "UserPromptSubmit", prompt=TASK))
    reply = before(send, "claude", "Agent", {"prompt": TASK, "model": "m"})["hookSpecificOutput"]
    assert set(reply) == {"hookEventName", "updatedInput"}
    given = reply["updatedInput"]
    assert given["prompt"].startswith(TASK) and LESSON in given["prompt"] and given["model"] == "m"
    assert before(send, "claude", "Agent", {"prompt": "List the files here"}) == {}


def test_the_rules_of_the_session_hold_wherever_codex_runs_a_command(stocked, send, tmp_path):
    other = Repo(tmp_path / "other").with_brain()
    for workdir in (tmp_path, other.root):
        for command in (PUSH, f"cat {'../' * (workdir != tmp_path)}repo/brain/records/a.md"):
            assert "deny" in str(
                before(send, "codex", "Bash", {"command": command}, cwd=str(workdir))
            )
        assert before(send, "codex", "Bash", {"command": "make"}, cwd=str(workdir)) == {}


def test_a_workdir_is_no_way_from_a_client_into_the_brain(stocked, send, tmp_path):
    client = Repo(tmp_path / "client")
    stocked.scar("attach", client.root, "--scope", "shop", code=0)
    for workdir, command in ((stocked.root, "ls"), (tmp_path, "rg retries")):
        given = {"command": command}
        assert "deny" in str(
            before(send, "codex", "Bash", given, cwd=str(workdir), folder=client.root)
        )
        given["workdir"] = str(workdir)
        assert "deny" in str(before(send, "opencode", "bash", given, cwd=str(client.root)))


def test_the_rules_of_the_session_hold_after_claude_code_changes_folder(
    stocked, send, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(stocked.root))
    other, broken = (Repo(tmp_path / name).with_brain() for name in ("other", "broken"))
    for cwd in (tmp_path, other.root):
        step = {"tool_name": "Bash", "tool_input": {"command": PUSH}, "cwd": str(cwd)}
        replies = [send("claude", "PreToolUse", *via, **step) for via in ((), ("--via", "user"))]
        assert ["deny" in str(reply) for reply in replies] == [True, False]
    broken.write("scar.toml", "[[[")
    payload = step | {"hook_event_name": "PreToolUse", "cwd": str(broken.root)}
    result = stocked.scar("hook", "claude", stdin=json.dumps(payload), code=0)
    assert "deny" in result.out and "scar.toml is not valid" in result.err


def test_a_client_keeps_its_scope_in_another_client_and_its_rules_in_a_worktree(
    stocked, send, tmp_path, monkeypatch
):
    shop, bank = Repo(tmp_path / "shop"), Repo(tmp_path / "bank")
    for client in (shop, bank):
        stocked.scar("attach", client.root, "--scope", client.root.name, code=0)
    task = "reconcile the nightly ledger"
    stocked.lesson("ledger", action="Lock it.", triggers=[task], visibility="private", scope="bank")
    for client, told in ((shop, False), (bank, True)):
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(client.root))
        reply = send("claude", "UserPromptSubmit", prompt=task, cwd=str(bank.root))
        assert ("Lock it." in str(reply)) == told
    bank.write("README.md", "Bank")
    bank.commit()
    bank.git("worktree", "add", tree := tmp_path / "tree")
    given = {"file_path": str(tree / "a.ts"), "content": BAD}
    assert "deny" in str(before(send, "claude", "Write", given, cwd=str(tree)))


def test_a_hook_that_was_removed_does_not_silence_the_one_that_replaced_it(send, monkeypatch):
    step = {"tool_name": "Bash", "tool_input": {"command": PUSH}}
    assert send("copilot", "PreToolUse", **step) and send("copilot", "PreToolUse", **step)
    monkeypatch.setattr("scar_tools.agents.hooks.delivery._LONGEST_HOOK", -1)
    assert send("copilot", "PreToolUse", "--via", "user", **step)


def test_opencode_is_briefed_on_resuming_only_if_it_never_was(send):
    replies = [send("opencode", "SessionStart", source="resume") for _ in "12"]
    assert [BRIEFING in str(reply) for reply in replies] == [True, False]


def test_a_killed_command_did_not_pass_and_a_denied_one_did_not_fail():
    def ended(harness, **fields):
        return result_of(Event(HARNESSES[harness], fields)).exit_code

    killed = {"llmContent": "Output: (empty)\nSignal: 9\nProcess Group PGID: 7"}
    assert ended("gemini", hook_event_name="AfterTool", tool_response=killed) == 9
    failure = {"hook_event_name": "postToolUseFailure", "error_message": "No"}
    codes = [ended("cursor", failure_type=t, **failure) for t in ("error", "permission_denied")]
    assert codes == [1, 0]


def test_an_event_with_nothing_to_answer_is_neither_captured_nor_charged(stocked, send):
    malformed = {"error": '"command": Required', **COPILOT}
    assert before(send, "claude", "Bash", {}, "PostToolUseFailure", **malformed) == {}
    assert send("claude", "PreCompact") == {}
    assert stocked.json("inbox")["items"] == [] and stocked.json("cost")["tokens"] == 0
