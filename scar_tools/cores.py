"""Calling one function on many items, in a process for each core.

Results come in the items' order, and must be all that the function gives: what it changes in
memory stays in the other process. The processes end with this one, even if it is killed.
"""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from scar_tools.errors import ScarError

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES = 16
_BATCHES_EACH = 24
_TRIAL_SECONDS = 0.01
_SECONDS_FOR_A_PROCESS = 0.04  # less work is done in the time that one takes to start and end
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
    count = min(most, _cores(), _MOST_PROCESSES)
    batches = batched(items, len(items) // (_BATCHES_EACH * max(count, 1)) + 1)
    with _workers(compute, batches, count if count > 1 else 0) as pipes:
        results = _gathered(pipes, len(batches)) if pipes else [None] * len(batches)
        for batch, result in zip(batches, results, strict=True):
            # A batch that failed is run again here, to raise its error.
            yield from map(compute, batch) if result is None else result


@contextlib.contextmanager
def meanwhile(compute: Callable[[], R], items: int) -> Iterator[Callable[[], R]]:
    """Start work on so many items in another process, if that pays. Yields what waits for it."""
    pays = items > _FEW and _cores() > 1 and _may_fork()
    with _workers(lambda _: compute(), [[None]], int(pays)) as pipes:
        results = _gathered(pipes, 1) if pipes else iter([None])
        yield lambda: (next(results) or [compute()])[0]


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _may_fork() -> bool:
    import threading

    return sys.platform == "linux" and threading.active_count() == 1


@contextlib.contextmanager
def _workers(
    compute: Callable[[T], R], batches: list[Sequence[T]], count: int
) -> Iterator[list[Any]]:
    """A pipe to each process that could be started. A worker starts none of its own.

    The standard pools would leave theirs running, with this process's locks, after a kill.
    """
    pipes: list[Any] = []
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            for _ in range(count):
                import multiprocessing

                if multiprocessing.current_process().daemon:
                    break
                how: Any = multiprocessing.get_context("fork" if _may_fork() else "spawn")
                ours, theirs = map(stack.enter_context, how.Pipe())
                given = compute, batches, theirs, [*pipes, ours]
                process = how.Process(target=_work, args=given, daemon=True)
                process.start()
                stack.callback(process.join)
                stack.callback(process.kill)
                theirs.close()
                pipes.append(ours)
        yield pipes


def _gathered(pipes: list[Any], count: int) -> Iterator[Any]:
    """Start the work, and give each batch's results in turn. A worker that ends one gets more."""
    from multiprocessing.connection import wait

    def results() -> Iterator[Any]:
        try:
            for wanted in range(count):
                while wanted not in ended:
                    ready: list[Any] = wait(pipes)
                    for pipe in ready:
                        ended.update(pipe.recv())
                        pipe.send(next(numbers, None))
                yield ended.pop(wanted)
        except (EOFError, OSError):
            raise ScarError("one of Scar's processes was killed", "is memory short?") from None

    numbers, ended = iter(range(count)), dict[int, Any]()
    with contextlib.suppress(OSError):  # which `results` reports
        for pipe, number in zip(pipes * 2, numbers, strict=False):
            pipe.send(number)
    return results()


def _work(compute: Callable[[T], R], batches: list[Sequence[T]], pipe: Any, others: Any) -> None:
    for other in others:  # or this process would keep its own pipe open
        other.close()
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            if (number := pipe.recv()) is not None:
                try:
                    pipe.send({number: [*map(compute, batches[number])]})
                except Exception:
                    pipe.send({number: None})
