"""What Scar's entries in a harness's settings look like."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from scar_tools.agents.harnesses import HARNESSES, SCAR_VARIABLES
from scar_tools.install.agents.settings_paths import AgentFiles
from scar_tools.install.edits.plan import read_text

PROGRAM = "scar-tools"
SERVER = "scar"
# In seconds. These events may have to index the brain.
_TIMEOUTS = {"SessionStart": 60, "PreCompact": 60, "SubagentStart": 20, "UserPromptSubmit": 20}
_OWN = rf"scar\S* (--root[ =].+ )?hook (--root[ =].+ )?({'|'.join(HARNESSES)})\b"


class Handler(NamedTuple):
    path: tuple[str | int, ...]  # within the settings; the first three steps lead to its matcher
    event: str  # by the harness's own name
    matcher: str
    fields: dict[str, Any]


def program_for(files: AgentFiles) -> str:
    """Committed settings hold no machine path. The user's own do, as PATH may lack Scar."""
    beside = shutil.which(PROGRAM, path=os.path.dirname(sys.executable))
    found = None if files.folder else beside or shutil.which(PROGRAM)
    return (found or PROGRAM).replace(os.sep, "/")


def hook_arguments(files: AgentFiles) -> list[str]:
    return ["hook", files.harness.name, *(["--via", files.via] if files.via else [])]


def hook_command(files: AgentFiles, program: str) -> str:
    """A command line that exits 0 whether or not Scar is installed."""
    word, arguments = shlex.quote(program), " ".join(hook_arguments(files))
    if files.harness.windows_command_key:
        return f"command -v {word} >/dev/null && {word} {arguments} || true"
    # This line runs in sh and in PowerShell, which takes a word that starts with a quote for text.
    if word != program:
        word = program[0] + shlex.quote(program[1:])
    # To sh, the first statement is `exit` if Scar is missing. To PowerShell, an unset variable.
    return f"${{0+$(command -v {word} >/dev/null || echo exit)}}; {word} {arguments}; exit 0"


def hook_entry(files: AgentFiles, event: str) -> dict[str, Any]:
    """Scar's entry in the list of an event's hooks."""
    harness = files.harness
    timeout_key, second = harness.timeout
    command, seconds = hook_command(files, program_for(files)), _TIMEOUTS.get(event, 10)
    handler = {"type": "command", "command": command, timeout_key: seconds * second}
    if harness.windows_command_key:
        handler[harness.windows_command_key] = " ".join([PROGRAM, *hook_arguments(files)])
    matcher = {"matcher": tools} if (tools := harness.protocol.events[event]) else {}
    return {**matcher, **(handler if harness.flat_hooks else {"hooks": [handler]})}


def server_entry(files: AgentFiles) -> dict[str, Any]:
    harness, program = files.harness, program_for(files)
    entry: dict[str, Any] = {**harness.server_fields, "command": program, "args": ["mcp"]}
    if harness.command_is_list:
        entry["command"] = [program, *entry.pop("args")]
    if harness.forwarded_key:
        entry[harness.forwarded_key] = list(SCAR_VARIABLES)
    return entry


def server_path(files: AgentFiles, text: str) -> tuple[str, ...]:
    """Where Scar's entry belongs in the text of the servers' file."""
    harness, settings = files.harness, files.parse(files.servers_file, text)
    is_bare = harness.servers_key not in settings and any(
        isinstance(entry, dict) and {"command", "url"} & set(entry) for entry in settings.values()
    )
    return (SERVER,) if is_bare and harness.servers_key_optional else (harness.servers_key, SERVER)


def own_server(files: AgentFiles, text: str) -> Any:
    """Scar's entry in the text of the servers' file, or None."""
    found: Any = files.parse(files.servers_file, text)
    for key in server_path(files, text):
        found = found.get(key) if isinstance(found, dict) else None
    return found


def sharing_servers(files: AgentFiles) -> list[AgentFiles]:
    """The settings of the other harnesses that read the same file of servers."""
    others = (files._replace(harness=row) for row in HARNESSES.values() if row != files.harness)
    return [other for other in others if other.servers_file == files.servers_file]


def has_hooks(files: AgentFiles) -> bool:
    return bool(re.search(_OWN, read_text(files.hooks_file)))


def own_handlers(files: AgentFiles, text: str) -> Iterator[Handler]:
    """The handlers in the text of the hooks' file that call Scar, however they were reworded."""
    hooks = files.parse(files.hooks_file, text).get("hooks")
    for event, entries in hooks.items() if isinstance(hooks, dict) else ():
        for number, entry in _objects(entries):
            for place, fields in _objects(entry.get("hooks")) or [(-1, entry)]:
                if re.search(_OWN, " ".join(command_line(fields))):
                    path = ("hooks", event, number, *(("hooks", place) if place >= 0 else ()))
                    yield Handler(path, event, str(entry.get("matcher") or ""), fields)


def command_line(entry: dict[str, Any]) -> list[str]:
    """The command and the arguments of a hook handler or a server."""
    command, given = entry.get("command") or entry.get("bash"), entry.get("args")
    words = command if isinstance(command, list) else [command]
    return list(map(str, [*words, *(given if isinstance(given, list) else [])]))


def _objects(items: Any) -> list[tuple[int, dict[str, Any]]]:
    listed = enumerate(items) if isinstance(items, list) else ()
    return [(number, item) for number, item in listed if isinstance(item, dict)]
