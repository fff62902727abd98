"""Reading the files that Git LFS keeps. git has only a pointer, and a push uploads the file too."""

import os
import re

from scar_tools.errors import ScarError
from scar_tools.git.repository import Git, git_folders
from scar_tools.limits import SCANNED_BYTES, TooLarge, read_within

OID_LINE = "oid sha256:"
MISSING = "Git LFS has this file and this clone does not, so it was not read"
_POINTER = re.compile(
    rb"version https?://\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)
_LONGEST_POINTER = 1024


class NotRead(ScarError):
    """A file is too large, or its pointer is all that this clone has."""


class NotFetched(NotRead):
    def __init__(self) -> None:
        super().__init__(MISSING, "run `git lfs fetch --all`, or give actions/checkout `lfs: true`")


def is_pointer(data: bytes) -> bool:
    return len(data) < _LONGEST_POINTER and bool(_POINTER.fullmatch(data))


def content(git: Git, data: bytes) -> bytes:
    """The file that `data` points to, or `data` itself if it is no pointer. Raises NotRead."""
    pointer = _POINTER.fullmatch(data) if len(data) < _LONGEST_POINTER else None
    if not pointer:
        return data
    oid, common = pointer[1].decode(), (git_folders(git.top) or ("", ""))[1]
    storage = os.path.join(common, git.config("lfs.storage") or "lfs")
    try:
        location = os.path.join(storage, "objects", oid[:2], oid[2:4], oid)
        return read_within(location, SCANNED_BYTES, "this Git LFS file")
    except OSError:
        raise NotFetched from None
    except TooLarge as error:
        raise NotRead(error.problem) from None


def blob_content(git: Git, oid: str) -> bytes:
    """The `content` of a blob. Raises NotRead."""
    if (data := git.blob(oid, SCANNED_BYTES)) is None:
        raise NotRead(TooLarge("this file", SCANNED_BYTES).problem, "keep it out of git")
    return content(git, data)
