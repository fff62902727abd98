"""Listing and decoding the files of someone else's folder. Nothing here writes."""

import logging
import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from scar_tools.capture.importers.syntaxes import as_markdown
from scar_tools.errors import ScarError
from scar_tools.text.decode import encodable, unix_lines

JSON_LINES = (".jsonl", ".ndjson")
LARGEST = 50 * 1024 * 1024
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # pasted from a terminal
# Western text is often taken for these, in which nobody saves Markdown.
_UNLIKELY = ("cp775", "cp850", "cp852", "cp1006", "hp_roman8", "mac_latin2", "mac_roman")
_NOT_ENTERED = {".git", ".hg", ".svn", ".scar", "node_modules", "site-packages", "__pycache__"}
_MARKS_OF_OUTPUT = ("pyvenv.cfg", "CACHEDIR.TAG", ".scar-site")


@dataclass(frozen=True, order=True)
class File:
    path: str  # POSIX, and relative to what the user named
    location: str
    problem: str = ""

    @property
    def suffix(self) -> str:
        match = re.search(r"\.[a-z]\w{0,9}$", self.path.lower())
        return match[0] if match else ""

    @cached_property
    def decoded(self) -> tuple[str, str]:
        return _decoded(self.location)

    @cached_property
    def content(self) -> str:
        """The text, as Markdown if it is in a kindred syntax."""
        text = self.decoded[0]
        if self.suffix in (*JSON_LINES, ".json"):
            return text
        return as_markdown(text, self.suffix)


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
    return _decoded(location)[0]


def _decoded(location: str) -> tuple[str, str]:
    """Return a file's text and encoding. A ScarError gives the reason, and never the location."""
    from bs4 import UnicodeDammit

    if problem := size_problem(location):
        raise ScarError(problem)
    logging.getLogger("bs4.dammit").disabled = True  # its one warning is reported below
    try:
        with open(location, "rb") as file:
            read = UnicodeDammit(file.read(), user_encodings=["utf-8"], exclude_encodings=_UNLIKELY)
    except OSError as error:
        raise ScarError(f"cannot be read: {error.strerror}") from None
    text, encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
    is_binary = "\0" in text and not encoding.startswith("utf")
    if is_binary or (text and read.contains_replacement_characters):
        raise ScarError("is binary, or in an encoding that cannot be told", "save it as UTF-8")
    text = _COLOUR_CODE.sub("", unix_lines(text.replace("\0", "")))
    return text.replace("\xa0", " "), encoding


def _is_derived(entries: list[os.DirEntry[str]]) -> bool:
    """Whether a folder is a virtual environment, build cache, built site or linked worktree."""
    return any(
        entry.name in _MARKS_OF_OUTPUT
        or (entry.name == ".git" and entry.is_file() and _is_worktree_link(entry.path))
        for entry in entries
    )


def _is_worktree_link(location: str) -> bool:
    try:
        return "/worktrees/" in text_of(location)
    except ScarError:
        return False
