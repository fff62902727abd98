import json

import pytest

from tests.agents.test_teach_tool import LESSON, call

FAILED = "FAILED tests/test_hook.py::test_sign - AssertionError: 400 != 200\n1 failed in 0.2s"
TASK = "Add a handler for the payment webhook"


@pytest.fixture
def act(repo, hook):
    """Play `fail`, `pass`, `code` and `test` in order, and return what the last one was told."""

    def play(script, error=FAILED, failing="pytest -x tests/test_hook.py", passing=""):
        for step in script.split():
            shell = {"tool_name": "Bash", "tool_input": {"command": failing}}
            if step == "fail":
                reply = hook("PostToolUseFailure", **shell, error=f"Exit code 1\n{error}")
            elif step == "pass":
                shell["tool_input"]["command"] = passing or failing
                reply = hook("PostToolUse", **shell, tool_response={"stdout": "1 passed in 0.2s"})
            else:
                path = repo.root / {"code": "hook.py", "test": "tests/test_hook.py"}[step]
                edit = {"file_path": str(path), "content": "x = 1\n"}
                reply = hook("PreToolUse", tool_name="Write", tool_input=edit)
        return reply.get("additionalContext", "")

    return play


def key(repo):
    return repo.json("inbox")["items"][0]["key"]


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        ("fail code pass", True),
        ("code test fail code pass", True),
        ("fail pass", False),
        ("fail code fail pass", False),  # flaky
        ("fail test pass", False),
        ("test fail code fail code pass", False),  # written to fail
        ("code pass test fail code pass", False),
        ("fail code pass fail code pass", False),  # asked already
    ],
)
def test_a_real_failure_that_a_change_of_code_mended_gets_one_question(repo, act, script, asked):
    assert (
        f'scar_teach with inbox="{key(repo)}"' in text if (text := act(script)) else False
    ) == asked


@pytest.mark.parametrize(
    ("passing", "asked"),
    [
        ("cd . && pytest -q 2>&1 | tail -5", True),
        ("pytest tests/test_hook.py::test_sign", True),
        ("pytest tests", True),
        ("pytest tests/test_other.py", False),
        ("pytest --collect-only", False),
        ("ruff check", False),
    ],
)
def test_the_pass_must_be_of_what_failed(act, passing, asked):
    assert bool(act("fail code pass", passing=passing)) == asked


@pytest.mark.parametrize(
    "error", ["NameError: name 'totl' is not defined", "a.py:1:8: F401 unused"]
)
def test_a_typo_or_a_lint_error_gets_none(act, hook, error):
    assert not act("fail code pass", error=error, failing="make") and not hook("Stop")


def test_a_change_that_no_edit_tool_made_counts(repo, act):
    repo.commit()
    act("fail")
    repo.write("hook.py", "x = 2\n")
    assert act("pass")


def test_a_correction_is_asked_about_and_the_stop_asks_once_more(repo, hook):
    reply = hook("UserPromptSubmit", prompt="No, that's wrong: use pnpm here")
    assert key(repo) in reply["additionalContext"]
    assert not hook("Stop", stop_hook_active=True)
    assert key(repo) in hook("Stop")["additionalContext"]
    assert not hook("Stop")
    assert [kind["kind"] for kind in repo.json("cost")["kinds"]] == ["question"]


def test_an_agent_that_owes_nothing_is_not_asked(stocked, act, hook):
    assert "webhook-retries" in hook("UserPromptSubmit", prompt=TASK)["additionalContext"]
    act("fail code pass")
    call(stocked, **LESSON, inbox=key(stocked), distinct=True)
    call(stocked, "learn", id="webhook-retries", outcome="help")
    assert not hook("Stop")


def test_codex_is_asked_for_outcomes_in_its_own_form(stocked, hook):
    hook("UserPromptSubmit", "codex", prompt=TASK)
    stop = json.dumps({"session_id": "s", "cwd": str(stocked.root), "hook_event_name": "Stop"})
    reply = json.loads(stocked.scar("hook", "codex", stdin=stop).out)
    assert reply["decision"] == "block" and "webhook-retries" in reply["reason"]
    assert not hook("UserPromptSubmit", "codex", prompt=reply["reason"]) and not hook(
        "Stop", "codex"
    )


def test_without_a_session_or_with_the_setting_off_nothing_is_asked(repo, act, hook):
    assert not hook("UserPromptSubmit", prompt="No, that's wrong", session_id="")
    repo.write("scar.toml", repo.read("scar.toml") + "\n[agents]\nquestions = false\n")
    assert not act("fail code pass") and not hook("Stop")


def test_the_next_conversation_and_status_say_what_waits(repo, act, hook):
    assert "Waiting" not in hook("SessionStart", source="startup")["additionalContext"]
    act("fail")
    line = "1 inbox item (scar inbox)"
    assert line in hook("SessionStart", source="startup")["additionalContext"]
    assert line in repo.scar("status").out


def test_doctor_notices_a_connection_without_the_stop_hook(repo):
    repo.scar("connect", "claude", code=0)
    settings = json.loads(repo.read(".claude/settings.json"))
    del settings["hooks"]["Stop"]
    repo.write(".claude/settings.json", json.dumps(settings))
    assert "never asked" in repo.scar("doctor").out
    repo.scar("connect", "claude", code=0)
    assert "Stop" in json.loads(repo.read(".claude/settings.json"))["hooks"]
