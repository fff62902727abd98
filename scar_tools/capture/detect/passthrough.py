"""Running a command with its streams, signals and exit code passed through."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scar_tools.capture.detect.relay import Relay

_FORWARDED = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGWINCH")
_FROM_TERMINAL = ("SIGINT", "SIGQUIT", "SIGWINCH")  # it sends these to the command as well


class RelayedRun(NamedTuple):
    code: int  # minus the signal, if one ended it
    output: bytes  # stdout, then stderr
    interrupted: bool


def run_through(argv: Sequence[str]) -> RelayedRun:
    """Run a command, and keep a copy of its output. Raises OSError if it cannot be started."""
    if sys.platform == "win32":  # CreateProcess does not look for npm.cmd and the like
        argv = [shutil.which(argv[0]) or argv[0], *argv[1:]]
    # Streams that go to one place go through one pipe, which keeps their order.
    relays = [Relay(1)] if _same_place(1, 2) else [Relay(1), Relay(2)]
    signals = _Signals(relays)
    with signals.forwarded():
        try:
            for relay in relays:
                relay.start()
            child = subprocess.Popen(
                argv, stdout=relays[0].inlet, stderr=relays[-1].inlet, close_fds=False
            )
        finally:
            for relay in relays:
                os.close(relay.inlet)
        signals.send_to(child)
        code = child.wait()
    return RelayedRun(code, b"\n".join(relay.finish() for relay in relays), signals.interrupted)


def mirror_exit(code: int) -> int:
    """Return the command's exit code. If a signal ended it, end this process by that signal."""
    if code < 0 and sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the command's core is the one to keep
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-code, signal.SIG_DFL)
        signal.raise_signal(-code)
        return 128 - code
    return code


class _Signals:
    def __init__(self, relays: list[Relay]) -> None:
        self.interrupted = False
        self._relays = relays
        self._child: subprocess.Popen[bytes] | None = None
        self._early: list[int] = []

    @contextlib.contextmanager
    def forwarded(self) -> Iterator[None]:
        """Forward signals to the command. Ignored ones, as under nohup, stay ignored in it too."""
        numbers = [getattr(signal, name) for name in _FORWARDED if hasattr(signal, name)]
        heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
        before = {number: signal.signal(number, self._receive) for number in heeded}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def send_to(self, child: "subprocess.Popen[bytes]") -> None:
        self._child = child
        for number in self._early:
            child.send_signal(number)

    def _receive(self, number: int, _frame: object) -> None:
        name = signal.Signals(number).name
        self.interrupted |= name in ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP")
        if name == "SIGWINCH":
            for relay in self._relays:
                relay.resize()
        if self._child is None:
            self._early.append(number)
        elif not (name in _FROM_TERMINAL and _in_foreground()):
            self._child.send_signal(number)


def _in_foreground() -> bool:
    if sys.platform == "win32":
        return True
    try:
        with open(os.ctermid(), "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _same_place(one: int, other: int) -> bool:
    try:
        return bool(os.fstat(one).st_ino) and os.path.sameopenfile(one, other)
    except OSError:
        return False
