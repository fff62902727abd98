"""Passing one stream of a command on, byte for byte and at once, while keeping a copy."""

import contextlib
import errno
import os
import select
import subprocess
import sys
import threading
import time

from scar_tools.capture.detect.output import keep_ends

_CHUNK = 64 * 1024
_BUFFERED = 1024 * 1024  # the most that a pipe can hold
_COPY = "import os\nwhile data := os.read(0, 65536):\n while data: data = data[os.write(1, data):]"


class Relay(threading.Thread):
    """Copies `inlet`, which the command writes to, to `target`. Both are terminals, or neither."""

    def __init__(self, target: int) -> None:
        super().__init__(daemon=True)
        self.target = target
        self._source, self.inlet = _terminal(target) or os.pipe()
        self._ended, self._end = os.pipe()
        self._kept = bytearray()
        self.resize()

    def run(self) -> None:
        try:
            if self._copy():
                self._hand_over()
        except OSError as error:  # closing the source tells the command
            if error.errno not in (errno.EPIPE, errno.EIO, errno.EINVAL):  # the other end has gone
                with contextlib.suppress(OSError):
                    os.write(2, f"scar: output was lost: {error.strerror}\n".encode())
        finally:
            os.close(self._source)

    def finish(self) -> bytes:
        """Call this after the command ends. Pass on the remaining output, and return the copy."""
        os.close(self._end)
        self.join()
        os.close(self._ended)
        return bytes(self._kept)

    def resize(self) -> None:
        if sys.platform != "win32" and os.isatty(self._source):
            import termios

            with contextlib.suppress(termios.error):
                termios.tcsetwinsize(self._source, termios.tcgetwinsize(self.target))

    def _copy(self) -> bool:
        """Copy until the command ends. Return whether a background process holds the stream."""
        remaining = _BUFFERED
        while remaining > 0:
            ready = _readable([self._ended, self._source])
            if self._source not in ready:
                break
            if not (data := os.read(self._source, _CHUNK)):
                return False
            keep_ends(self._kept, data)
            self._write(data)
            if self._ended in ready:
                remaining -= len(data)
        return True

    def _write(self, data: bytes) -> None:
        while data:
            try:
                data = data[os.write(self.target, data) :]
            except BlockingIOError:
                select.select([], [self.target], [])

    def _hand_over(self) -> None:
        """Leave a process to copy a background child's output, so that Scar can exit."""
        copy = [sys.executable, "-I", "-S", "-c", _COPY]
        subprocess.Popen(copy, stdin=self._source, stdout=self.target, stderr=subprocess.DEVNULL)


if sys.platform == "win32":
    import _winapi
    import msvcrt

    def _readable(pipes: list[int]) -> list[int]:
        """Wait for pipes that have data or have ended. Windows's `select` takes only sockets."""
        pause = 0.0001
        while not (ready := list(filter(_has_input, pipes))):
            time.sleep(pause)
            pause = min(pause * 2, 0.02)
        return ready

    def _has_input(pipe: int) -> bool:
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0])
        except BrokenPipeError:
            return True

else:

    def _readable(pipes: list[int]) -> list[int]:
        return select.select(pipes, [], [])[0]


def _terminal(target: int) -> tuple[int, int] | None:
    """Open a raw pseudo-terminal, so that the command keeps its colours and line buffering."""
    if sys.platform == "win32" or not os.isatty(target):
        return None
    import termios

    try:
        source, inlet = os.openpty()
        modes = termios.tcgetattr(inlet)
        modes[1] &= ~termios.OPOST
        termios.tcsetattr(inlet, termios.TCSANOW, modes)
    except (OSError, termios.error):
        return None
    return source, inlet
