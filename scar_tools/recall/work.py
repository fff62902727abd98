"""The work that reminders are about: a task, changed files, a command or an error."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from scar_tools.text.file_roles import PROSE, is_generated, is_manual

PASSAGE_LINES = 15
MOST_PASSAGES = 32  # of a larger change, every file gives its first ones
_MOST_LINES = 2 * PASSAGE_LINES * MOST_PASSAGES  # that are read from each side of a file
_LONGEST_LINE = 300

# A comment's `*` or `#` has a space after it, unlike `*ptr`, `**kwargs`, `#include` or `#menu`.
_COMMENTS = ("//", "/*", "*/", "* ", "# ", "##", "#\t", "<!--", "-- ", '"""')
_VERSION = r"[~^v]?\d+(?:[.-]\d+)+[\w.:+-]*|\b[0-9a-f]{7,}\b"  # or a date, or a hash
_TOKEN = r"""\w+|[^\s\w"'`,;(){}\\]"""  # less the punctuation that a formatter changes


class ChangedFile(NamedTuple):
    path: str  # POSIX, relative to the code's root
    added: dict[int, str]  # by line number
    removed: Sequence[str] = ()

    @classmethod
    def between(cls, path: str, old: str, new: str) -> "ChangedFile":
        from scar_tools.git.diffs import new_lines

        return cls(path, new_lines(old, new), list(new_lines(new, old).values()))


class Work(NamedTuple):
    task: str = ""  # a prompt, a commit's message or, with `failed`, an error
    files: Sequence[ChangedFile] = ()
    command: str = ""  # that is about to run
    is_step: bool = False  # one edit or command of an agent's
    failed: bool = False
    stock_error: bool = False  # from a compiler or a linter


class Passage(NamedTuple):
    """A few changed lines of one file, or a command."""

    path: str
    lines: list[tuple[int, str]]  # a line that is not in the new file has the number 0


def without_lines(work: Work, folder: str) -> Work:
    """The work with no lines for the files below `folder`."""
    inside = f"{folder}/"
    files = [ChangedFile(f.path, {}) if f.path.startswith(inside) else f for f in work.files]
    return work._replace(files=files)


def passages(work: Work) -> list[Passage]:
    """The code to match. Documents, comments, generated files, bumps and reformats have none."""
    each = islice(filter(None, map(_file_passages, work.files)), MOST_PASSAGES)
    found = list(islice(filter(None, chain(*zip_longest(*each))), MOST_PASSAGES))
    if work.command:
        lines = [(0, line[:_LONGEST_LINE]) for line in work.command.split("\n")[:PASSAGE_LINES]]
        found.append(Passage("", lines))
    return found


def _file_passages(file: ChangedFile) -> list[Passage]:
    name = file.path.lower()
    if is_generated(name) or is_manual(name):
        return []
    added = list(_code(name, file.added.items()))
    removed = list(_code(name, ((0, line) for line in file.removed)))
    if is_chore(*([line for _, line in side] for side in (added, removed))):
        return []
    lines = added + removed
    starts = range(0, len(lines), PASSAGE_LINES)
    return [Passage(file.path, lines[at : at + PASSAGE_LINES]) for at in starts]


def _code(path: str, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    prose = path.endswith(PROSE)
    for number, line in islice(lines, _MOST_LINES):
        text = line[:_LONGEST_LINE].strip()
        if text and (prose or not is_comment(text)):
            yield number, text


def is_comment(stripped_line: str) -> bool:
    return f"{stripped_line} ".startswith(_COMMENTS)


def is_chore(*sides: Iterable[str]) -> bool:
    """Whether the two sides differ only in layout, order, versions, dates and hashes."""
    new, old = ("\n".join(side) for side in sides)
    if not (old and 0.5 < len(new) / len(old) < 2):
        return False
    tokens = [sorted(re.findall(_TOKEN, re.sub(_VERSION, "", text))) for text in (new, old)]
    return tokens[0] == tokens[1]
