"""Making a change of several files whole or not at all, even if the process is killed.

Each write is first noted in a journal, with what the file held. A change that fails is undone at
once, and one that was killed is undone by the next Scar.
"""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from scar_tools.brain.private_state import make_state_folder, worktree_folder
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE
from scar_tools.errors import Refusal, ScarError
from scar_tools.files import below, when_closed, write_atomically

_LOCK_SECONDS = 30
_INTERRUPTED = "an earlier change to the brain was interrupted, and has been undone"


class Changed(Refusal):
    def __init__(self, path: str) -> None:
        problem = f"{path} has changed since Scar read it, and was left alone"
        super().__init__(problem, "look at it, and run this again")


class _Step(NamedTuple):
    path: str
    before: bytes | None  # None: there is no such file
    after: bytes | None


_open: dict[str, list[_Step]] = {}  # the steps of this process's changes, by the brain's root


@contextlib.contextmanager
def change(project: Project, after_undo: Callable[[], None]) -> Iterator[None]:
    """Hold the write lock, and undo the noted writes unless the block ends. Changes may nest."""
    is_outermost = project.root not in _open
    with _lock(project, _LOCK_SECONDS) if is_outermost else contextlib.nullcontext():
        if is_outermost and _undo_killed(project):
            raise Refusal(_INTERRUPTED, "run this again")
        steps = _open.setdefault(project.root, [])
        earlier = len(steps)
        try:
            yield
        except BaseException:
            if _undo(project, steps[earlier:]):
                after_undo()
            del steps[earlier:]
            _keep(project, steps)
            raise
        finally:
            if is_outermost:
                del _open[project.root]
        if is_outermost:
            _keep(project, [])


def note(project: Project, path: str, before: bytes | None, after: bytes | None) -> None:
    """Call this just before a write. It refuses unless the file still holds `before`."""
    if _content(project.location(path)) != before:
        raise Changed(path)
    if (steps := _open.get(project.root)) is not None:
        steps.append(_Step(path, before, after))
        make_state_folder(os.path.dirname(_file(project)))
        with open(_file(project), "ab") as file:
            file.write(_line(steps[-1]))


def recover(project: Project) -> None:
    """Undo a change that was killed. One that is still being made is left to finish."""
    if project.root not in _open and os.path.exists(_file(project)):
        with contextlib.suppress(OSError, ScarError), _lock(project, 0):  # a writer tries again
            if _undo_killed(project):
                from scar_tools import progress

                progress.note(_INTERRUPTED)


def _undo_killed(project: Project) -> bool:
    if (data := _content(_file(project))) is None:
        return False
    steps = []
    with contextlib.suppress(ValueError, TypeError, AttributeError):  # the last line may be cut
        for path, *states in map(json.loads, data.splitlines()):
            steps.append(_Step(path, *(s if s is None else s.encode("latin-1") for s in states)))
    undone = all(_is_stored(project, step.path) for step in steps) and _undo(project, steps)
    _keep(project, [])
    return undone


def _undo(project: Project, steps: list[_Step]) -> bool:
    """Put the files back, unless somebody has changed one since. Returns whether any was."""
    present = {step.path: _content(project.location(step.path)) for step in steps}
    known = {(step.path, state) for step in steps for state in (step.before, step.after)}
    if not known.issuperset(present.items()):
        return False
    first = {step.path: step.before for step in reversed(steps)}
    wrong = [path for path in first if first[path] != present[path]]
    for path in sorted(wrong, key=lambda path: first[path] is None):  # deletions come last
        location, data = project.location(path), first[path]
        if data is None:
            when_closed(partial(os.unlink, location))
        else:
            write_atomically(location, data, scratch=os.path.dirname(_file(project)))
    return bool(wrong)


def _is_stored(project: Project, path: str) -> bool:
    """Outside git the journal is in the brain's folder, so it may have come with a copy of it."""
    location = os.path.realpath(project.location(path))
    folders = project.local, project.location(project.settings.paths.brain)
    return path == FILE or any(below(location, os.path.realpath(each)) for each in folders)


def _keep(project: Project, steps: list[_Step]) -> None:
    if steps:
        write_atomically(_file(project), b"".join(map(_line, steps)), durable=False)
    elif os.path.exists(_file(project)):
        when_closed(partial(os.unlink, _file(project)))


def _line(step: _Step) -> bytes:
    states = (state if state is None else state.decode("latin-1") for state in step[1:])
    return json.dumps([step.path, *states]).encode() + b"\n"


def _file(project: Project) -> str:
    return os.path.join(worktree_folder(project.root, "tmp"), "journal")


def _content(location: str) -> bytes | None:
    try:
        with open(location, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


@contextlib.contextmanager
def _lock(project: Project, seconds: float) -> Iterator[None]:
    """Hold the brain's write lock, which its worktrees and clones on this machine share."""
    from scar_tools.locks import locked

    with contextlib.suppress(ScarError):
        make_state_folder(project.local)
    if not os.access(project.local, os.W_OK):
        yield
        return
    try:
        with locked(os.path.join(project.local, "write.lock"), seconds):
            yield
    except TimeoutError:
        raise ScarError("another Scar is still writing to this brain", "try again") from None
