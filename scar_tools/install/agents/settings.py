"""Where a harness's settings are, and what Scar's entries in them look like."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from scar_tools.agents.harnesses import HARNESSES, Harness, SettingsFile

PROGRAM = "scar-tools"
_TIMEOUTS = {"SessionStart": 60, "UserPromptSubmit": 20}  # seconds; these two may have to index
_OWN = rf"scar\S* (--root[ =].+ )?hook (--root[ =].+ )?({'|'.join(HARNESSES)})\b"


class AgentSettings(NamedTuple):
    """One harness's settings for the repository at `root`, or for the user if `root` is None."""

    harness: Harness
    root: str | None

    def path(self, file: SettingsFile) -> str:
        if self.root:
            return os.path.join(self.root, *file.in_repository.split("/"))
        parts = file.in_home.split("/")
        if folder := os.environ.get(self.harness.home_variable):
            return os.path.join(folder, parts[-1])
        return os.path.join(os.path.expanduser("~"), *parts)

    @property
    def hooks_file(self) -> str:
        return self.path(self.harness.hooks_file)

    @property
    def servers_file(self) -> str:
        return self.path(self.harness.servers_file)

    @property
    def program(self) -> str:
        """Committed settings hold no machine path. The user's own do, as PATH may lack Scar."""
        beside = shutil.which(PROGRAM, path=os.path.dirname(sys.executable))
        found = None if self.root else beside or shutil.which(PROGRAM)
        return (found or PROGRAM).replace(os.sep, "/")

    def hook_group(self, event: str) -> dict[str, Any]:
        """Scar's entry in the list of an event's hooks."""
        harness, program = self.harness, shlex.quote(self.program)
        # Someone without Scar gets silence, not an error on every step.
        command = f"command -v {program} >/dev/null && {program} hook {harness.name} || true"
        handler = {"type": "command", "command": command, "timeout": _TIMEOUTS.get(event, 10)}
        if harness.windows_command_key:
            handler[harness.windows_command_key] = f"{PROGRAM} hook {harness.name}"
        matcher = {"matcher": harness.events[event]} if harness.events[event] else {}
        return {**matcher, "hooks": [handler]}

    def server_entry(self) -> dict[str, Any]:
        return {**self.harness.server_fields, "command": self.program, "args": ["mcp"]}


class Handler(NamedTuple):
    path: tuple[str | int, ...]  # within the settings
    event: str
    matcher: str
    fields: dict[str, Any]


def own_handlers(settings: dict[str, Any]) -> Iterator[Handler]:
    """The hook handlers that call Scar, however someone has reworded them."""
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for number, group in _objects(groups):
            for place, fields in _objects(group.get("hooks")):
                if re.search(_OWN, " ".join([str(fields.get("command")), *arguments(fields)])):
                    path = ("hooks", event, number, "hooks", place)
                    yield Handler(path, event, str(group.get("matcher") or ""), fields)


def arguments(entry: dict[str, Any]) -> list[str]:
    """The `args` of a hook handler or a server."""
    given = entry.get("args")
    return list(map(str, given)) if isinstance(given, list) else []


def _objects(items: Any) -> list[tuple[int, dict[str, Any]]]:
    listed = enumerate(items) if isinstance(items, list) else ()
    return [(number, item) for number, item in listed if isinstance(item, dict)]
