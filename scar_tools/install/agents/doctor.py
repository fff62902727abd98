"""`scar doctor` for agents: each configured hook and server is run as its harness would run it."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from scar_tools.agents.harnesses import HARNESSES, SCAR_VARIABLES, Harness, listed
from scar_tools.agents.hooks.respond import ERROR_LOG
from scar_tools.brain import logs
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.findings import Check, CheckState
from scar_tools.git.repository import find_top, main_worktree
from scar_tools.install.agents import entries, plugin_script
from scar_tools.install.agents.entries import PROGRAM, Handler
from scar_tools.install.agents.hook_probe import RECONNECT, hook_argv, probe_hook
from scar_tools.install.agents.server_probe import probe_server
from scar_tools.install.agents.settings_paths import (
    PLUGIN,
    USER,
    AgentFiles,
    of_plugin,
    of_project,
    of_user,
)
from scar_tools.install.edits.plan import read_text
from scar_tools.text.dates import today

_SECONDS = 60
_REINSTALL = f"put {PROGRAM} on the PATH that the agent starts with, or run `scar connect --user`"
# What goes missing without an event that the others can do without.
_OPTIONAL = {
    "Stop": "the agent is never asked for lessons or outcomes",
    "SubagentStart": "a subagent is not briefed",
    "PreCompact": "the briefing is lost when the context is compacted",
}


class _Connection(NamedTuple):
    """What one set of settings has of Scar."""

    files: AgentFiles
    handlers: list[Handler]
    server: Any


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
    found: list[_Connection] = []
    # In a home folder that holds the brain, the repository's settings are the user's.
    for files in {files.hooks_file: files for files in every if files.mentions_scar()}.values():
        is_script = plugin_script.is_script(files)
        read = plugin_script.script_handlers if is_script else entries.own_handlers
        try:
            handlers = list(read(files, read_text(path := files.hooks_file)))
            server = entries.own_server(files, read_text(path := files.servers_file))
            if handlers or (server is not None and not _serves_another(files)):
                found.append(_Connection(files, handlers, server))
        except (ValueError, OSError, ScarError) as error:
            problem = f"{path} cannot be read: {error}"
            yield Check(f"{_name(files)} settings", CheckState.FAILED, problem, "mend the file")
    hooked = [each for each in found if each.handlers]
    # The hooks may come from one place and the server from another.
    for each in found:
        name, again = _name(each.files), _connect_command(each.files)
        cwd = here if _is_read_from(here, each.files) else each.files.folder or here
        if not (hooked or harness.by_default):  # someone added the server by hand
            yield Check(f"{name} hooks", CheckState.PASSED, "are not configured", again)
            continue
        if each.handlers or not hooked:
            yield from _of_hooks(each, here, cwd)
        if each.server is not None or all(other.server is None for other in found):
            yield Check(f"{name} MCP server", *_server_state(harness, each.server, cwd, again))
    if hooked:
        yield from _of_folder(hooked, here)


def _serves_another(files: AgentFiles) -> bool:
    """Whether a server's entry that has no hooks beside it is there for another harness."""
    others = entries.sharing_servers(files)
    return any(other.harness.by_default or entries.has_hooks(other) for other in others)


def _name(files: AgentFiles) -> str:
    return f"{files.harness.name} ({files.via})" if files.via else files.harness.name


def _connect_command(files: AgentFiles) -> str:
    return f"scar connect {files.harness.name}" + (" --user" if files.via == USER else "")


def _of_folder(hooked: list[_Connection], here: str) -> Iterator[Check]:
    """Say so if an agent that is started `here` runs no hook of Scar's, or gets two answers."""
    first = hooked[0].files
    harness, name = first.harness, f"{first.harness.name} in this folder"
    read = [each for each in hooked if _is_read_from(here, each.files)]
    loaded = [each for each in read if not _main_without_hooks(each.files)]
    if not loaded:
        problem = f"{harness.title} loads none of Scar's hooks when it is started here"
        fix = f"start it in {first.folder}"
        if main := _main_without_hooks(first):
            fix = f"it takes them from the main checkout, so connect it in {main}"
        fix += f", or run `scar connect {harness.name} --user`"
        fix += ", or install Scar's plugin" if harness.plugins_file else ""
        yield Check(name, CheckState.FAILED, problem, fix)
    elif sum(any(map(_lacks_via, each.handlers)) for each in loaded) > 1:
        fix = f"scar disconnect {harness.name} --user, then connect it again"
        yield Check(name, CheckState.PASSED, "is told things twice", fix)


def _lacks_via(handler: Handler) -> bool:
    return "--via" not in " ".join(entries.command_line(handler.fields))


def _is_read_from(start: str, files: AgentFiles) -> bool:
    if not files.folder or files.via == PLUGIN:
        return True
    inside = below(start, files.folder)
    return inside == "" or (inside is not None and files.harness.reads != "start")


def _main_without_hooks(files: AgentFiles) -> str:
    """The main checkout, if the harness takes its hooks from there and it has none of Scar's."""
    if not (files.harness.hooks_from_main and files.folder and (top := find_top(files.folder))):
        return ""
    main = main_worktree(top)
    there = files._replace(folder=os.path.join(main, os.path.relpath(files.folder, top)))
    is_checkout = os.path.exists(os.path.join(main, ".git"))
    return main if is_checkout and not entries.has_hooks(there) else ""


def _of_hooks(connection: _Connection, here: str, cwd: str) -> Iterator[Check]:
    files = connection.files
    harness, name, again = files.harness, _name(files), _connect_command(files)
    if switch := harness.off_switch:
        read_from = files._replace(folder=here) if files.via in (USER, PLUGIN) else files
        value, path = read_from.setting(switch.files, *switch.key.split("."))
        if path and bool(value) == switch.off_when:
            fix = f"remove `{switch.key}` from {path}"
            yield Check(f"{name} hooks", CheckState.FAILED, "are turned off", fix)
    probe = cache(partial(probe_hook, harness, cwd=cwd, seconds=_SECONDS))  # events share a command
    for event in harness.protocol.events:
        own_name = harness.protocol.event_names.get(event, event)
        own = [handler for handler in connection.handlers if handler.event == own_name]
        yield Check(f"{name} {own_name}", *_hook_state(harness, event, own, probe, again))


def _hook_state(
    harness: Harness,
    event: str,
    own: list[Handler],
    probe: Callable[[tuple[str, ...], bool], ScarError | None],
    again: str,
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
    if failure := probe(tuple(hook_argv(harness, handler.fields)), event == "SessionStart"):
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
            fix = f"add that to its `{key}`" if key in server else RECONNECT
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
