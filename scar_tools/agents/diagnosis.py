"""Proving delivery: each configured hook and server is run as its harness would run it."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

from scar_tools.agents.connection import own_server, parsed
from scar_tools.agents.events import PROBE_COMMAND, PROBE_SESSION
from scar_tools.agents.harnesses import PROGRAM, Handler, Harness, harness, own_handlers
from scar_tools.agents.hook import ERROR_LOG, HARNESSES
from scar_tools.agents.server_probe import probe_server
from scar_tools.agents.their_files import TheirFile
from scar_tools.brain import logs
from scar_tools.brain.project import Project
from scar_tools.checkup import Check
from scar_tools.errors import ScarError
from scar_tools.text.dates import today

_SECONDS = 60
_REINSTALL = f"put {PROGRAM} on the PATH that the agent starts with, or run `scar connect --user`"


def checks(project: Project) -> Iterator[Check]:
    roots = (None,) if project.scope else (project.root, None)
    places = [harness(name, root) for name in HARNESSES for root in roots]
    found = [check for place in places for check in _of_harness(place, project)]
    yield from found or [
        Check("agents", True, "none is connected", "`scar connect claude` or codex")
    ]
    if failures := list(logs.read(project, ERROR_LOG, today(-7))):
        last = "" if project.away else f"; the last: {failures[-1].get('reason')}"
        yield Check("agent hook log", True, f"{len(failures)} calls failed open this week{last}")


def _of_harness(place: Harness, project: Project) -> Iterator[Check]:
    name = f"{place.name} (user)" if place.user else place.name
    again = f"scar connect {place.name}{' --user' * place.user}"
    path = place.hooks_file
    try:
        settings = parsed(path, TheirFile(path).text)
        server = own_server(place, TheirFile(path := place.servers_file).text)
    except (ValueError, OSError, ScarError) as error:
        yield Check(f"{name} settings", False, f"{path} cannot be read: {error}", "mend the file")
        return
    handlers = list(own_handlers(settings))
    if not handlers and server is None:
        return
    if settings.get("disableAllHooks"):
        yield Check(f"{name} hooks", False, "`disableAllHooks` is set", f"unset it in {path}")
    for event in place.events:
        own = [handler for handler in handlers if handler.event == event]
        fault, fix = _fault(place, own[0], project) if own else ("is not configured", again)
        approve = "approve it in /hooks" * (place.name == "codex" and event == "SessionStart")
        yield Check(f"{name} {event}", not fault, fault or "answers the probe", fix or approve)
    if not isinstance(server, dict):
        yield Check(f"{name} MCP server", False, "is not configured", again)
    else:
        fault = probe_server(server, project.code_root, _SECONDS)
        fix = "install Scar with its `mcp` extra" if "extra" in fault else _REINSTALL
        yield Check(
            f"{name} MCP server", not fault, fault or "serves the kernel", fix * bool(fault)
        )


def _fault(place: Harness, handler: Handler, project: Project) -> tuple[str, str]:
    """What is wrong with one hook and how to fix it, or two empty strings."""
    reconnect = "run `scar disconnect`, then `scar connect`"
    tools = [tool for tool in place.events[handler.event].split("|") if tool]
    needed = [tool for tool in tools if tool in ("Bash", "Edit", "Write", "apply_patch")]
    if missed := [tool for tool in needed if not _selects(handler.matcher, tool)]:
        return f"its matcher leaves out {', '.join(missed)}", reconnect
    # The command is the same for every event, and only these two always answer.
    probe = "SessionStart" if handler.event == "SessionStart" else "PreToolUse"
    try:
        done = _run(handler.fields, probe, project.code_root)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"did not run: {error}", _REINSTALL
    said = done.stderr.strip().rpartition("\n")[2]
    if done.returncode or not done.stdout.strip():
        blocks = "exits 2, which blocks the agent" if done.returncode == 2 else "gave no answer"
        return f"{blocks}{': ' + said if said else ''}", _REINSTALL
    try:
        reply = json.loads(done.stdout)["hookSpecificOutput"]
        delivered = reply["additionalContext" if probe == "SessionStart" else "permissionDecision"]
    except (ValueError, LookupError, TypeError):
        delivered = ""
    return ("", "") if delivered else ("printed something that the harness would drop", reconnect)


def _selects(matcher: str, tool: str) -> bool:
    names = (tool, "Edit", "Write") if tool == "apply_patch" else (tool,)
    try:
        return matcher in ("", "*") or any(re.search(matcher, name) for name in names)
    except re.error:
        return False


def _run(fields: dict[str, Any], event: str, cwd: str) -> "subprocess.CompletedProcess[str]":
    payload = {
        "hook_event_name": event,
        "session_id": PROBE_SESSION,
        "cwd": cwd,
        "source": "startup",
        "tool_name": "Bash",
        "tool_input": {"command": PROBE_COMMAND},
    }
    command = str(fields.get("command"))
    argv = [shutil.which("sh") or "bash", "-c", command]
    return subprocess.run(
        [command, *map(str, fields["args"])] if fields.get("args") else argv,
        input=json.dumps(payload),
        cwd=cwd,
        env={**os.environ, "CLAUDE_PROJECT_DIR": cwd},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS,
        check=False,
    )
