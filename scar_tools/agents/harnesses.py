"""Where each harness keeps its settings, and what Scar's entries in them look like."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

PROGRAM = "scar-tools"
_SHELLS = "Bash|PowerShell"
_EVENTS = {
    "claude": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": f"{_SHELLS}|Edit|MultiEdit|Write|NotebookEdit|Read|Grep|Glob",
        "PostToolUse": _SHELLS,
        "PostToolUseFailure": _SHELLS,
    },
    "codex": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|apply_patch",
        "PostToolUse": "Bash",
    },
}
_TIMEOUTS = {"SessionStart": 60, "UserPromptSubmit": 20}  # seconds; these two may have to index
_OWN = r"scar\S* (--root[ =].+ )?hook (--root[ =].+ )?(claude|codex)\b"


class Harness(NamedTuple):
    """One harness's settings in one place: a repository, or the user's own folder."""

    name: str
    user: bool
    hooks_file: str
    servers_file: str

    @property
    def events(self) -> dict[str, str]:
        """Each event that Scar answers, with the tools that it must be called for."""
        return _EVENTS[self.name]

    @property
    def program(self) -> str:
        """Committed settings hold no machine path. The user's own do, as PATH may be bare."""
        beside = shutil.which(PROGRAM, path=os.path.dirname(sys.executable))
        found = (beside or shutil.which(PROGRAM)) if self.user else None
        return (found or PROGRAM).replace(os.sep, "/")

    def hook_group(self, event: str) -> dict[str, Any]:
        program = shlex.quote(self.program)
        # Someone without Scar gets silence, not an error on every step.
        command = f"command -v {program} >/dev/null && {program} hook {self.name} || true"
        handler = {"type": "command", "command": command, "timeout": _TIMEOUTS.get(event, 10)}
        if self.name == "codex":
            handler["commandWindows"] = f"{PROGRAM} hook codex"
        matcher = {"matcher": self.events[event]} if self.events[event] else {}
        return {**matcher, "hooks": [handler]}


class Handler(NamedTuple):
    path: tuple[str | int, ...]  # within the settings
    event: str
    matcher: str
    fields: dict[str, Any]


def harness(name: str, root: str | None) -> Harness:
    """The settings of the repository at `root` or, with None, the user's."""
    join, home = os.path.join, os.path.expanduser("~")
    if name == "codex":
        own = None if root else os.environ.get("CODEX_HOME")
        folder = own or join(root or home, ".codex")
        return Harness(name, not root, join(folder, "hooks.json"), join(folder, "config.toml"))
    if root:
        return Harness(name, False, join(root, ".claude", "settings.json"), join(root, ".mcp.json"))
    own = os.environ.get("CLAUDE_CONFIG_DIR")
    hooks = join(own or join(home, ".claude"), "settings.json")
    return Harness(name, True, hooks, join(own or home, ".claude.json"))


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
