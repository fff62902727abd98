"""Running a configured hook as its harness would, and judging the reply."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from scar_tools.agents.harnesses import EVENT, TEXT, Harness
from scar_tools.agents.hooks.events import PROBE_COMMAND, PROBE_SESSION
from scar_tools.errors import ScarError, reported_error
from scar_tools.install.agents.entries import command_line
from scar_tools.install.agents.server_probe import probe_environment
from scar_tools.processes import TimedOut, run_with_limit

RECONNECT = "run `scar disconnect`, then `scar connect`"


def probe_hook(
    harness: Harness, argv: tuple[str, ...], at_start: bool, cwd: str, seconds: int
) -> ScarError | None:
    """What is wrong with a hook's command, or None. Only two events always get an answer."""
    protocol = harness.protocol
    event = "SessionStart" if at_start else "PreToolUse"
    form = protocol.context if at_start else protocol.denial
    payload = {
        "hook_event_name": protocol.event_names.get(event, event),
        "session_id": PROBE_SESSION,
        "cwd": cwd,
        "source": "startup",
        "tool_name": "Bash",
        "tool_input": {"command": PROBE_COMMAND},
    }
    try:
        code, stdout, stderr = run_with_limit(
            argv,
            seconds,
            stdin=json.dumps(payload).encode(),
            cwd=cwd,
            env=probe_environment(harness, cwd),
        )
    except (OSError, TimedOut) as error:
        return ScarError(f"did not run: {error}")
    errors = stderr.decode("utf-8", "replace")
    if reported := reported_error(errors):  # Scar was reached, so the settings are right
        return ScarError(f"failed open: {reported}", "mend that, and run this again")
    if code or not stdout.strip():
        blocks = "exits 2, which blocks the agent" if code == 2 else "gave no answer"
        last_line = errors.strip().rpartition("\n")[2]
        return ScarError(f"{blocks}{': ' + last_line if last_line else ''}")
    try:
        delivered = _fits(json.loads(stdout), form)
    except ValueError:
        delivered = False
    return (
        None if delivered else ScarError("printed something that the harness would drop", RECONNECT)
    )


def _fits(reply: Any, form: Any) -> bool:
    if isinstance(form, dict):
        return isinstance(reply, dict) and all(_fits(reply.get(key), form[key]) for key in form)
    return bool(reply if form in (TEXT, EVENT) else reply == form)


def hook_argv(harness: Harness, fields: dict[str, Any]) -> list[str]:
    """The process that the harness starts for a handler."""
    command, *arguments = command_line(fields)
    if arguments:
        return [command, *arguments]
    if os.name != "nt":
        return ["/bin/sh", "-c", command]
    # Git's bash is found from git. The `bash` on a Windows PATH is WSL's, which has no Scar.
    near_git = Path(shutil.which("git") or "").parents[:3]
    bash = next((path for top in near_git if (path := top / "bin" / "bash.exe").is_file()), None)
    if bash and not harness.protocol.powershell_on_windows:
        return [str(bash), "-c", command]
    command = fields.get(harness.windows_command_key or "powershell") or command
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command", str(command)]
