"""Asking a model through a command that the user typed. Scar itself calls no service."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from typing import IO, NamedTuple

from scar_tools.errors import ScarError
from scar_tools.privacy.credentials import redact
from scar_tools.text.decode import decode

DEFAULT_SECONDS = 300.0
_MOST_BYTES = 1024 * 1024


class ModelCommand(NamedTuple):
    """A shell command that reads a prompt on stdin and writes its reply on stdout."""

    command: str
    seconds: float = DEFAULT_SECONDS

    def ask(self, prompt: str) -> str:
        """The reply. A failure, an empty reply or a hang is a ScarError."""
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as complaints:
            given.write(prompt.encode("utf-8", "replace"))
            given.seek(0)
            code, reply = self._run(given, complaints)
            if code:
                raise _failed(f"exited with {code}{_last_words(complaints)}")
            text = decode(reply, "the reply of the --with command")
            if not text.strip():
                raise _failed(f"printed nothing on stdout{_last_words(complaints)}")
        return text

    def _run(self, given: IO[bytes], complaints: IO[bytes]) -> tuple[int, bytes]:
        # A session of its own lets everything that the shell started be ended together.
        process = subprocess.Popen(
            self.command,
            shell=True,
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=complaints,
            start_new_session=True,
        )
        reader = ThreadPoolExecutor(1)
        try:
            reply = reader.submit(_read, process).result(self.seconds)
        except TimeoutError:
            raise _failed(f"had not ended after {self.seconds:g} s; see --timeout") from None
        finally:
            if process.returncode is None:
                _end(process)
            reader.shutdown(wait=False)
        return process.returncode, reply


def _read(process: "subprocess.Popen[bytes]") -> bytes:
    assert process.stdout
    with process.stdout:
        reply = process.stdout.read(_MOST_BYTES + 1)
    if len(reply) > _MOST_BYTES:
        raise _failed("printed over 1 MiB, which is more than any reply")
    process.wait()
    return reply


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _last_words(complaints: IO[bytes]) -> str:
    complaints.seek(max(0, complaints.seek(0, os.SEEK_END) - 4000))
    lines = redact(complaints.read().decode("utf-8", "replace")).strip().splitlines()[-3:]
    return "".join(f"\n  {''.join(filter(str.isprintable, line))[:300]}" for line in lines)


def _failed(what: str) -> ScarError:
    return ScarError(f"the --with command {what}")
