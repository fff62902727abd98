"""The work that reminders are about: a task, changed files, a command or an error."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from scar_tools.recall.routine import is_chore, is_comment
from scar_tools.text.file_roles import PROSE, is_generated, is_manual

PASSAGE_LINES = 15
MOST_PASSAGES = 32  # of a larger change, every file gives its first ones
_MOST_LINES = 2 * PASSAGE_LINES * MOST_PASSAGES  # that are read from each side of a file
_LONGEST_LINE = 300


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
    if is_generated(name) or is_manual(name) or is_chore(file.added.values(), file.removed):
        return []
    added = list(_code(name, file.added.items()))
    removed = list(_code(name, ((0, line) for line in file.removed)))
    lines = added + removed
    starts = range(0, len(lines), PASSAGE_LINES)
    return [Passage(file.path, lines[at : at + PASSAGE_LINES]) for at in starts]


def _code(path: str, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    prose = path.endswith(PROSE)
    for number, line in islice(lines, _MOST_LINES):
        text = line[:_LONGEST_LINE].strip()
        if text and (prose or not is_comment(text)):
            yield number, text


def is_routine(files: Sequence[ChangedFile]) -> bool:
    """Whether it is a bump, a release or a reformat, with no more than notes beside it."""
    if any(_file_passages(file) for file in files if not _is_note(file.path)):
        return False
    return any(is_generated(f.path) or is_chore(f.added.values(), f.removed) for f in files)


def _is_note(path: str) -> bool:
    """Whether it is a document at the top of the repository, or a tool's data."""
    folder, is_nested, _ = path.partition("/")
    if is_nested:
        return folder.startswith(".") and path.endswith((".json", ".jsonl"))
    return path.endswith((".md", ".mailmap"))
