"""Writing a file so that a crash leaves the old content or the new, never a part."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Callable, Iterator

from scar_tools.errors import ScarError

TEMPORARY = ".scar-tmp"
_IN_USE = (5, 32)  # Windows's ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


def write_atomically(
    path: str, data: bytes, *, new: bool = False, scratch: str = "", durable: bool = True
) -> None:
    """Put `data` at `path`, making its folder and keeping its permissions.

    With `new`, an existing file raises FileExistsError. The half-written file lives in `scratch`
    if one is given, so that a kill leaves nothing where git would see it. What is not `durable`
    waits neither for the disk nor for a reader.
    """
    folder = os.path.dirname(os.path.abspath(path))
    temporary = os.path.join(scratch or folder, f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        place = _create if new else _replace
        if durable:
            when_closed(lambda: place(temporary, path))
        else:
            place(temporary, path)
    except OSError as error:
        if new and isinstance(error, FileExistsError) and os.path.lexists(path):
            raise
        if scratch and error.errno in (errno.EXDEV, errno.EACCES, errno.EROFS, errno.ENOENT):
            return write_atomically(path, data, new=new, durable=durable)
        fix = "close any program that has it open" if _in_use(error) else ""
        raise ScarError(f"could not write {path}: {error.strerror or error}", fix) from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
    return None


def when_closed(change: Callable[[], object]) -> None:
    """Rename or delete, trying again for two seconds while the file is in use.

    Windows refuses both while any process has the file open, as a hook or a virus scanner may.
    """
    for pause in (*_PAUSES, None):
        try:
            change()
            return
        except OSError as error:
            if pause is None or not _in_use(error):
                raise
            time.sleep(pause)


def _in_use(error: OSError) -> bool:
    return getattr(error, "winerror", 0) in _IN_USE


def entries(folder: str) -> Iterator[os.DirEntry[str]]:
    """`os.scandir` through a descriptor if it takes one, since each `stat` is then a fifth quicker.

    Use each entry before the next is taken, and use its name, not its `path`.
    """
    with contextlib.ExitStack() as stack:
        opened: str | int = folder
        if os.scandir in os.supports_fd:
            stack.callback(os.close, opened := os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
        yield from stack.enter_context(os.scandir(opened))


def fold_case(path: str) -> str:
    """The form in which to compare paths. The disks of macOS, like Windows's, ignore case."""
    return path.lower() if sys.platform == "darwin" else os.path.normcase(path)


def below(path: str, folder: str) -> str | None:
    """The POSIX path relative to `folder`: empty for the folder itself, None if outside it."""
    inside = fold_case(path + os.sep).startswith(fold_case(os.path.join(folder, "")))
    return path[len(folder) :].replace(os.sep, "/").strip("/") if inside else None


def move(source: str, target: str) -> None:
    """Rename a file, making its new folder. Across file systems, copy it and then delete it."""
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        when_closed(lambda: os.rename(source, target))
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise ScarError(f"could not move {source} to {target}: {error.strerror}") from None
        with open(source, "rb") as file:
            write_atomically(target, file.read(), new=True)
        os.unlink(source)


def replace_folder(folder: str, new: str) -> None:
    """Put `new` in the place of `folder`, whose files are left at `new` or beside it.

    Linux and macOS exchange the two in one step. Elsewhere there is a moment without `folder`.
    """
    if not os.path.lexists(folder):
        move(new, folder)
    elif not _exchange(os.fsencode(folder), os.fsencode(new)):
        move(folder, f"{new}.old")
        try:
            move(new, folder)
        except BaseException:
            move(f"{new}.old", folder)
            raise


def _exchange(one: bytes, other: bytes) -> bool:
    """Whether the system could exchange two absolute paths. `os` has no call for this."""
    import ctypes

    library, swap = (None if os.name == "nt" else ctypes.CDLL(None)), 2  # the flag on both
    if rename := getattr(library, "renameat2", None):
        return not rename(0, one, 0, other, swap)
    rename = getattr(library, "renamex_np", None)
    return rename is not None and not rename(one, other, swap)


def _replace(temporary: str, path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.chmod(temporary, os.stat(path).st_mode & 0o7777)
    os.replace(temporary, path)


def _create(temporary: str, path: str) -> None:
    try:
        os.link(temporary, path)  # unlike a rename, it fails when another writer came first
    except OSError:  # or the file system has no hard links
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, "File exists", path) from None
        os.replace(temporary, path)
