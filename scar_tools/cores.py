"""Calling one function on many items, in a process for each core.

Results come in the items' order, and must be all that the function gives: what it changes in
memory may stay in another process. The processes end with this one, even if it is killed.
"""

import contextlib
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from scar_tools.errors import ScarError

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES = 16
_BATCHES_EACH = 64
_TRIAL_SECONDS = 0.01
_SECONDS_FOR_A_PROCESS = 0.025  # less work is done in the time that one takes to start and end
_FEW = 50  # items, which a hook may have


def spread(compute: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, on more cores if the first items show that it pays. It needs `fork`, so Linux."""
    items = list(items)
    yield from map(compute, items[:1])  # which also loads what the others share
    done, spent = 1, 0.0
    while done < len(items) and (spent < _TRIAL_SECONDS or len(items) - done <= _FEW):
        start = time.process_time()
        result = compute(items[done])
        done, spent = done + 1, spent + time.process_time() - start
        yield result
    if rest := items[done:]:
        count = int(spent / max(done - 1, 1) * len(rest) / _SECONDS_FOR_A_PROCESS)
        yield from in_processes(compute, rest, count if _may_fork() else 1)


def in_processes(compute: Callable[[T], R], items: Sequence[T], most: int) -> Iterator[R]:
    """`map`, in at most so many processes. Without `fork`, `compute` and the items are pickled."""
    count = max(1, min(most, _cores(), _MOST_PROCESSES))
    batches = batched(items, len(items) // (_BATCHES_EACH * count) + 1)
    with _Workers(compute, batches, count - 1) as workers:
        yield from workers.results()


@contextlib.contextmanager
def meanwhile(compute: Callable[[], R], items: int) -> Iterator[Callable[[], R]]:
    """Start work on so many items in another process, if that pays. Yields what waits for it."""
    pays = items > _FEW and _cores() > 1 and _may_fork()
    with _Workers(lambda _: compute(), [[None]], int(pays)) as workers:
        yield lambda: next(workers.results())


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _may_fork() -> bool:
    import threading

    return sys.platform == "linux" and threading.active_count() == 1


class _Workers(contextlib.ExitStack, Generic[T, R]):
    """Other processes, as many as could be started, that share the batches with this one.

    The standard pools would leave theirs running, with this process's locks, after a kill.
    """

    def __init__(self, compute: Callable[[T], R], batches: list[Sequence[T]], count: int) -> None:
        super().__init__()
        self._compute, self._batches = compute, batches
        self._waiting = deque(range(len(batches)))
        self._ended: dict[int, list[R] | None] = {}
        self._pipes: list[Any] = []
        with contextlib.suppress(OSError):
            for _ in range(count):
                self._start()
            for pipe in self._pipes * 2:
                self._hand_out(pipe)

    def _start(self) -> None:
        import multiprocessing

        if multiprocessing.current_process().daemon:  # a worker starts none of its own
            return
        how: Any = multiprocessing.get_context("fork" if _may_fork() else "spawn")
        ours, theirs = map(self.enter_context, how.Pipe())
        given = self._compute, self._batches, theirs, [*self._pipes, ours]
        process = how.Process(target=_work, args=given, daemon=True)
        process.start()
        self.callback(process.join)
        self.callback(process.kill)
        theirs.close()
        self._pipes.append(ours)

    def _hand_out(self, pipe: Any) -> None:
        if self._waiting:
            pipe.send(self._waiting.popleft())

    def results(self) -> Iterator[R]:
        for number, batch in enumerate(self._batches):
            while self._pipes and number not in self._ended:
                self._advance()
            # A batch that failed is run again here, to raise its error.
            yield from self._ended.pop(number, None) or map(self._compute, batch)

    def _advance(self) -> None:
        """Take in what the others have ended or, if that is nothing, do a batch here."""
        from multiprocessing.connection import wait

        try:
            ready: list[Any] = wait(self._pipes, 0 if self._waiting else None)
            for pipe in ready:
                self._ended.update(pipe.recv())
                self._hand_out(pipe)
        except (EOFError, OSError):
            raise ScarError("one of Scar's processes was killed", "is memory short?") from None
        if not ready:
            self._ended[(number := self._waiting.popleft())] = None
            with contextlib.suppress(Exception):
                self._ended[number] = [*map(self._compute, self._batches[number])]


def _work(compute: Callable[[T], R], batches: list[Sequence[T]], pipe: Any, others: Any) -> None:
    for other in others:  # or this process would keep its own pipe open
        other.close()
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            number = pipe.recv()
            try:
                pipe.send({number: [*map(compute, batches[number])]})
            except Exception:
                pipe.send({number: None})
