"""What a harness sends to a hook, and the answers that it accepts."""

import json
from typing import Any, NamedTuple

from scar_tools.errors import ScarError
from scar_tools.text.decode import encodable

MAX_PAYLOAD_BYTES = 8 * 1024 * 1024
MAX_CONTEXT = 9500  # characters; from 10,000 a harness shows the model only a preview
PROBE_SESSION = "scar-doctor"
PROBE_COMMAND = "scar-doctor-probe"
SHELL_TOOLS = ("Bash", "PowerShell")


class Event(NamedTuple):
    harness: str
    fields: dict[str, Any]

    def text(self, key: str) -> str:
        return text_at(self.fields, key)

    @property
    def name(self) -> str:
        return self.text("hook_event_name")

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


def text_at(mapping: Any, key: str) -> str:
    """A text field, or an empty one. JSON can hold half a character, which nothing can encode."""
    value = mapping.get(key) if isinstance(mapping, dict) else None
    if not isinstance(value, str):
        return ""
    return encodable(value)


def read_event(harness: str, data: bytes) -> Event:
    if len(data) > MAX_PAYLOAD_BYTES:
        raise ScarError("the payload is over 8 MiB, so it was not looked at")
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        raise ScarError("the payload is not JSON") from None
    if not isinstance(fields, dict):
        raise ScarError("the payload is not a JSON object")
    return Event(harness, fields)


def context_reply(event: Event, text: str) -> dict[str, Any]:
    return {
        "hookSpecificOutput": {"hookEventName": event.name, "additionalContext": _truncated(text)}
    }


def continue_reply(reason: str) -> dict[str, Any]:
    """The answer to a stop that makes the agent read `reason` first."""
    return {"decision": "block", "reason": reason}


def denial_reply(reason: str) -> dict[str, Any]:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": _truncated(reason)}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _truncated(text: str) -> str:
    if len(text) <= MAX_CONTEXT:
        return text
    return text[: MAX_CONTEXT - 50] + "\n[The rest is cut: the harness takes no more.]"
