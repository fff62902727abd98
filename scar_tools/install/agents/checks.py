"""Proving delivery: each configured hook and server is run as its harness would run it."""

import contextlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

from scar_tools.access.scope import Audience
from scar_tools.agents.harnesses import PROGRAM, Handler, Harness, arguments, harness, own_handlers
from scar_tools.agents.hooks.events import PROBE_COMMAND, PROBE_SESSION
from scar_tools.agents.hooks.respond import ERROR_LOG, HARNESSES
from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.edits.user_file import UserFile
from scar_tools.errors import REPORT_ERRORS, ScarError, reported_error
from scar_tools.findings import Check, State
from scar_tools.install.agents.connect import own_server, parsed
from scar_tools.install.agents.server_probe import probe_server
from scar_tools.text.dates import today

_SECONDS = 60
_REINSTALL = f"put {PROGRAM} on the PATH that the agent starts with, or run `scar connect --user`"


def checks(project: Project) -> Iterator[Check]:
    roots = (None,) if project.scope else (project.root, None)
    places = [harness(name, root) for name in HARNESSES for root in roots]
    # In a home folder that holds the brain, the repository's settings are the user's.
    places = list({place.hooks_file: place for place in places}.values())
    found = [check for place in places for check in _of_harness(place, project)]
    connected = {check.name for check in found if check.ok}
    found += [
        Check(name, State.PASSED, "is told everything twice", f"`scar disconnect {name} --user`")
        for name in HARNESSES
        if {f"{name} SessionStart", f"{name} (user) SessionStart"} <= connected
    ]
    yield from found or [
        Check("agents", State.PASSED, "none is connected", "`scar connect claude` or codex")
    ]
    if failures := list(logs.read(project, ERROR_LOG, today(-7))):
        restricted = Audience(Brain(project)).restricted  # a reason may quote another scope's file
        last = "" if restricted else f"; the last: {failures[-1].get('reason')}"
        yield Check(
            "agent hook log", State.PASSED, f"{len(failures)} calls failed open this week{last}"
        )


def _of_harness(place: Harness, project: Project) -> Iterator[Check]:
    name = f"{place.name} (user)" if place.user else place.name
    again = f"scar connect {place.name}{' --user' * place.user}"
    path = place.hooks_file
    try:
        settings = parsed(path, UserFile(path).text)
        server = own_server(place, UserFile(path := place.servers_file).text)
    except (ValueError, OSError, ScarError) as error:
        yield Check(
            f"{name} settings", State.FAILED, f"{path} cannot be read: {error}", "mend the file"
        )
        return
    handlers = list(own_handlers(settings))
    if not handlers and server is None:
        return
    if switch := _off_switch(place):
        yield Check(f"{name} hooks", State.FAILED, "are turned off", f"remove {switch}")
    for event in place.events:
        own = [handler for handler in handlers if handler.event == event]
        fault, fix = _fault(place, own[0], project) if own else ("is not configured", again)
        approve = "approve it in /hooks" * (place.name == "codex" and event == "SessionStart")
        state = State.FAILED if fault else State.PASSED
        yield Check(f"{name} {event}", state, fault or "answers the probe", fix or approve)
    if not isinstance(server, dict):
        yield Check(f"{name} MCP server", State.FAILED, "is not configured", again)
    elif failure := probe_server(server, project.code_root, _SECONDS):
        yield Check(f"{name} MCP server", State.FAILED, failure.problem, failure.fix or _REINSTALL)
    else:
        yield Check(f"{name} MCP server", State.PASSED, "answers the probe")


def _off_switch(place: Harness) -> str:
    """The setting that turns every hook off, and its file. The nearest file that has it wins."""
    layers = (place, harness(place.name, None))
    paths = [each.servers_file if place.name == "codex" else each.hooks_file for each in layers]
    if place.name == "claude" and not place.user:
        paths.insert(0, place.hooks_file.removesuffix(".json") + ".local.json")
    for path in paths:
        with contextlib.suppress(ValueError, OSError, ScarError, LookupError, TypeError):
            settings = parsed(path, UserFile(path).text)
            if place.name == "codex":
                return f"`features.hooks` from {path}" * (not settings["features"]["hooks"])
            return f"`disableAllHooks` from {path}" * bool(settings["disableAllHooks"])
    return ""


def _fault(place: Harness, handler: Handler, project: Project) -> tuple[str, str]:
    """What is wrong with one hook and how to fix it, or two empty strings."""
    reconnect = "run `scar disconnect`, then `scar connect`"
    tools = [tool for tool in place.events[handler.event].split("|") if tool]
    needed = [tool for tool in tools if tool in ("Bash", "Edit", "Write", "apply_patch")]
    needed += ["startup", "clear", "compact"] * (handler.event == "SessionStart")
    if handler.fields.get("async"):
        return "is `async`, so its answer comes too late", reconnect
    if missed := [tool for tool in needed if not _selects(handler.matcher, tool)]:
        return f"its matcher leaves out {', '.join(missed)}", reconnect
    # The command is the same for every event, and only these two always answer.
    probe = "SessionStart" if handler.event == "SessionStart" else "PreToolUse"
    try:
        done = _run(handler.fields, probe, project.code_root)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"did not run: {error}", _REINSTALL
    said = done.stderr.strip().rpartition("\n")[2]
    if reported := reported_error(done.stderr):  # Scar was reached, so the settings are right
        return f"failed open: {reported}", "mend that, and run this again"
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
        [command, *arguments(fields)] if arguments(fields) else argv,
        input=json.dumps(payload),
        cwd=cwd,
        env={**os.environ, "CLAUDE_PROJECT_DIR": cwd, REPORT_ERRORS: "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS,
        check=False,
    )
