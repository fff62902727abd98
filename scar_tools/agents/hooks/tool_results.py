"""How a shell command ended, in the same terms for every harness."""

import contextlib
import json
import re
from typing import Any, NamedTuple

from scar_tools.agents.hooks.events import Event, text_at

_OUTPUT_KEYS = ("stdout", "stderr", "output", "text_result_for_llm", "llmContent")
_BACKGROUND_KEYS = ("run_in_background", "is_background", "isBackground", "detach")


class CommandResult(NamedTuple):
    output: str = ""
    exit_code: int | None = None  # None if it is not known
    finished: bool = False  # it ran to its end


def result_of(event: Event) -> CommandResult:
    if event.fields.get("is_interrupt") or event.text("failure_type") == "permission_denied":
        return CommandResult(exit_code=0)
    if event.name == "PostToolUseFailure":
        error = event.text("error", "error_message")
        return CommandResult(error, None if error.startswith("Exit code ") else 1)
    protocol, response = event.harness.protocol, _response(event)
    if response.get("interrupted"):
        return CommandResult(exit_code=0)
    output = "\n".join(filter(None, (text_at(response, key) for key in _OUTPUT_KEYS)))
    code = response.get("exit_code", response.get("exitCode"))
    if protocol.output_frame and (framed := re.fullmatch(protocol.output_frame, output, re.DOTALL)):
        output, code = framed["output"], int(framed["code"] or 0)
    if type(code) is not int:
        code = 0 if protocol.post_tool_means_success else None
    # Success says little after `| tail` or `; echo`, which hide the exit code.
    if code == 0 and any(operator in event.command for operator in "|;"):
        code = None
    return CommandResult(output, code, not any(map(event.tool_input.get, _BACKGROUND_KEYS)))


def _response(event: Event) -> dict[str, Any]:
    given = event.fields.get("tool_response", event.fields.get("tool_result"))
    if encoded := event.text("tool_output"):  # JSON in a string
        given = encoded
        with contextlib.suppress(ValueError, RecursionError):
            given = json.loads(encoded)
    if isinstance(given, dict):
        return given
    return {"output": json.dumps(given) if isinstance(given, list) else given}
