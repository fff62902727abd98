"""`scar doctor` for agents: each configured hook and server is run as its harness would run it."""

import contextlib
import json
import re
import shutil
from collections.abc import Iterator
from typing import Any

from scar_tools.access.scope import Audience
from scar_tools.agents.harnesses import HARNESSES, Harness, listed
from scar_tools.agents.hooks.events import PROBE_COMMAND, PROBE_SESSION
from scar_tools.agents.hooks.respond import ERROR_LOG
from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.edits.parse import parse_settings
from scar_tools.edits.plan import read_text
from scar_tools.errors import ScarError, reported_error
from scar_tools.findings import Check, CheckState
from scar_tools.install.agents.connect import own_server
from scar_tools.install.agents.server_probe import probe_environment, probe_server
from scar_tools.install.agents.settings import (
    PROGRAM,
    AgentSettings,
    Handler,
    arguments,
    own_handlers,
)
from scar_tools.processes import TimedOut, run_with_limit
from scar_tools.text.dates import today

_SECONDS = 60
_REINSTALL = f"put {PROGRAM} on the PATH that the agent starts with, or run `scar connect --user`"


def checks(project: Project) -> Iterator[Check]:
    roots = (None,) if project.scope else (project.root, None)
    places = [AgentSettings(row, root) for row in HARNESSES.values() for root in roots]
    # In a home folder that holds the brain, the repository's settings are the user's.
    places = list({place.hooks_file: place for place in places}.values())
    found = [check for place in places for check in _of_harness(place, project)]
    connected = {check.name for check in found if check.ok}
    found += [
        Check(
            name, CheckState.PASSED, "is told everything twice", f"`scar disconnect {name} --user`"
        )
        for name in HARNESSES
        if {f"{name} SessionStart", f"{name} (user) SessionStart"} <= connected
    ]
    yield from found or [
        Check("agents", CheckState.PASSED, "none is connected", listed("`scar connect {name}`"))
    ]
    if failures := list(logs.read(project, ERROR_LOG, today(-7))):
        restricted = Audience(Brain(project)).restricted  # a reason may quote another scope's file
        last = "" if restricted else f"; the last: {failures[-1].get('reason')}"
        yield Check(
            "agent hook log",
            CheckState.PASSED,
            f"{len(failures)} calls failed open this week{last}",
        )


def _of_harness(place: AgentSettings, project: Project) -> Iterator[Check]:
    harness = place.harness
    name = harness.name if place.root else f"{harness.name} (user)"
    again = f"scar connect {harness.name}" + ("" if place.root else " --user")
    path = place.hooks_file
    try:
        settings = parse_settings(path, read_text(path))
        server = own_server(place, read_text(path := place.servers_file))
    except (ValueError, OSError, ScarError) as error:
        yield Check(
            f"{name} settings",
            CheckState.FAILED,
            f"{path} cannot be read: {error}",
            "mend the file",
        )
        return
    handlers = list(own_handlers(settings))
    if not handlers and server is None:
        return
    if switch := _off_switch(place):
        yield Check(f"{name} hooks", CheckState.FAILED, "are turned off", f"remove {switch}")
    for event in harness.events:
        own = [handler for handler in handlers if handler.event == event]
        if event == "Stop" and not own:  # an earlier release wrote none, and the rest still works
            lack = "is not configured, so the agent is never asked for lessons or outcomes"
            yield Check(f"{name} {event}", CheckState.PASSED, lack, again)
            continue
        fault, fix = _fault(place, own[0], project) if own else ("is not configured", again)
        approve = harness.approval if event == "SessionStart" else ""
        state = CheckState.FAILED if fault else CheckState.PASSED
        yield Check(f"{name} {event}", state, fault or "answers the probe", fix or approve)
    if not isinstance(server, dict):
        yield Check(f"{name} MCP server", CheckState.FAILED, "is not configured", again)
    elif failure := probe_server(harness, server, _agent_folder(project), _SECONDS):
        yield Check(
            f"{name} MCP server", CheckState.FAILED, failure.problem, failure.fix or _REINSTALL
        )
    else:
        yield Check(f"{name} MCP server", CheckState.PASSED, "answers the probe")


def _off_switch(place: AgentSettings) -> str:
    """The setting that turns every hook off, and its file. The nearest file that has it wins."""
    switch = place.harness.off_switch
    if switch is None:
        return ""
    paths = [place.path(file) for file in switch.files if place.root]
    paths += [place._replace(root=None).path(file) for file in switch.files if file.in_home]
    for path in paths:
        with contextlib.suppress(ValueError, OSError, ScarError, LookupError, TypeError):
            value: Any = parse_settings(path, read_text(path))
            for key in switch.key.split("."):
                value = value[key]
            return f"`{switch.key}` from {path}" if bool(value) == switch.off_when else ""
    return ""


def _fault(place: AgentSettings, handler: Handler, project: Project) -> tuple[str, str]:
    """What is wrong with one hook and how to fix it, or two empty strings."""
    reconnect = "run `scar disconnect`, then `scar connect`"
    tools = [tool for tool in place.harness.events[handler.event].split("|") if tool]
    needed = [tool for tool in tools if tool in ("Bash", "Edit", "Write", "apply_patch")]
    if handler.event == "SessionStart":
        needed += ["startup", "clear", "compact"]
    if handler.fields.get("async"):
        return "is `async`, so its answer comes too late", reconnect
    if missed := [tool for tool in needed if not _selects(handler.matcher, tool)]:
        return f"its matcher leaves out {', '.join(missed)}", reconnect
    # The command is the same for every event, and only these two always answer.
    probe = "SessionStart" if handler.event == "SessionStart" else "PreToolUse"
    try:
        code, stdout, stderr = _run(place.harness, handler.fields, probe, _agent_folder(project))
    except (OSError, TimedOut) as error:
        return f"did not run: {error}", _REINSTALL
    last_line = stderr.strip().rpartition("\n")[2]
    if reported := reported_error(stderr):  # Scar was reached, so the settings are right
        return f"failed open: {reported}", "mend that, and run this again"
    if code or not stdout.strip():
        blocks = "exits 2, which blocks the agent" if code == 2 else "gave no answer"
        return f"{blocks}{': ' + last_line if last_line else ''}", _REINSTALL
    try:
        reply = json.loads(stdout)["hookSpecificOutput"]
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


def _run(harness: Harness, fields: dict[str, Any], event: str, cwd: str) -> tuple[int, str, str]:
    """The exit code, stdout and stderr of a configured hook that is given a probe."""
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
    done = run_with_limit(
        [command, *arguments(fields)] if arguments(fields) else argv,
        _SECONDS,
        stdin=json.dumps(payload).encode(),
        cwd=cwd,
        env=probe_environment(harness, cwd),
    )
    return done.code, done.stdout.decode("utf-8", "replace"), done.stderr.decode("utf-8", "replace")


def _agent_folder(project: Project) -> str:
    """Where a connected agent is started: beside the brain, or in the attached repository."""
    return project.code_root if project.scope else project.root
