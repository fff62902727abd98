"""What a harness sends to a hook, in the same terms for every harness, and the replies to it."""

import json
import os
from typing import Any, NamedTuple

from scar_tools.agents.harnesses import EVENT, HARNESSES, TEXT, Harness, Reply
from scar_tools.errors import ScarError
from scar_tools.files import below
from scar_tools.text.decode import encodable

MAX_PAYLOAD_BYTES = 8 * 1024 * 1024
MAX_CONTEXT = 9500  # characters; from 10,000 a harness shows the model only a preview
PROBE_SESSION = "scar-doctor"
PROBE_COMMAND = "scar-doctor-probe"
LONGEST_PATH = 4096
SHELL_TOOLS = ("Bash", "PowerShell")


class Event(NamedTuple):
    harness: Harness
    fields: dict[str, Any]

    def text(self, *keys: str) -> str:
        return text_at(self.fields, *keys)

    @property
    def own_name(self) -> str:
        return self.text("hook_event_name", "hookEventName")

    @property
    def name(self) -> str:
        names = self.harness.protocol.event_names
        return next((name for name in names if names[name] == self.own_name), self.own_name)

    @property
    def session(self) -> str:
        return self.text("conversation_id", "session_id", "sessionId")

    @property
    def folder(self) -> str:
        """Where the step is. The process's folder does not follow the agent into a worktree."""
        return self.text("cwd") or next(iter(self._workspace), "") or os.getcwd()

    @property
    def session_folder(self) -> str:
        """Where the agent was started, if the step has left that folder."""
        if self.harness.protocol.cwd_is_workdir and self.tool:
            return os.getcwd()
        inside = any(below(self.folder, root) is not None for root in self._workspace)
        return self.folder if inside else next(iter(self._workspace), self.folder)

    @property
    def _workspace(self) -> list[str]:
        """The folders that the harness says it was started in."""
        roots = self.fields.get("workspace_roots")
        if not isinstance(roots, list):
            return [root] if (root := os.environ.get(self.harness.project_variable)) else []
        # A root may be spelt /c:/work, as in a URI.
        return [root[1:] if root[2:3] == ":" else root for root in map(str, roots)]

    @property
    def prompt(self) -> str:
        """The prompt, less an earlier hook's text that the harness has put before it."""
        prompt = self.text("prompt")
        tagged = prompt.startswith("<hook_context>")
        return prompt.partition("</hook_context>")[2].lstrip() if tagged else prompt

    @property
    def tool(self) -> str:
        protocol, own = self.harness.protocol, self.text("tool_name")
        tool = protocol.tools.get(own, own)
        on_windows = os.name == "nt" and protocol.powershell_on_windows
        return "PowerShell" if tool == "Bash" and on_windows else tool

    @property
    def tool_input(self) -> dict[str, Any]:
        given = self.fields.get("tool_input")
        return given if isinstance(given, dict) else {"command": given}

    @property
    def command(self) -> str:
        given = self.tool_input.get("command")
        if isinstance(given, list):
            import shlex

            return shlex.join(map(str, given))
        return text_at(self.tool_input, "command")

    def reply(self, form: Reply, content: str | dict[str, Any]) -> Reply:
        """One of the protocol's forms, filled in."""
        if isinstance(content, str) and len(content) > MAX_CONTEXT:
            content = (
                content[: MAX_CONTEXT - 50] + "\n[The rest is cut: the harness takes no more.]"
            )
        values = {TEXT: content, EVENT: self.own_name}
        return {
            key: self.reply(value, content) if isinstance(value, dict) else values.get(value, value)
            for key, value in form.items()
        }


def locate(cwd: str, path: str) -> str:
    """The real, absolute form of a path that an agent gave."""
    path = os.path.expanduser(path[:LONGEST_PATH].replace("\\", "/").replace("\0", ""))
    return os.path.realpath(os.path.join(cwd, path))


def text_at(mapping: Any, *keys: str) -> str:
    """The first of these fields that has text, less any half character, which JSON can hold."""
    for key in keys if isinstance(mapping, dict) else ():
        if isinstance(value := mapping.get(key), str) and value:
            return encodable(value)
    return ""


def read_event(named: Harness, data: bytes) -> Event:
    if len(data) > MAX_PAYLOAD_BYTES:
        raise ScarError("the payload is over 8 MiB, so it was not looked at")
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        raise ScarError("the payload is not JSON") from None
    if not isinstance(fields, dict):
        raise ScarError("the payload is not a JSON object")
    event = Event(named, fields)
    return Event(_caller(event), fields) if named.protocol.others_call else event


def _caller(event: Event) -> Harness:
    """The harness that a payload is from, by its name for the event or by its marker."""
    rows = HARNESSES.values()
    by_name = (row for row in rows if event.own_name in row.protocol.event_names.values())
    by_marker = (row for row in rows if row.protocol.marker and row.protocol.marker in event.fields)
    return next(by_name, None) or next(by_marker, event.harness)
