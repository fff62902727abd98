"""Running a program with a time limit."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Thread
from typing import NamedTuple

_CHUNK_BYTES = 64 * 1024
_DRAIN_SECONDS = 1  # a background child may hold the pipe open long after the program has ended


class Finished(NamedTuple):
    code: int
    stdout: bytes
    stderr: bytes


class TimedOut(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"no answer in {seconds:g} seconds")


def run_with_limit(
    command: str | Sequence[str],
    seconds: float,
    *,
    stdin: bytes = b"",
    cwd: str | Path | None = None,
    env: Mapping[str, str] | None = None,
    merge_stderr: bool = False,
    max_bytes: int = sys.maxsize,
) -> Finished:
    """Run a list of arguments, or a string through the shell. Raises OSError or TimedOut.

    The program gets a session of its own: it has no terminal to prompt on, and its children are
    killed with it. It is also killed once `stdout` is longer than `max_bytes`.
    """
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        process = subprocess.Popen(
            command,
            bufsize=0,
            shell=isinstance(command, str),
            cwd=cwd,
            env=env,
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge_stderr else errors,
            start_new_session=True,
        )
        output = bytearray()
        reader = Thread(target=_read, args=(process, output, max_bytes), daemon=True)
        try:
            reader.start()
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise TimedOut(seconds) from None
        finally:
            _kill(process)
        reader.join(_DRAIN_SECONDS)
        errors.seek(0)
        return Finished(process.returncode, bytes(output), errors.read())


def _read(process: "subprocess.Popen[bytes]", output: bytearray, max_bytes: int) -> None:
    assert process.stdout
    with process.stdout:
        while chunk := process.stdout.read(_CHUNK_BYTES):
            output += chunk
            if len(output) > max_bytes:
                _kill(process)
                return


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """Kill the program and its children, if it is still running."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
