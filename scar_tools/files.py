"""Writing a file so that a crash leaves the old content or the new, never a part."""

import contextlib
import errno
import os

from scar_tools.errors import ScarError

TEMPORARY = ".scar-tmp"


def write_atomically(
    path: str, data: bytes, *, new: bool = False, scratch: str = "", durable: bool = True
) -> None:
    """Put `data` at `path`, making its folder and keeping its permissions.

    With `new`, an existing file raises FileExistsError. The half-written file lives in `scratch`
    if one is given, so that a kill leaves nothing where git would see it.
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
        (_create if new else _replace)(temporary, path)
    except OSError as error:
        if new and isinstance(error, FileExistsError) and os.path.lexists(path):
            raise
        if scratch and error.errno in (errno.EXDEV, errno.EACCES, errno.EROFS, errno.ENOENT):
            return write_atomically(path, data, new=new, durable=durable)
        raise ScarError(f"could not write {path}: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
    return None


def below(path: str, folder: str) -> str | None:
    """The POSIX path relative to `folder`: empty for the folder itself, None if outside it."""
    inside = os.path.normcase(path + os.sep).startswith(os.path.normcase(os.path.join(folder, "")))
    return path[len(folder) :].replace(os.sep, "/").strip("/") if inside else None


def move(source: str, target: str) -> None:
    """Rename a file, making its new folder. Across file systems, copy it and then delete it."""
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise ScarError(f"could not move {source} to {target}: {error.strerror}") from None
        with open(source, "rb") as file:
            write_atomically(target, file.read(), new=True)
        os.unlink(source)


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
