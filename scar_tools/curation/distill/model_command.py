"""Asking a model through a command that the user typed. Scar itself calls no service."""

from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.privacy.credentials import redact
from scar_tools.processes import TimedOut, run_with_limit
from scar_tools.text.decode import decode
from scar_tools.text.terminal import one_line

DEFAULT_SECONDS = 300.0
_MOST_BYTES = 1024 * 1024


class ModelCommand(NamedTuple):
    """A shell command that reads a prompt on stdin and writes its reply on stdout."""

    command: str
    seconds: float = DEFAULT_SECONDS

    def ask(self, prompt: str) -> str:
        """The reply. A failure, an empty reply or a hang is a ScarError."""
        given = prompt.encode("utf-8", "replace")
        try:
            done = run_with_limit(self.command, self.seconds, stdin=given, max_bytes=_MOST_BYTES)
        except TimedOut:
            raise _failed(f"had not ended after {self.seconds:g} s; see --timeout") from None
        if len(done.stdout) > _MOST_BYTES:
            raise _failed("printed over 1 MiB, which is more than any reply")
        if done.code:
            raise _failed(f"exited with {done.code}{_last_words(done.stderr)}")
        text = decode(done.stdout, "the reply of the --with command")
        if not text.strip():
            raise _failed(f"printed nothing on stdout{_last_words(done.stderr)}")
        return text


def _last_words(stderr: bytes) -> str:
    lines = redact(stderr[-4000:].decode("utf-8", "replace")).strip().splitlines()[-3:]
    return "".join(f"\n  {one_line(line)[:300]}" for line in lines)


def _failed(what: str) -> ScarError:
    return ScarError(f"the --with command {what}")
