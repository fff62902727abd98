"""Asking a configured MCP server for an answer.

It speaks the handshake itself, since a missing SDK is one of the faults that it has to report.
"""

import json
import os
import subprocess
import tempfile
import threading
from typing import IO, Any, cast

from scar_tools import __version__
from scar_tools.agents.harnesses import Harness
from scar_tools.agents.hooks.events import PROBE_COMMAND
from scar_tools.errors import REPORT_ERRORS, ScarError, reported_error
from scar_tools.install.agents.entries import command_line

_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "scar-doctor", "version": __version__},
}


def probe_environment(harness: Harness, cwd: str) -> dict[str, str]:
    """The environment for a trial run of a hook or server of `harness`."""
    project = {harness.project_variable: cwd} if harness.project_variable else {}
    return {**os.environ, **project, REPORT_ERRORS: "1"}


def probe_server(
    harness: Harness, entry: dict[str, Any], cwd: str, seconds: int
) -> ScarError | None:
    """What is wrong with the server that `entry` configures, or None."""
    given = (entry.get("env") or entry.get("environment") or {}).items()
    env = probe_environment(harness, cwd)
    env |= {name: str(value).replace("${workspaceFolder}", cwd) for name, value in given}
    argv = command_line(entry)
    with_default = f"${{{harness.project_variable}:-.}}"  # which `expandvars` does not expand
    argv = [os.path.expandvars(word.replace(with_default, cwd)) for word in argv]
    with tempfile.TemporaryFile() as errors:
        try:
            pipe = subprocess.PIPE
            server = subprocess.Popen(
                argv, cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=errors
            )
        except OSError as error:
            return ScarError(f"could not start {argv[0]}: {error.strerror}")
        watchdog = threading.Timer(seconds, server.kill)
        watchdog.start()
        try:
            result = _converse(server)
            return ScarError(str(result["content"][0]["text"])) if result.get("isError") else None
        except (OSError, ValueError, LookupError):
            errors.seek(0)
            stderr = errors.read().decode("utf-8", "replace")
            error_seen = reported_error(stderr) or ScarError(stderr.strip().rpartition("\n")[2])
            reason = f": {error_seen.problem}" if error_seen.problem else ""
            return ScarError(f"gave no answer{reason}", error_seen.fix)
        finally:
            watchdog.cancel()
            server.kill()
            server.wait()


def _converse(server: "subprocess.Popen[bytes]") -> dict[str, Any]:
    ask, answer = cast(IO[bytes], server.stdin), cast(IO[bytes], server.stdout)

    def send(method: str, params: dict[str, Any], **number: int) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **number}
        ask.write(json.dumps(message).encode() + b"\n")
        ask.flush()

    with ask, answer:
        send("initialize", _HELLO, id=1)
        json.loads(answer.readline())["result"]
        send("notifications/initialized", {})
        send("tools/call", {"name": "scar_recall", "arguments": {"task": PROBE_COMMAND}}, id=2)
        return dict(json.loads(answer.readline())["result"])
