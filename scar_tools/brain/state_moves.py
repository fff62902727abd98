"""Moving what is in `.scar/local/` to its home in the git directory, and leaving a link there.

A folder is there if an older Scar made it, or a script did after `git clean`. No step deletes a
file before its content is at home, and each can be repeated, so the next command finishes a move
that was killed.
"""

import atexit
import contextlib
import os
import re
from collections.abc import Iterator

from scar_tools.brain.private_state import hide_from_git, link_to_some_home, remember_denylist
from scar_tools.errors import ScarError
from scar_tools.files import TEMPORARY, below, move, write_atomically
from scar_tools.text.decode import Undecodable, decode

_COPIED = ".copied"  # marks a folder that stays in the working tree, and whose home has a copy
_LOCK_SECONDS = 60
_ATTEMPTS = 5  # a script may go on writing to the folder while it is emptied


def link_to_home(path: str, home: str, *, is_main: bool) -> bool:
    """Make `path` a link to `home`. Returns False if the files are to be used at `path`.

    Only the main checkout may keep them, since all worktrees must use the same ones.
    """
    state = os.path.dirname(path)
    if os.path.islink(state) or os.path.isfile(path) or os.path.isfile(state):
        return False
    if os.path.islink(path) and not link_to_some_home(path):  # the user's own, or a cloned one
        return False
    try:
        os.makedirs(os.path.dirname(home), exist_ok=True)
        hide_from_git(state)
        if not os.path.lexists(path) and _link(path, home):
            return True
        with _locked(home):
            return _move_and_link(path, home, is_main)
    except (OSError, ScarError) as error:  # the checkout or the git directory is read-only
        if os.path.islink(path) or not os.path.isdir(path):
            return os.path.isdir(home) or not os.access(os.path.dirname(state), os.W_OK)
        if _is_copied(path, home) or not any(_files(home)):
            return False
        reason = error.strerror if isinstance(error, OSError) else error.problem
        fix = "make both writable, and run this again"
        raise ScarError(f"could not move the files of {path} to {home}: {reason}", fix) from None


@contextlib.contextmanager
def _locked(home: str) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(f"{home}.lock", timeout=_LOCK_SECONDS):
        yield


def _move_and_link(path: str, home: str, is_main: bool) -> bool:
    if (former := link_to_some_home(path)) and former != home:
        _copy_former_home(former, home)
        os.unlink(path)
    can_link = os.path.islink(path) or (not os.path.ismount(path) and _can_link(path, home))
    for _ in range(_ATTEMPTS if can_link or not is_main else 0):
        if not os.path.islink(path) and os.path.isdir(path):
            _empty_into_home(path, home)
        if _link(path, home):
            return True
    if is_main:
        _keep_copy(path, home)
    return False


def _can_link(path: str, home: str) -> bool:
    trial = os.path.join(os.path.dirname(path), f"link{TEMPORARY}")
    try:
        return _link(trial, home)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(trial)


def _link(path: str, home: str) -> bool:
    """Whether `path` is now a link to `home`. It is relative, so the checkout can be moved."""
    os.makedirs(home, exist_ok=True)
    with contextlib.suppress(OSError, ValueError):  # ValueError: another drive
        os.symlink(os.path.relpath(home, os.path.dirname(path)), path, target_is_directory=True)
    return link_to_some_home(path) == home


def _empty_into_home(path: str, home: str) -> None:
    import shutil

    state = os.path.dirname(path)
    if _is_copied(path, home):
        _update_copy(path, home)
    for mark in (home + _COPIED, os.path.join(path, _COPIED)):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(mark)
    if os.path.exists(os.path.join(path, "denylist.txt")):
        remember_denylist(os.path.dirname(state), True)
    with contextlib.suppress(OSError):  # keep a folder that the user made private so
        os.chmod(home, os.stat(home).st_mode & (os.stat(path).st_mode | 0o7700))
    shutil.rmtree(os.path.join(state, "cache"), ignore_errors=True)
    _merge(path, home, os.path.join(home, "replaced"))


def _copy_former_home(former: str, home: str) -> None:
    """The brain was moved or copied within its repository, and another branch may still use it."""
    import shutil

    homes = re.sub(r"(?<=[\\/]scar)([\\/]brains[\\/][^\\/]+)?[\\/]local$", "", home)
    if os.path.isdir(former) and below(former, homes):
        shutil.rmtree(copy := home + TEMPORARY, ignore_errors=True)
        shutil.copytree(former, copy, symlinks=True)
        _merge(copy, home, os.path.join(home, "replaced"))


def _merge(source: str, target: str, replaced: str) -> None:
    """Move a folder's files into another. A file that one displaces is kept under `replaced`."""
    os.makedirs(target, exist_ok=True)
    for name in sorted(os.listdir(source)):
        new, old, aside = (os.path.join(folder, name) for folder in (source, target, replaced))
        if os.path.isdir(new) and not os.path.islink(new):
            if os.path.lexists(old) and not os.path.isdir(old):
                _set_aside(old, aside)
            _merge(new, old, aside)
        else:
            _merge_file(new, old, aside)
    with contextlib.suppress(OSError):  # a file has just arrived, and the caller tries again
        os.rmdir(source)


def _merge_file(new: str, old: str, aside: str) -> None:
    if os.path.isfile(new) and os.path.isfile(old):
        import filecmp

        if filecmp.cmp(new, old, shallow=False):
            return os.unlink(new)
        if new.endswith((f"{os.sep}denylist.txt", ".jsonl")):
            join = _both_logs if new.endswith(".jsonl") else _both_denylists
            write_atomically(os.path.realpath(old), join(_read(old), _read(new)))
            return os.unlink(new)
    if os.path.lexists(old):
        _set_aside(old, aside)
    if os.path.islink(new):  # a relative link would lead elsewhere from its new folder
        os.symlink(os.path.abspath(os.path.join(os.path.dirname(new), os.readlink(new))), old)
        return os.unlink(new)
    return move(new, old)


def _set_aside(path: str, aside: str) -> None:
    move(path, f"{aside}.{os.urandom(3).hex()}")


def _both_logs(old: bytes, new: bytes) -> bytes:
    return old if old.endswith(new) else b"%s\n%s" % (old, new)


def _both_denylists(old: bytes, new: bytes) -> bytes:
    """Every line of both lists, each under the scope that it had."""
    try:
        texts = [decode(data) for data in (old, new)]
    except Undecodable:  # the gate reports the line
        return _both_logs(old, new)
    sections: dict[str, dict[str, None]] = {"": {}}
    for text in texts:
        heading = ""
        for line in text.split("\n"):
            if re.fullmatch(r"\s*\[[^\[\]]*\]\s*(\s#.*)?", line):
                heading = line.strip()
            sections.setdefault(heading, {})[line] = None
    return "".join(f"{line}\n" for lines in sections.values() for line in lines if line).encode()


def _keep_copy(path: str, home: str) -> None:
    """Without links the files stay at `path`. A copy at home restores them after `git clean`."""
    if not _is_copied(path, home):
        if os.path.isdir(path):
            _empty_into_home(path, home)
        for name in _files(home):
            _copy(os.path.join(home, name), os.path.join(path, name))
        token = os.urandom(8).hex().encode()
        write_atomically(home + _COPIED, token)
        write_atomically(os.path.join(path, _COPIED), token)
    _update_copy(path, home)
    atexit.unregister(_update_copy_at_exit)
    atexit.register(_update_copy_at_exit, path, home)


def _is_copied(path: str, home: str) -> bool:
    """Whether `home` is only a copy of this very folder, so that deletions may reach it."""
    try:
        return _read(home + _COPIED) == _read(os.path.join(path, _COPIED))
    except OSError:
        return False


def _update_copy_at_exit(path: str, home: str) -> None:
    if _is_copied(path, home):
        with contextlib.suppress(OSError, ScarError), _locked(home):
            _update_copy(path, home)


def _update_copy(path: str, home: str) -> None:
    names = set(_files(path)) - {_COPIED}
    for name in names:
        with contextlib.suppress(FileNotFoundError):  # another process has just moved it
            _copy(os.path.join(path, name), os.path.join(home, name))
    if _is_copied(path, home):  # or `git clean` is under way
        for name in set(_files(home)) - names:
            os.unlink(os.path.join(home, name))


def _copy(source: str, target: str) -> None:
    """Copy a file with its time, unless the target has that time and size already."""
    new = os.stat(source)
    with contextlib.suppress(FileNotFoundError):
        old = os.stat(target)
        if (old.st_size, old.st_mtime_ns) == (new.st_size, new.st_mtime_ns):
            return
    write_atomically(target, _read(source))
    os.utime(target, ns=(new.st_atime_ns, new.st_mtime_ns))


def _files(top: str) -> Iterator[str]:
    for folder, _, names in os.walk(top):
        yield from (os.path.relpath(os.path.join(folder, name), top) for name in names)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
