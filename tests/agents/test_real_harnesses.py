"""Claude Code and Codex themselves, with an empty home, talking to a mock model on loopback."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

pytestmark = pytest.mark.harness
TASK = "Add a handler for the payment webhook"
PUSH = "git push origin --force"


def claude_turn(calls_tool):
    call = {"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {}}
    arguments = {"type": "input_json_delta", "partial_json": json.dumps({"command": PUSH})}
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


class Model(BaseHTTPRequestHandler):
    """Asks for a forced push, then stops. As the proxy too, it refuses every other host."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(body)
        turn = claude_turn if "/messages" in self.path else codex_turn
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in turn(TASK in body and PUSH not in body):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests = []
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


@pytest.mark.parametrize("harness", [claude, codex])
def test_the_briefing_a_lesson_and_a_denial_reach_the_model(stocked, model, tmp_path, harness):
    stocked.scar("connect", harness.__name__, code=0)
    url, home = f"http://127.0.0.1:{model.server_port}", tmp_path / "home"
    home.mkdir()
    installed = Path(os.environ["HARNESSES"]).resolve() / "node_modules"
    argv, env = harness(installed, url, home, stocked.root)
    env |= {"PATH": os.environ["PATH"], "HOME": str(home), "NO_PROXY": "127.0.0.1"}
    env |= {"HTTP_PROXY": url, "HTTPS_PROXY": url}
    # Codex runs hooks in a login shell, which sets PATH afresh.
    (home / ".profile").write_text(f"export PATH='{env['PATH']}'\n")
    done = subprocess.run(
        argv, cwd=stocked.root, env=env, input="", capture_output=True, text=True, timeout=120
    )
    asked = [body for body in model.requests if TASK in body]
    assert len(asked) >= 2, done.stdout + done.stderr
    assert "keeps a failure memory with Scar" in asked[-1]
    assert "Send an idempotency key." in asked[-1]
    assert "Scar denied this step" in asked[-1] and "scar: allow force-push" in asked[-1]
