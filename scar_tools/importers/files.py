"""Listing and decoding the files of someone else's folder. Nothing here writes."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.text.decode import Undecodable, decode, decode_lossy, encodable, unix_lines

LARGEST = 50 * 1024 * 1024
_HEAD = 64 * 1024
_NOT_ENTERED = {".git", ".hg", ".svn", ".scar", "node_modules", "site-packages", "__pycache__"}
_MARKS_OF_OUTPUT = ("pyvenv.cfg", "CACHEDIR.TAG", ".scar-site")
_OTHER_ENCODINGS = ["utf_16_le", "utf_16_be", "cp1252"]
# Damaged UTF-8 and other scripts' code pages, which charset-normalizer takes for Windows-1252.
_NOT_WINDOWS_1252 = rb"[\x80-\xff]{3}|[\xc2-\xdf][\x80-\xbf]|\xff|[\x01-\x08]"


class File(NamedTuple):
    path: str  # POSIX, and relative to what the user named
    location: str
    problem: str = ""

    @property
    def suffix(self) -> str:
        match = re.search(r"\.[a-z]\w{0,9}$", self.path.lower())
        return match[0] if match else ""


def walk(top: str, exclude: Collection[str] = (), depth: int = 1_000) -> Iterator[File]:
    """Yield the files breadth first, even those that git ignores, as `.learnings/` often is."""
    folders = deque([("", os.path.realpath(top))])
    excluded = {os.path.realpath(folder) for folder in exclude}
    while folders:
        prefix, folder = folders.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError as error:
            yield File(prefix or ".", folder, f"cannot be read: {error.strerror}")
            continue
        for entry in [] if prefix and _is_derived(entries) else entries:
            path = prefix + encodable(entry.name)
            if entry.is_file(follow_symlinks=False):
                yield File(path, entry.path)
            elif entry.is_symlink():
                if path.lower().endswith((".md", ".jsonl")):
                    yield File(path, entry.path, "a link; import the file that it points to")
            elif entry.name in _NOT_ENTERED or entry.path in excluded:
                continue
            elif entry.is_dir() and path.count("/") < depth:
                folders.append((f"{path}/", entry.path))


def size_problem(location: str) -> str:
    try:
        return "is over 50 MiB; split it" if os.path.getsize(location) > LARGEST else ""
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def text_of(location: str) -> str:
    """The whole text. A ScarError gives the reason, and never the location."""
    if problem := size_problem(location):
        raise ScarError(problem)
    try:
        with open(location, "rb") as file:
            return _decode(file.read())
    except OSError as error:
        raise ScarError(f"cannot be read: {error.strerror}") from None


def head_of(location: str) -> str:
    """Return the start of a file, to detect its format. Errors are left to `text_of`."""
    try:
        with open(location, "rb") as file:
            data = file.read(_HEAD)
    except OSError:
        return ""
    try:
        return _decode(data)
    except Undecodable:
        return unix_lines(decode_lossy(data))


def _decode(data: bytes) -> str:
    """Return the text without the no-break spaces and colour codes that pasting brings."""
    return re.sub(r"\x1b\[[\d;]*m", "", _characters(data)).replace("\xa0", " ")


def _characters(data: bytes) -> str:
    try:
        return decode(data)
    except Undecodable:
        if b"\0" not in data and re.search(_NOT_WINDOWS_1252, data):
            raise
        from charset_normalizer import from_bytes

        # Its default threshold refuses one real file in ten, for the punctuation in code.
        match = from_bytes(data, cp_isolation=_OTHER_ENCODINGS, threshold=0.6).best()
        text = str(match or "")
        if "\0" in text or not re.search(r"\s", text):  # a binary file can pass for UTF-16
            raise
        return unix_lines(text)


def _is_derived(entries: list[os.DirEntry[str]]) -> bool:
    """Whether a folder is a virtual environment, build cache, built site or linked worktree."""
    return any(
        entry.name in _MARKS_OF_OUTPUT
        or (entry.name == ".git" and entry.is_file() and "/worktrees/" in head_of(entry.path))
        for entry in entries
    )
