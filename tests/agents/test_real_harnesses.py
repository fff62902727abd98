"""Claude Code and Codex themselves, with an empty home, talking to a mock model on loopback."""

import json
import os
import re
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.agents.test_teach_tool import LESSON

pytestmark = pytest.mark.harness
TASK = "Add a handler for the payment webhook"
PUSH = "git push origin --force"


def claude_turn(calls_tool, name="Bash", given=None):
    call = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": {}}
    given = json.dumps(given or {"command": PUSH})
    arguments = {"type": "input_json_delta", "partial_json": given}
    words = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    block, delta = (call, arguments) if calls_tool else words
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    stop = {"stop_reason": "tool_use" if calls_tool else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def codex_turn(calls_tool):
    arguments = json.dumps({"cmd": PUSH})
    call = {"type": "function_call", "call_id": "c", "name": "exec_command", "arguments": arguments}
    text = [{"type": "output_text", "text": "Done."}]
    item = call if calls_tool else {"type": "message", "role": "assistant", "content": text}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def push_then_stop(path, body):
    turn = claude_turn if "/messages" in path else codex_turn
    return turn(TASK in body and PUSH not in body)


class Model(BaseHTTPRequestHandler):
    """Gives the server's `answer`. As the proxy too, it refuses every other host."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.answer(self.path, body):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests, server.answer = [], push_then_stop
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def claude(installed, url, home, root):
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
    quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    wrapper = installed / "@anthropic-ai/claude-code/cli-wrapper.cjs"
    return ["node", wrapper, "-p", TASK], env | dict.fromkeys(quiet, "1")


def codex(installed, url, home, root):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
        "[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n"
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nenv_key = "DUMMY"\n'
        f'[projects.{json.dumps(str(root))}]\ntrust_level = "trusted"\n'
    )
    # The flag stands in for a person approving the hooks, which this test wrote, in /hooks.
    argv = [installed / ".bin/codex", "exec", "--dangerously-bypass-hook-trust", TASK]
    return argv, {"DUMMY": "dummy"}


def converse(repo, model, home, harness, *flags):
    """Run one conversation, and return what the model was sent."""
    model.requests.clear()
    url = f"http://127.0.0.1:{model.server_port}"
    home.mkdir()
    installed = Path(os.environ["HARNESSES"]).resolve() / "node_modules"
    argv, env = harness(installed, url, home, repo.root)
    env |= {"PATH": os.environ["PATH"], "HOME": str(home), "NO_PROXY": "127.0.0.1"}
    env |= {"HTTP_PROXY": url, "HTTPS_PROXY": url}
    # Codex runs hooks in a login shell, which sets PATH afresh.
    (home / ".profile").write_text(f"export PATH='{env['PATH']}'\n")
    done = subprocess.run(
        [*argv, *flags],
        cwd=repo.root,
        env=env,
        input="",
        capture_output=True,
        text=True,
        timeout=120,
    )
    asked = [body for body in model.requests if TASK in body]
    assert asked, done.stdout + done.stderr
    return asked


@pytest.mark.parametrize("harness", [claude, codex])
def test_the_briefing_a_lesson_and_a_denial_reach_the_model(stocked, model, tmp_path, harness):
    stocked.scar("connect", harness.__name__, code=0)
    asked = converse(stocked, model, tmp_path / "home", harness)
    assert "keeps a failure memory with Scar" in asked[-1]
    assert "Send an idempotency key." in asked[-1]
    assert "Scar denied this step" in asked[-1] and "scar: allow force-push" in asked[-1]
    # The agent was given a lesson, so its first stop brings one question, and its second none.
    assert ["before you stop" in body for body in asked[-2:]] == [False, True]


def test_a_failure_and_its_fix_become_a_lesson_for_the_next_conversation(repo, model, tmp_path):
    repo.write("hook.py", "def signed(body):\n    return body.strip()\n")
    repo.write("check.py", "import hook\nassert hook.signed(' a') == ' a', 'bad signature'\n")
    repo.scar("connect", "claude", code=0)
    check = ("Bash", {"command": "python3 -B check.py"})
    path = {"file_path": str(repo.root / "hook.py")}
    edit = ("Edit", path | {"old_string": "body.strip()", "new_string": "body"})
    calls = [check, ("Read", path), edit, check]

    def work(_, body):
        """Mends the failure, and teaches only if it is asked to."""
        done = body.count('"type":"tool_result"')
        asked = re.search(r"scar_teach with inbox=\W+(\w+)", body)
        teach = [("mcp__scar__scar_teach", LESSON | {"inbox": asked[1]})] if asked else []
        todo = [*calls, *teach][done:] if TASK in body else []
        return claude_turn(True, *todo[0]) if todo else claude_turn(False)

    model.answer = work
    allowed = ("--allowedTools", "Bash(python3 -B check.py),Read,Edit,mcp__scar__scar_teach")
    first = converse(repo, model, tmp_path / "first", claude, *allowed)
    assert first[-1].count("Scar asks once") == 1 and LESSON["action"] not in first[0]
    (record,) = repo.records()
    assert "bad signature" in record.happened and repo.json("inbox")["items"] == []
    model.answer = lambda *_: claude_turn(False)
    assert LESSON["action"] in converse(repo, model, tmp_path / "second", claude)[0]
