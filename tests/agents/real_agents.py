"""The real agents, each with an empty home, talking to a scripted model on loopback."""

import json
import os
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TASK = "Add a handler for the payment webhook"


def anthropic_turn(call):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"t{uuid.uuid4().hex}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": uuid.uuid4().hex, "type": "message", "role": "assistant", "model": "m"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_turn(call):
    text = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "role": "assistant", "content": text}
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"type": "function_call", "call_id": uuid.uuid4().hex, "name": name}
        item |= {"arguments": json.dumps(call[1]), "namespace": namespace or None}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def google_turn(call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


class Model(BaseHTTPRequestHandler):
    """Makes the server's next tool call, or stops. As the proxy too, it refuses other hosts."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        has_tools = json.loads(body).get("tools")  # a request for a title has none
        self.server.requests += [body] if has_tools else []
        call = self.server.next_call(body) if has_tools and TASK in body else None
        turns = {"/messages": anthropic_turn, "/responses": openai_turn, "/models/": google_turn}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in next(turn(call) for path, turn in turns.items() if path in self.path):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def claude(url, home, root):
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
    quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    allowed = "Bash,Read,Edit,Write,Agent,mcp__scar,mcp__plugin_scar_scar"
    return ["claude", "--allowedTools", allowed, "-p"], env | dict.fromkeys(quiet, "1")


def codex(url, home, root):
    (home / ".codex").mkdir(exist_ok=True)
    file = home / ".codex/config.toml"
    file.write_text(
        'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
        "[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n"
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nenv_key = "DUMMY"\n'
        f'[projects.{json.dumps(str(root))}]\ntrust_level = "trusted"\n'
        + (file.read_text() if file.exists() else "")
    )
    # Codex runs hooks in a login shell, which sets PATH afresh.
    (home / ".profile").write_text(f"export PATH='{os.environ['PATH']}'\n")
    # The first flag stands in for a person approving the hooks, which the test wrote, in /hooks.
    flags = ["--dangerously-bypass-hook-trust", "-s", "danger-full-access"]
    return ["codex", "exec", *flags], {"DUMMY": "dummy"}


def copilot(url, home, root):
    env = {"OFFLINE": "true", "AUTO_UPDATE": "false", "ALLOW_ALL": "true"}
    env |= {"MODEL": "claude-sonnet-4.5", "PROVIDER_TYPE": "anthropic"}
    env |= {"PROVIDER_BASE_URL": url, "PROVIDER_API_KEY": "dummy"}
    return ["copilot", "-p"], {f"COPILOT_{name}": value for name, value in env.items()}


def gemini(url, home, root):
    (home / ".gemini").mkdir(exist_ok=True)
    file = home / ".gemini/settings.json"
    settings = json.loads(file.read_text()) if file.exists() else {}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    settings["general"] = {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}
    settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
    file.write_text(json.dumps(settings))
    env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
    env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    return ["gemini", "-m", "gemini-2.5-pro", "--yolo", "-p"], env


def opencode(url, home, root):
    quiet = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    env = {f"OPENCODE_DISABLE_{name}": "true" for name in quiet} | {"npm_config_offline": "true"}
    provider = {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}}
    settings = {"enabled_providers": ["anthropic"], "model": "anthropic/claude-sonnet-4-5"}
    env["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings | {"provider": provider})
    return ["opencode", "run"], env


def run_agent(agent, repo, next_call, folder="", words=None):
    """Run one conversation, or else the command `words`, and return what the model was sent."""
    home, cwd = Path(os.environ["HOME"]), repo.root / folder
    assert home.parent == repo.root.parent, "this writes into the home: use the `home` fixture"
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests, server.next_call = [], next_call
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        (program, *flags), env = agent(url, home, repo.root)
        kept = ("PATH", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
        env |= {name: os.environ[name] for name in kept if name in os.environ}
        env |= {"PWD": str(cwd), "HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
        installed = Path(os.environ["HARNESSES"]).resolve() / "node_modules/.bin" / program
        argv = [installed, *(words or [*flags, TASK])]
        done = subprocess.run(
            argv, cwd=cwd, env=env, input="", capture_output=True, text=True, timeout=240
        )
        server.shutdown()
    assert server.requests or (words and not done.returncode), done.stdout + done.stderr
    return server.requests


def converse(agent, repo, *calls, folder=""):
    """The requests of a conversation in which the model makes these tool calls and stops."""
    waiting = iter(calls)
    return run_agent(agent, repo, lambda _: next(waiting, None), folder)
