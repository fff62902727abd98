"""`scar doctor` for agents: each configured hook and server is run as its harness would run it."""

import os
import re
from collections.abc import Iterator
from typing import Any

from scar_tools.access.scope import Audience
from scar_tools.agents.harnesses import HARNESSES, SCAR_VARIABLES, Harness, listed
from scar_tools.agents.hooks.respond import ERROR_LOG
from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.edits.plan import read_text
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.findings import Check, CheckState
from scar_tools.install.agents import entries, plugin_script
from scar_tools.install.agents.entries import PROGRAM, Handler
from scar_tools.install.agents.files import PLUGIN, USER, AgentFiles, of_plugin, of_project, of_user
from scar_tools.install.agents.hook_probe import RECONNECT, probe_hook
from scar_tools.install.agents.server_probe import probe_server
from scar_tools.text.dates import today

_SECONDS = 60
_REINSTALL = f"put {PROGRAM} on the PATH that the agent starts with, or run `scar connect --user`"
# What goes missing without an event that the others can do without.
_OPTIONAL = {
    "Stop": "the agent is never asked for lessons or outcomes",
    "SubagentStart": "a subagent is not briefed",
    "PreCompact": "the briefing is lost when the context is compacted",
}


def checks(project: Project) -> Iterator[Check]:
    here = os.path.realpath(os.getcwd())
    if below(here, project.code_root) is None:  # reached by --root
        here = project.code_root if project.scope else project.root
    found = [check for row in HARNESSES.values() for check in _of_harness(row, project, here)]
    advice = f"`scar connect NAME` connects {listed('{name}')}"
    yield from found or [Check("agents", CheckState.PASSED, "none is connected", advice)]
    if failures := list(logs.read(project, ERROR_LOG, today(-7))):
        restricted = Audience(Brain(project)).restricted  # a reason may quote another scope's file
        last = "" if restricted else f"; the last: {failures[-1].get('reason')}"
        yield Check(
            "agent hook log",
            CheckState.PASSED,
            f"{len(failures)} calls failed open this week{last}",
        )


def _of_harness(harness: Harness, project: Project, here: str) -> Iterator[Check]:
    """The checks of all its settings, and whether any of them holds for an agent started `here`."""
    every = [] if project.scope else of_project(harness, project)
    every += [of_user(harness), *of_plugin(harness, here)]
    connected = []
    # In a home folder that holds the brain, the repository's settings are the user's.
    for files in {files.hooks_file: files for files in every}.values():
        if found := list(_of_files(files, here)) if files.mentions_scar() else []:
            connected.append(files)
        yield from found
    if connected and not any(_is_read_from(here, files) for files in connected):
        for_user = f"run `scar connect {harness.name} --user`"
        plugin = ", or install Scar's plugin" * bool(harness.plugins_file)
        yield Check(
            f"{harness.name} in this folder",
            CheckState.FAILED,
            f"{harness.title} loads none of Scar's hooks when it is started here",
            f"start it in {connected[0].folder}, or {for_user}{plugin}",
        )


def _is_read_from(start: str, files: AgentFiles) -> bool:
    if not files.folder or files.via == PLUGIN:
        return True
    inside = below(start, files.folder)
    return inside == "" or (inside is not None and files.harness.reads != "start")


def _of_files(files: AgentFiles, here: str) -> Iterator[Check]:
    harness = files.harness
    name = f"{harness.name} ({files.via})" if files.via else harness.name
    again = f"scar connect {harness.name}" + " --user" * (files.via == USER)
    read = plugin_script.script_handlers if plugin_script.is_script(files) else entries.own_handlers
    try:
        handlers = list(read(files, read_text(path := files.hooks_file)))
        server = entries.own_server(files, read_text(path := files.servers_file))
    except (ValueError, OSError, ScarError) as error:
        problem = f"{path} cannot be read: {error}"
        yield Check(f"{name} settings", CheckState.FAILED, problem, "mend the file")
        return
    if not handlers and (server is None or entries.shares_server(files)):
        return
    if switch := harness.off_switch:
        read_from = files._replace(folder=here) if files.via in (USER, PLUGIN) else files
        value, path = read_from.setting(switch.files, *switch.key.split("."))
        if path and bool(value) == switch.off_when:
            fix = f"remove `{switch.key}` from {path}"
            yield Check(f"{name} hooks", CheckState.FAILED, "are turned off", fix)
    cwd = here if _is_read_from(here, files) else files.folder or here
    for event in harness.protocol.events:
        own_name = harness.protocol.event_names.get(event, event)
        own = [handler for handler in handlers if handler.event == own_name]
        yield Check(f"{name} {own_name}", *_hook_state(harness, event, own, cwd, again))
    yield Check(f"{name} MCP server", *_server_state(harness, server, cwd, again))


def _hook_state(
    harness: Harness, event: str, own: list[Handler], cwd: str, again: str
) -> tuple[CheckState, str, str]:
    if not own and event in _OPTIONAL:
        return CheckState.PASSED, f"is not configured, so {_OPTIONAL[event]}", again
    if not own:
        return CheckState.FAILED, "is not configured", again
    handler, protocol = own[0], harness.protocol
    needed = [
        tool
        for tool in protocol.events[event].split("|")
        if protocol.tools.get(tool, tool) in ("Bash", "Edit", "Write", "apply_patch")
    ]
    if event == "SessionStart":
        needed += ["startup", "clear", "compact"]
    if handler.fields.get("async"):
        return CheckState.FAILED, "is `async`, so its answer comes too late", RECONNECT
    if missed := [tool for tool in needed if not _selects(handler.matcher, tool)]:
        return CheckState.FAILED, f"its matcher leaves out {', '.join(missed)}", RECONNECT
    if failure := probe_hook(harness, handler.fields, event, cwd, _SECONDS):
        return CheckState.FAILED, failure.problem, failure.fix or _REINSTALL
    return CheckState.PASSED, "answers the probe", harness.approval * (event == "SessionStart")


def _server_state(
    harness: Harness, server: Any, cwd: str, again: str
) -> tuple[CheckState, str, str]:
    if not isinstance(server, dict):
        return CheckState.FAILED, "is not configured", again
    if key := harness.forwarded_key:
        given = [*(server.get(key) or ()), *(server.get("env") or ())]
        if lost := [name for name in SCAR_VARIABLES if os.environ.get(name) and name not in given]:
            fix = f"add that to its `{key}`" if key in server else again
            return CheckState.FAILED, f"is not given {', '.join(lost)}", fix
    if failure := probe_server(harness, server, cwd, _SECONDS):
        return CheckState.FAILED, failure.problem, failure.fix or _REINSTALL
    return CheckState.PASSED, "answers the probe", ""


def _selects(matcher: str, tool: str) -> bool:
    names = (tool, "Edit", "Write") if tool == "apply_patch" else (tool,)
    try:
        return matcher in ("", "*") or any(re.search(matcher, name) for name in names)
    except re.error:
        return False
