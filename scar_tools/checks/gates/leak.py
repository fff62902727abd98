"""The leak gate: nothing private in what will be public, and no credential anywhere."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property

from scar_tools.brain.access.leak_check import LeakCheck, allowed
from scar_tools.brain.access.quotes import public_prints, words_of
from scar_tools.brain.cache import Run, digest
from scar_tools.brain.formats.facts import Problem
from scar_tools.brain.formats.frontmatter import blanked
from scar_tools.brain.formats.outcome import has_free_text
from scar_tools.brain.formats.paths import MAX_FILE_BYTES, STATE
from scar_tools.brain.layout import is_litter
from scar_tools.brain.trees import Key
from scar_tools.checks.gates.context import GateContext
from scar_tools.checks.gates.public_repository import private_in_public
from scar_tools.cores import spread
from scar_tools.errors import Malformed, ScarError
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.git import lfs
from scar_tools.git.repository import Git, find_top
from scar_tools.limits import SCANNED_BYTES, read_within
from scar_tools.privacy.scanner import ALL, CREDENTIALS
from scar_tools.progress import warn
from scar_tools.text.decode import Undecodable, decode
from scar_tools.text.ids import path_id

_SMALL_BYTES = 4096
_FEW = 20  # files, which are read sooner than the fingerprints of all are loaded
_Rows = tuple[Problem, ...]


def findings(context: GateContext) -> Iterator[Finding]:
    """An oversized file of a private brain stops only the commit that adds or changes it."""
    gate = LeakGate(context.leaks)

    def is_old(path: str) -> bool:
        return context.is_change and not gate.all_public and not context.baseline.is_touched(path)

    # The search for records' words would read a record that is refused anyway.
    unread = (path for path, facts in context.brain.record_files.items() if not facts.readable)
    quotes = all(is_old(path) or not gate.is_oversized(path) for path in unread)
    for f in gate.findings(quotes=quotes):
        if lfs.MISSING in f.message and context.is_change:
            yield f if context.baseline.is_touched(f.path) else f._replace(severity=WARNING)
        elif not (f.code == "leak.unreadable" and gate.is_oversized(f.path) and is_old(f.path)):
            yield f


def from_cache(
    found: Mapping[str, Collection[Problem]], compute: Callable[[str], Iterable[Finding]]
) -> Iterator[Finding]:
    """The cached findings of each path. A missing Git LFS file may have been fetched since."""
    for path, rows in found.items():
        if rows:
            cached = [Finding(*row) for row in rows]
            yield from compute(path) if any(lfs.MISSING in f.message for f in cached) else cached


def claims_public(text: str) -> bool:
    return bool(re.search(r"(?im)^[^\w\n]*visibility\W*public", text))


class LeakGate:
    def __init__(self, check: LeakCheck) -> None:
        self.check = check
        self.brain = check.brain
        self.all_public = self.brain.settings.public_repository
        self._prints: dict[str, bytes] = {}

    def findings(self, *, quotes: bool = True) -> Iterator[Finding]:
        brain, context = self.brain, (self.check.context, self.all_public)
        if quotes and brain.layout.records and not self.all_public:
            records = digest(brain.layout.records), self.check.reveal
            yield from self._each("quotes", records, self._public, self._quotes, self._with_prints)
        # Private text is not searched for terms, so a new term need not read it all again.
        secrets = allowed(brain)[:], self.check.reveal
        yield from self._each("secrets", secrets, self._private, self._credentials)
        outcomes = context if self.all_public else secrets
        yield from self._each("outcome-leaks", outcomes, brain.layout.outcome_keys, self._outcomes)
        # Last, as it fills every core: the steps above leave room for a review's other process.
        yield from self._each("leaks", context, self._public, self._as_public)
        yield from self._misplaced()
        yield from self.check.unclear_lines()

    def _limit(self, path: str) -> int:
        """The size over which a file is refused unread. Lint refuses a lesson or record so too."""
        layout = self.brain.layout
        is_parsed = path in layout.lessons or path in layout.records or path in layout.inbox
        return MAX_FILE_BYTES if is_parsed else SCANNED_BYTES

    def is_oversized(self, path: str) -> bool:
        """Whether this is a lesson, record or sighting that is too large to parse."""
        try:
            if self._limit(path) == MAX_FILE_BYTES:
                self.brain.tree.read(path, MAX_FILE_BYTES)
        except Malformed as error:
            return error.code == "too-large"
        return False

    def _each(
        self,
        name: str,
        context: object,
        keys: "dict[str, Key] | dict[str, int]",
        compute: Callable[[str], list[Finding]],
        run: Run[_Rows] = spread,
    ) -> Iterator[Finding]:
        def rows(path: str) -> _Rows:
            return tuple(finding[:] for finding in compute(path))

        return from_cache(self.brain.each(name, context, keys, rows, run), compute)

    @cached_property
    def _tracked(self) -> dict[str, Key]:
        layout = self.brain.layout
        files = dict(layout.others)
        for name in ("records", "lessons", "rules", "inbox", "included"):
            files |= layout.folder(name)
        return files

    @cached_property
    def _public(self) -> dict[str, Key]:
        brain, paths = self.brain, self.brain.settings.paths
        site = brain.tree.files(paths.pages) | brain.tree.files(paths.site_config)
        if self.all_public:  # a denylist on disk is reported once, if it is tracked
            return {p: k for p, k in self._tracked.items() if p != brain.layout.denylist} | site
        return site | {
            path: brain.layout.lessons[path]
            for path, facts in brain.lesson_files.items()
            if facts.public or (not facts.readable and self._claims_public(path))
        }

    @cached_property
    def _private(self) -> dict[str, Key]:
        files = self._tracked | self.brain.layout.lessons | self.brain.layout.records
        return {path: key for path, key in files.items() if path not in self._public}

    def _claims_public(self, path: str) -> bool:
        """Whether an unreadable file says that it is public, so its leaks are reported too."""
        return claims_public(self.brain.reader.salvaged(path, MAX_FILE_BYTES))

    def _read(self, path: str) -> bytes:
        data = self.brain.read(path, self._limit(path))
        root = self.brain.project.root
        return lfs.content(Git(root), data) if lfs.is_pointer(data) and find_top(root) else data

    def _lesson_texts(self, path: str) -> tuple[str, str] | None:
        """A lesson's whole text and its public part. None for any other file."""
        if self.all_public or not (facts := self.brain.lesson_files.get(path)):
            return None
        try:
            text = decode(self.brain.read(path, MAX_FILE_BYTES))
        except (Malformed, Undecodable):
            return None
        shown = blanked(text, facts.unpublished) if facts.readable else self.check.public_part(text)
        return text, shown

    def _words(self, path: str) -> str:
        try:
            return texts[1] if (texts := self._lesson_texts(path)) else words_of(self._read(path))
        except (Malformed, lfs.NotRead):  # which `_scan` reports
            return ""

    def _scan(self, path: str, codes: frozenset[str]) -> list[Finding]:
        try:
            data = self._read(path)
        except lfs.NotRead as error:
            return [Finding(path, 1, "leak.unreadable", ERROR, error.problem, error.fix)]
        except Malformed as error:
            # A link in the brain is a lint error, and what it points to is never read. Nor is an
            # editor's lock file, which is a link too.
            in_brain = f"{path}/".startswith(f"{self.brain.layout.brain}/")
            if error.code == "symlink" and (in_brain or is_litter(path)):
                return []
            return [Finding(path, 1, "leak.unreadable", ERROR, error.problem, error.fix)]
        with self.check.masking_errors(path):
            return self.check.scan(path, data, codes)

    def _as_public(self, path: str) -> list[Finding]:
        if not (texts := self._lesson_texts(path)):
            return self.check.name(path) + self._scan(path, ALL)
        whole, text = texts
        found = self.check.name(path) + self.check.scan(path, text)
        if whole != text:  # the unpublished keys may hold names, but no credential
            end = max(self.brain.lesson_files[path].unpublished, default=None)
            pairs = zip(whole[:end].split("\n"), text[:end].split("\n"), strict=True)
            unpublished = "\n".join(line if line != shown else "" for line, shown in pairs)
            found += self.check.scan(path, unpublished.rstrip(), CREDENTIALS)
        return found

    def _credentials(self, path: str) -> list[Finding]:
        return self._scan(path, CREDENTIALS)

    def _outcomes(self, folder: str) -> list[Finding]:
        codes = ALL if self.all_public else CREDENTIALS
        paths = self.brain.layout.outcomes[folder]
        if not self.all_public and self._are_clean_together(paths):
            return []
        found = [f for path in paths for f in self._scan(path, codes)]
        return found + (self.check.name(folder) if self.all_public else [])

    def _are_clean_together(self, paths: Iterable[str]) -> bool:
        """Whether one scan of small JSON files finds no credential. It costs less than one each."""
        try:
            files = (self.brain.tree.read(path, _SMALL_BYTES) for path in paths)
            if not (texts := [data.decode() for data in files if has_free_text(data)]):
                return True
            if not all(text.startswith("{") and "\0" not in text for text in texts):
                return False
            return not self.check.scan("", f"[{','.join(texts)}]", CREDENTIALS)
        except (ScarError, UnicodeDecodeError):
            return False

    def _with_prints(self, compute: Callable[[str], _Rows], paths: list[str]) -> Iterable[_Rows]:
        """The public files' fingerprints are cached apart, so a new record does not void them."""
        if len(paths) > _FEW:
            self._prints = self.brain.each(
                "public-prints", None, self._public, lambda p: public_prints(self._words(p)), spread
            )
        return spread(compute, paths)

    def _quotes(self, path: str) -> list[Finding]:
        if path in self._prints and not self.check.quotes.possible(self._prints[path]):
            return []
        lesson = path_id(path) if path in self.brain.lesson_files else ""
        return self.check.quotes.find(path, self._words(path), lesson=lesson)

    def _misplaced(self) -> Iterator[Finding]:
        if self.brain.tree.kind != "work":
            for path in self.brain.tree.files(STATE):
                problem = f"{STATE}/ stays on this machine"
                fix = f"run `git rm -r --cached {STATE}`"
                yield Finding(path, 1, "leak.tracked-state", ERROR, problem, fix)
        if self.all_public:
            yield from private_in_public(self.brain, bool(self.check.terms))


def check_paths(check: LeakCheck, paths: Iterable[str]) -> list[Finding]:
    """The findings in files and folders, as public text. Symbolic links are followed."""
    from scar_tools.privacy.extraction import is_partly_unread

    found, unread = [], []
    for given in paths:
        # The folders above an absolute path will not be published, so they are not checked.
        above = os.path.dirname(os.path.normpath(given)) if os.path.isabs(given) else os.curdir
        try:
            for location in _files(given, set()):
                name = os.path.relpath(location, above).replace(os.sep, "/")
                data = read_within(location, SCANNED_BYTES, check.scanner.mask_path(name))
                found += check.file(name, data)
                if is_partly_unread(data):
                    unread.append(name)
        except OSError as error:
            place = check.scanner.mask_path(str(error.filename or given).replace(os.sep, "/"))
            raise ScarError(f"could not read {place}: {error.strerror}") from None
    warn_of_unread(check, unread)
    return check.masked(sorted(set(found)))


def warn_of_unread(check: LeakCheck, paths: list[str]) -> None:
    if paths:
        names = ", ".join(map(check.scanner.mask_path, paths))
        warn(f"pictures and other binary content cannot be read for names; look over {names}")


def _files(path: str, seen: set[str]) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    elif (real := os.path.realpath(path)) not in seen:
        seen.add(real)
        for name in sorted(set(os.listdir(path)) - {".git"}):
            yield from _files(os.path.join(path, name), seen)
