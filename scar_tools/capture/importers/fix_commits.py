"""Finding the commit that fixed what an imported lesson tells of."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scar_tools.capture.harvest.fixes import says_fix
from scar_tools.capture.importers.plan import ImportItem
from scar_tools.errors import ScarError
from scar_tools.git import file_history, fix_commit
from scar_tools.git.fix_commit import FileStat
from scar_tools.git.log import Commit, named_commits, pull_requests
from scar_tools.git.repository import Git, find_top
from scar_tools.progress import progress
from scar_tools.text.file_roles import CODE, role
from scar_tools.text.vocabulary import keys

# A commit that is larger than any of these is sweeping, and shows no one mistake.
_MOST_CODE_FILES = 20
_MOST_CODE_LINES = 600
_MOST_FILES = 60
_MOST_LESSONS = 3
_MOST_NAMED = 4
_REFERENCE = re.compile(
    r"(?<![\w-])(?=[a-f]*\d)([0-9a-f]{7,40})(?![\w-])|(?:\b(?:PR|pull request):? ?#?|/pull/)(\d+)\b"
)
_FIXED_BY = re.compile(
    r"\b(fix(e[sd])?|resolv\w+|resolution|solved|solution)(?:[\W_]+\w+){0,3}[\W_]*$", re.IGNORECASE
)
_BLAMED = re.compile(
    r"\b(introduc|caus|regress|broke|since|after|before|upstream|revert|related|follow)[^.\n]*$",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(r"(feat|docs?|chore|style|refactor|release)\b", re.IGNORECASE)


class FixCommit(NamedTuple):
    top: str  # of its repository
    id: str


class _Candidate(NamedTuple):
    revision: str
    stated: bool  # the lesson calls it its fix


def find_fixes(
    items: Sequence[ImportItem], locations: Mapping[str, str]
) -> dict[ImportItem, FixCommit]:
    """Return the fix of each lesson that names it or arrived in it. `locations` are by source."""
    by_top = defaultdict(list)
    tops = {source: find_top(os.path.dirname(where)) for source, where in locations.items()}
    for item in items:
        if top := tops[item.source]:
            by_top[top].append(item)
    found = {}
    for top, own in by_top.items():
        paths = {s: os.path.relpath(locations[s], top) for s in {item.source for item in own}}
        try:
            history = _History(Git(top), own, {s: p.replace(os.sep, "/") for s, p in paths.items()})
        except ScarError:  # it has no commit yet, or git may not read it
            continue
        for item in progress(own, "Looking for fixes"):
            if id := history.fix_of(item):
                found[item] = FixCommit(top, id)
    return found


class _History:
    """One repository's commits, as they bear on the lessons whose sources it holds."""

    def __init__(self, git: Git, items: Sequence[ImportItem], paths: Mapping[str, str]) -> None:
        git.forbid_fetching()
        self.git = git
        self._arrival = dict(_arrivals(git, items, paths))
        self._brought = Counter(self._arrival.values())
        references = {item: list(_references(_text(item))) for item in items}
        numbered = any(one.revision[0] == "#" for some in references.values() for one in some)
        pulls = pull_requests(git) if numbered else {}
        self._named = {
            item: [one._replace(revision=pulls.get(one.revision[1:], one.revision)) for one in some]
            for item, some in references.items()
        }
        named = (one.revision for some in self._named.values() for one in some)
        self._commits = named_commits(git, {*named, *self._brought})
        self._files: dict[str, list[FileStat]] = {}

    def fix_of(self, item: ImportItem) -> str:
        """Return the commit that the lesson calls its fix, arrived in, or else mentions."""
        named, arrival = self._named[item], self._arrival.get(item, "")
        arrived = [_Candidate(arrival, False)] if self._brought[arrival] <= _MOST_LESSONS else []
        few = named if len(named) <= _MOST_NAMED else []
        mentioned = [one for one in few if self._is_about(one.revision, item)]
        for revision, stated in (*(one for one in named if one.stated), *arrived, *mentioned):
            commit = self._commits.get(revision)
            if commit and commit.parents and self._fixes(commit, item, stated):
                return commit.id
        return ""

    def _is_about(self, revision: str, item: ImportItem) -> bool:
        """Whether a commit that the lesson only mentions has its subject in the lesson's title."""
        commit = self._commits.get(revision)
        return commit is not None and _shared_terms(_subject(commit), item.model.title) >= 2

    def _fixes(self, commit: Commit, item: ImportItem, stated: bool) -> bool:
        """Whether the commit is a small change of code that put this lesson's failure right."""
        subject = _subject(commit)
        is_fix = says_fix(subject, anywhere=True) and not _OTHER_WORK.match(subject)
        tells_of_failure = bool(item.cites) or _has_cause(item)
        if not (stated or is_fix or (tells_of_failure and not _OTHER_WORK.match(subject))):
            return False
        if not (code := self._code_files(commit)):
            return False
        text = _text(item)
        names_a_file = any(posixpath.basename(file.path) in text for file in code)
        is_alike = _shared_terms(subject, f"{item.model.title} {text[:1500]}") >= 2
        return stated or (names_a_file or is_alike if is_fix else names_a_file and is_alike)

    def _code_files(self, commit: Commit) -> list[FileStat]:
        """Return the code that it changed, or nothing if it is sweeping or cannot be read."""
        if commit.id not in self._files:
            try:
                self._files[commit.id] = fix_commit.changed_files(self.git, commit)
            except ScarError:  # a partial clone lacks the files
                self._files[commit.id] = []
        files = self._files[commit.id]
        code = [file for file in files if file.lines and _is_code(file.path)]
        too_many = len(files) > _MOST_FILES or len(code) > _MOST_CODE_FILES
        return [] if too_many or sum(file.lines for file in code) > _MOST_CODE_LINES else code


def _arrivals(
    git: Git, items: Sequence[ImportItem], paths: Mapping[str, str]
) -> Iterator[tuple[ImportItem, str]]:
    """Yield the commit that added each lesson's file or, in a file of several, its first line."""
    added = file_history.adding_commits(git, set(paths.values()))
    by_path = defaultdict(list)
    for item in items:
        by_path[paths[item.source]].append(item)
    for path in added:
        if len(by_path[path]) == 1 and not by_path[path][0].entry:
            yield by_path[path][0], added[path]
            continue
        try:
            lines = file_history.blamed_lines(git, "HEAD", path)
        except ScarError:
            continue
        # Entries are in the file's order, so each search starts where the last one ended.
        letters, start = [_letters(line) for _, line in lines], 0
        for item in by_path[path]:
            opening = _letters(item.entry)[:30]
            places = (n for n in range(start, len(lines)) if opening in letters[n])
            if opening and (place := next(places, None)) is not None:
                yield item, lines[place][0]
                start = place + 1


def _references(text: str) -> Iterator[_Candidate]:
    """Yield the commits, and pull requests as `#N`, that the text names and does not blame."""
    found: dict[str, bool] = {}
    for match in _REFERENCE.finditer(text):
        before = text[max(0, match.start() - 60) : match.start()].rpartition("\n")[2]
        if not _BLAMED.search(before):
            name = match[1] or f"#{match[2]}"
            found[name] = found.get(name, False) or bool(_FIXED_BY.search(before))
    yield from (_Candidate(*pair) for pair in found.items())


def _subject(commit: Commit) -> str:
    """Return the first line or, for a merge, the next, which is the pull request's title."""
    lines = [line for line in commit.message.split("\n") if line]
    return "".join(lines[1:2] if commit.is_merge else lines[:1])


def _shared_terms(one: str, other: str) -> int:
    return len(set(keys(one)) & set(keys(other)) - {"fix"})


def _text(item: ImportItem) -> str:
    return f"{item.model.body}\n{item.cites.model.body if item.cites else ''}"


def _has_cause(item: ImportItem) -> bool:
    return bool(getattr(item.model, "mechanism", ""))


def _is_code(path: str) -> bool:
    return role(path) == CODE and not path.endswith((".jsonl", ".mdc", ".txt"))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text[:2000]).casefold()
